import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { ModsPage } from "./support/mods";
import { settles, textsOf } from "./support/visit";

const site = await openSite();
after(site.close);

/** The example, paused just after `init`. */
async function openRoom() {
  const screen = { ...SCREENS.desktop, reducedMotion: "reduce" } as const;
  const mods = await ModsPage.open(site.browser, `${site.address}#bmcl`, screen);
  const { page } = mods;
  return {
    mods,
    page,
    state: () => page.locator(".bmcl-graph [aria-current]").getAttribute("aria-label"),
    taken: () => page.locator(".bmcl-graph .edge.taken").allTextContents(),
    variables: () => textsOf(page.locator(".bmcl-variables dl > div")),
    log: () => textsOf(page.locator(".bmcl-log li")),
    seek: (tick: number) => page.getByLabel("Timeline").fill(String(tick)),
  };
}

test("the example plays, stops, follows the player and events, and replays an edit", async () => {
  const { mods, page, state, taken, variables, log, seek } = await openRoom();
  await settles(state, "waits for endturn at line 24");
  assert.deepEqual(await taken(), ["init"]);
  assert.equal(await mods.presentLine(), "wait(endturn);");

  await mods.toggleBreakpoint(38);
  await mods.press("Play");
  await settles(() => mods.presentLine(), "var gap = playerdistance();");
  assert.equal(await state(), "*fighting (fire), waits for endfire at line 37");
  assert.deepEqual(await taken(), ["endfire", "endfire", "endfire"]);
  await mods.press("One statement forward");
  const gap = /playerdistance\(\) = (\d+)$/.exec((await log()).at(-1) ?? "")?.[1];
  assert.deepEqual((await variables()).slice(1), ["rounds 0", `gap ${gap}`]);
  await mods.toggleBreakpoint(38);
  await seek(106);
  await settles(taken, ["endfire"]);
  assert.match((await state()) ?? "", /^\*fleeing/);
  await mods.screenshot("bmcl");

  // Behind the partition, the player is never seen.
  await seek(1);
  const room = page.getByRole("application");
  const { width, height } = (await room.boundingBox()) ?? assert.fail();
  await page
    .locator(".player")
    .dragTo(room, { targetPosition: { x: width * 0.9, y: height * 0.2 } });
  await seek(106);
  await settles(variables, ["energy 100", "rounds 5"]);
  await mods.replace("rounds++;", "rounds += 10;");
  await settles(variables, ["energy 100", "rounds 50"]);
  await page.getByLabel("Raise an event").selectOption("seeplayer");
  await settles(state, "*fighting (turn), waits for endturn at line 35");
  assert.deepEqual(await taken(), ["seeplayer"]);

  await page.locator(".thing", { hasText: "gate" }).click();
  await settles(variables, ["energy 100", "has_power 0"]);
  await mods.openFile("boss.bmcl");
  await settles(state, "idle");
  await mods.close();
});

test("a broken script says why as text, and a runaway ends the game", async () => {
  const { mods, page } = await openRoom();
  const name = "<img src=x onerror=alert(1)>.bmcl";
  await mods.drop({ [name]: "key k {" });
  await page.locator(".mod-run").getByText(`${name}:1:`).waitFor();
  assert.equal(await page.locator(".mod-run img").count(), 0);
  await mods.write("key k { event init: {\nvar i = 1;\nwhile (i) { i = 1; }\n} }");
  await page.locator(".mod-run").getByRole("alert").getByText("is still running after").waitFor();
  await settles(() => mods.presentLine(), "while (i) { i = 1; }");
  await mods.close();
});
