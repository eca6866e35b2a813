import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { openSite, SCREENS, WEB } from "./support/browser";
import { compiled, runNative, scratchFolder } from "./support/native";
import { UnitPanel } from "./support/unit";
import { settles, textsOf } from "./support/visit";

const GUN = `piece base, gun;
static-var total, shots;
Count() {
  var step;
  total = 0;
  for (step = 1; step <= 3; ++step) {
    total = total + step;
    sleep 1000;
  }
}
Watch() {
  set-signal-mask 2;
  while (get HEALTH > 50) sleep 100;
  emit-sfx SFXTYPE_BLACKSMOKE from base;
}
Create() { shots = 0; start-script Count(); start-script Watch(); start-script Watch(); }
AimPrimary(heading, pitch) {
  signal 2;
  turn gun to y-axis heading speed <360>;
  wait-for-turn gun around y-axis;
  return 1;
}
FirePrimary() { ++shots; emit-sfx SFXTYPE_WHITESMOKE from gun; }
`;

let site: Awaited<ReturnType<typeof openSite>>;
let unit: UnitPanel;

before(async () => (site = await openSite()));
after(() => site.close());
beforeEach(async () => {
  unit = await UnitPanel.open(site.browser, `${site.address}#mod`, SCREENS.desktop);
});
afterEach(() => unit.mods.close());

function example(file: string): Buffer {
  return readFileSync(path.join(WEB, "../examples/mod", file));
}

/** The example as it would be shipped: an archive with no source in it. */
function shippedExample(cob: Buffer): Buffer {
  const assets = ["units/warden.fbi", "objects3d/warden.3do", "textures/warden.gaf"];
  const folder = scratchFolder("unit/mod", {
    "scripts/warden.cob": cob,
    ...Object.fromEntries(assets.map((file) => [file, example(file)])),
  });
  const archive = path.join(folder, "../warden.ufo");
  runNative("opsmith", "pack", folder, "-o", archive, "--force");
  return readFileSync(archive);
}

async function statics(): Promise<string[]> {
  const region = (await unit.tab("Threads")).getByRole("region", { name: "Statics" });
  return textsOf(region.locator("dl > div"));
}

test("a dropped .ufo is read, its turret follows an edit, and the new .cob is saved", async () => {
  const { mods } = unit;
  const original = String(example("scripts/warden.bos"));
  const cob = compiled("warden.bos", original);
  await mods.drop({ "warden.ufo": shippedExample(cob) });
  assert.equal(await mods.shownPath(), "warden.ufo/scripts/warden.cob");
  const restore = "turn turret to y-axis <0> speed <60>;";
  assert.ok((await mods.source()).includes(restore));
  await mods.page.getByText("warden.3do").last().waitFor();
  assert.equal(await mods.page.getByRole("img", { name: /textures are missing/ }).count(), 0);

  // By now the turret has gone back from its last shot, and points to the front.
  await unit.seek(590);
  const [turret, muzzle] = [await unit.piece("turret"), await unit.piece("flare")];
  const [pivotX = NaN, , pivotZ = NaN] = turret.position;
  const [, height, muzzleZ = NaN] = muzzle.position;
  assert.deepEqual(turret.turned, [0, 0, 0]);
  const ahead = await unit.picture();

  await unit.putCursorAfter("turn turret to y-axis <");
  await mods.page.keyboard.type("9");
  await settles(async () => (await unit.piece("turret")).turned, [0, 90, 0]);
  const toTheLeft = [pivotX + muzzleZ - pivotZ, height, pivotZ].map((it) => Number(it?.toFixed(1)));
  assert.deepEqual((await unit.piece("flare")).position, toTheLeft);
  assert.equal(await unit.tick(), 590);
  const turned = await unit.picture();
  assert.ok((await unit.difference(ahead, turned)) > 0.01);

  await mods.editor.pressSequentially("$");
  await mods.page.getByText("the last version that compiled").waitFor();
  assert.deepEqual((await unit.piece("turret")).turned, [0, 90, 0]);
  assert.equal(await unit.difference(turned, await unit.picture()), 0);
  await mods.editor.press("Backspace");
  await mods.screenshot("unit-edited");

  const saved = await mods.save(/warden\.cob/);
  assert.equal(saved.name, "warden.cob");
  const edited = original.replace(restore, restore.replace("<0>", "<90>"));
  assert.notDeepEqual(saved.bytes, cob);
  assert.deepEqual(saved.bytes, compiled("warden.bos", edited));
});

test("with no model each piece is a box, which controls move", async () => {
  const { mods } = unit;
  await mods.drop({ "gun.bos": GUN });
  await mods.page.getByText("no model: a box for each piece").waitFor();
  const atRest = await unit.picture();

  const controls = await unit.tab("Controls");
  await controls.getByRole("slider", { name: "heading" }).fill("-30");
  await settles(async () => (await unit.piece("gun")).turned, [0, -30, 0]);
  await mods.page.getByText("AimPrimary was told heading -30°, pitch 10°").waitFor();
  await unit.seek(300);
  assert.ok((await unit.difference(atRest, await unit.picture())) > 0.005);

  await (await unit.tab("Controls")).getByRole("slider", { name: "HEALTH" }).fill("20");
  const inputs = (await unit.tab("Inputs")).getByRole("listitem");
  const given = ["0 Create()", "0 AimPrimary(-30, 10)", "300 HEALTH = 20"];
  assert.deepEqual(await textsOf(inputs), given);
  await mods.press("Remove AimPrimary(-30, 10)");
  await unit.seek(305);
  await mods.page.getByText("emit-sfx SFXTYPE_BLACKSMOKE from base", { exact: true }).waitFor();
  assert.deepEqual((await unit.piece("gun")).turned, [0, 0, 0]);

  await mods.replace("base, gun;", "base, gun, mast;");
  await settles(async () => (await unit.piece("mast")).turned, [0, 0, 0]);
});

test("each thread has a lane, on which signals and effects lead to their lines", async () => {
  const { mods } = unit;
  await mods.drop({ "gun.bos": GUN });
  const names = mods.page.getByRole("list", { name: "Lanes of threads" }).getByRole("listitem");
  const lanes = ["Create", "Count", "Watch", "Watch", "AimPrimary", "FirePrimary"];
  await settles(() => textsOf(names), lanes);

  const tracks = mods.page.locator(".unit-lanes .tracks");
  const { width = 0 } = (await tracks.boundingBox()) ?? {};
  const point = (lane: number, tick: number) => ({
    position: { x: (width * tick) / 600, y: 15 * (lane + 0.5) },
  });
  await tracks.hover(point(3, 40));
  assert.equal(await tracks.getAttribute("title"), "Watch(): ticks 0 to 90, killed by signal 2");
  await tracks.click(point(4, 90));
  await settles(() => mods.presentLine(), "signal 2;");
  const threads = (await unit.tab("Threads")).locator("li b");
  assert.deepEqual(await textsOf(threads), ["AimPrimary", "Count", "Watch", "Watch"]);
  await mods.press("One statement forward");
  await settles(() => textsOf(threads), ["AimPrimary", "Count"]);

  await tracks.click(point(5, 95));
  await settles(async () => (await mods.presentLine()).startsWith("FirePrimary()"), true);
  assert.deepEqual(await statics(), ["total 6", "shots 1"]);
});

test("breakpoints and steps go both ways, and a fault leads to its moment", async () => {
  const { mods } = unit;
  await mods.drop({ "gun.bos": GUN });
  const running = mods.page.locator(".unit-threads [aria-current] dl");
  const stop = async () => [
    await unit.tick(),
    await mods.presentLine(),
    ...(await textsOf(running)),
  ];
  const sum = "total = total + step;";

  await mods.toggleBreakpoint(7);
  await mods.press("Play");
  await settles(stop, [0, sum, "step 1"]);
  await mods.press("Play");
  await settles(stop, [30, sum, "step 2"]);
  assert.deepEqual(await statics(), ["total 1", "shots 0"]);
  await mods.press("One statement forward");
  await settles(stop, [30, "sleep 1000;", "step 2"]);
  assert.deepEqual(await statics(), ["total 3", "shots 0"]);
  await mods.press("One statement back", 3);
  await settles(stop, [30, "for (step = 1; step <= 3; ++step) {", "step 1"]);
  await mods.press("Back to the last breakpoint");
  await settles(stop, [0, sum, "step 1"]);

  await mods.replace("total + step", "6 / (3 - step)");
  await settles(
    () => textsOf(mods.page.locator(".cm-line:has(.cm-lintRange-error)")),
    ["total = 6 / (3 - step);"],
  );
  await mods.page.getByRole("button", { name: /line 7 division by zero/ }).click();
  await settles(stop, [60, "total = 6 / (3 - step);", "step 3"]);
  await mods.screenshot("unit-fault");
});
