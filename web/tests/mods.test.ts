// The frame of the workbench of mods: opening, finding and reading. Saving has a file of its own.

import assert from "node:assert/strict";
import path from "node:path";
import { after, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { ModsPage } from "./support/mods";
import { compiled, runNative, scratchFolder } from "./support/native";
import { settles, textsOf } from "./support/visit";
import { Workbench } from "./support/workbench";

const site = await openSite();
after(site.close);

const HEADER = "piece base, turret; // what turns\n#define PAUSE 250\n";
const SENTRY = `#include "PIECES.H"
Create()
{
\twhile (TRUE)
\t{
\t\tturn turret to y-axis <45> speed <90>;
\t\tsleep PAUSE;
\t}
}
`;
const GREETER = `$count = 2;
function greet(%name)
{
   if (%name $= "")
      return;
   echo("hello" SPC %name);
}
`;

const ownMod = () => ModsPage.open(site.browser, `${site.address}#mod`, SCREENS.desktop);

/** The rows of the listing that light up when a line of the source is clicked. */
async function codeOf(mods: ModsPage, line: string): Promise<string[]> {
  await mods.page.locator(".cm-line", { hasText: line }).first().click();
  await mods.page.mouse.move(0, 0);
  return textsOf(mods.page.locator(".mod-code .row.lit"));
}

test("Byte Wars loads nothing of mods, and a dropped archive leads to them and back", async () => {
  const folder = scratchFolder("sentry", {
    "scripts/sentry.bos": SENTRY,
    "scripts/pieces.h": HEADER,
  });
  runNative("opsmith", "pack", folder, "-o", `${folder}/sentry.ufo`);
  const game = await Workbench.open(site.browser, site.address, SCREENS.desktop);
  await game.write("SHOOT");
  const isOfMods = (request: string) => /mods|workspaces|RunPanel/.test(request);
  assert.deepEqual(game.requests.filter(isOfMods), []);
  assert.equal(game.requests.filter((request) => request.endsWith(".wasm")).length, 1);

  const mods = ModsPage.of(game);
  await mods.dragIn(`${folder}/sentry.ufo`);
  await mods.opened("sentry.ufo");
  assert.ok(game.requests.some(isOfMods));
  await mods.replace("<45>", "<60>");
  await mods.choose("Workspaces", "Byte Wars");
  await settles(() => game.source(), "SHOOT");
  await mods.page.goBack();
  await mods.opened("sentry.ufo");
  assert.equal(await mods.source(), SENTRY.replace("<45>", "<60>"));
  await game.close();
});

test("a dropped folder of many files has a tree, and a search that reads binaries", async () => {
  const notes = Array.from(
    { length: 1200 },
    (_, index) => [`docs/note${index}.txt`, `${index}`] as const,
  );
  const folder = scratchFolder("many", {
    ...Object.fromEntries(notes),
    "scripts/greeter.cs.dso": compiled("greeter.cs", GREETER),
    "scripts/broken.cob": "not a script",
    "sounds/boom.wav": "RIFF\0hello",
    ".git/config": "hello",
  });
  const mods = await ownMod();
  await mods.dragIn(folder);
  await mods.opened("many");
  assert.match(await (await mods.pane("Source")).getByRole("alert").innerText(), /COB/);

  await mods.openFile("docs/note0.txt");
  const items = mods.page.getByRole("treeitem");
  assert.ok((await items.count()) < 60);
  await mods.page.getByRole("tree").press("End");
  const last = ["note1199.txt", "scripts", "broken.cob", "greeter.cs.dso", "sounds"];
  await settles(async () => (await textsOf(items)).slice(-5), last);
  await mods.openFile("sounds/boom.wav");
  assert.match(await (await mods.pane("Source")).innerText(), /neither text nor a script/);

  assert.deepEqual(await textsOf(await mods.search("NOTE1199")), ["note1199.txt docs/"]);
  const rows = await mods.search("HELLO");
  const [file, line, ...others] = await textsOf(rows);
  assert.deepEqual([file, others], ["greeter.cs.dso scripts/", []]);
  assert.match(line ?? "", /^\d+ echo\("hello" SPC %name\);$/);
  await rows.last().click();
  await settles(
    async () => (await textsOf(mods.page.locator(".mod-code .row.lit")))[0],
    "PUSH_FRAME",
  );
  assert.match(await mods.page.locator(".mod-source footer").innerText(), /same bytes/);
  await mods.close();
});

test("source and code are linked both ways in each language, with arrows", async () => {
  const mods = await ownMod();
  await mods.drop({
    "sentry.bos": SENTRY,
    "pieces.h": HEADER,
    "z.cs": GREETER.replaceAll("\n", "\r"),
  });
  const withoutOffsets = async (line: string) =>
    (await codeOf(mods, line)).map((row) => row.slice(5));
  await settles(() => withoutOffsets("sleep"), ["PUSH_CONST 250", "SLEEP"]);
  assert.equal(await mods.page.locator(".mod-code .jumps path").count(), 2);
  await mods.page.locator(".mod-code .row", { hasText: "TURN turret" }).hover();
  const lit = () => mods.page.locator(".cm-content .lit").allTextContents();
  await settles(lit, ["turn turret to y-axis <45> speed <90>;"]);

  await mods.openFile("z.cs");
  await settles(async () => (await codeOf(mods, "$count"))[1], "SETCURVAR_CREATE $count");
  assert.deepEqual(await codeOf(mods, "return"), ["RETURN"]);
  assert.equal(await mods.page.locator(".mod-code .jumps path").count(), 1);

  await mods.choose("Workspaces", "BMCL");
  await mods.opened("examples/bmcl");
  await mods.openFile("guard.bmcl");
  await settles(
    async () => (await codeOf(mods, "wounds + 1"))[1],
    "addq.l #1,(bmcl_var_guard__wounds,a6)",
  );
  await mods.close();
});

test("the editor colours, completes, explains, follows, formats, lints and fixes", async () => {
  const mods = await ownMod();
  const { page } = mods;
  await mods.drop({ "sentry.bos": `// ñ 🚀\n${SENTRY}`, "pieces.h": HEADER, "opsmith.toml": "" });
  assert.equal(await page.locator(".syntax-keyword", { hasText: "while" }).innerText(), "while");
  const piece = page.locator(".syntax-action", { hasText: "turret" });
  await piece.hover({ position: { x: 4, y: 4 } });
  await piece.hover();
  await page.locator(".cm-tooltip", { hasText: "what turns" }).waitFor();

  await page.locator(".cm-line", { hasText: "sleep" }).click();
  await page.keyboard.press("End");
  await page.keyboard.type("\nhide   tur");
  await page.getByRole("option", { name: "turret", selected: true }).click();
  await page.keyboard.press("F12");
  assert.equal(await mods.shownPath(), "pieces.h");
  await mods.openFile("sentry.bos");
  await mods.editor.focus();
  await page.keyboard.type("t;");
  await page.getByRole("tab", { name: "Lint" }).click();
  await page.getByRole("button", { name: "change to turret" }).click();
  await mods.press("Format");
  assert.match(await mods.source(), /^\/\/ ñ 🚀\n[^]*sleep PAUSE;\n\t\thide turret;\n/);

  await mods.replace("Create()\n{", "Create()\n{\n\tvar spare;");
  const findings = page.getByRole("list", { name: "Findings" });
  await findings.getByText("spare").first().waitFor();
  await page.getByLabel("Whole mod").check();
  await page.getByRole("option", { name: "spare" }).waitFor();
  await page.getByLabel("Whole mod").uncheck();
  await mods.press("Make safe fixes");
  assert.doesNotMatch(await mods.source(), /spare/);

  await mods.openFile("opsmith.toml");
  await mods.write("[defines]\nTRUE = 77");
  await mods.openFile("sentry.bos");
  await page.getByRole("tab", { name: "Listing", exact: true }).click();
  await settles(async () => (await codeOf(mods, "while"))[0]?.slice(5), "PUSH_CONST 77");
  await mods.close();
});

test("names and strings from files stay text, and nothing leaves the browser", async () => {
  const markup = "<img src=secret onerror=alert(1)>";
  const script = `piece base; // ${markup}\nCreate() { hide base; }\n#include "${markup}"\n`;
  const folder = scratchFolder("markup", {
    [`${markup}/${markup}.bos`]: script,
    [`${markup}.cs.dso`]: compiled("a.cs", `echo("${markup}");`),
  });
  const mods = await ownMod();
  const { page } = mods;
  const chooser = page.waitForEvent("filechooser");
  await mods.press("A folder…");
  await (await chooser).setFiles(folder);
  await mods.opened(path.basename(folder));

  const showsIt = async (selector: string) => {
    await page.locator(selector, { hasText: markup }).first().waitFor();
    assert.equal(await page.locator("img[src=secret]").count(), 0);
  };
  await mods.openFile(`${markup}.cs.dso`);
  for (const place of [".mod-tree", ".mod-source header", ".mod-code .row"]) await showsIt(place);
  await mods.save(".dso");
  await showsIt(".notice");
  await mods.openFile(`${markup}/${markup}.bos`);
  await page.locator(".cm-line span", { hasText: "base" }).last().hover();
  for (const place of [".cm-tooltip", ".mod-source .problems"]) await showsIt(place);
  await page.getByRole("tab", { name: "Lint" }).click();
  await showsIt(".findings");
  await page.getByLabel("Whole mod").check();
  await showsIt(".mod-code .pick-list");
  await mods.search(markup);
  await showsIt(".mod-files mark");

  const isOwnPart = (request: string) => /^GET \/(assets\/[\w.-]+)?$/.test(request);
  assert.deepEqual(
    mods.requests.filter((request) => !isOwnPart(request)),
    [],
  );
  await mods.close();
});

test("each example opens, and each pane fits a phone", async () => {
  const mods = await ModsPage.open(site.browser, `${site.address}#units`, SCREENS.phone);
  for (const [workspace, extension] of [
    ["Units", ".bos"],
    ["TorqueScript", ".cs"],
    ["BMCL", ".bmcl"],
  ] as const) {
    await mods.choose("Workspaces", workspace);
    await settles(async () => path.extname((await mods.shownPath()) ?? ""), extension);
    for (const name of ["Files", "Source", "Listing and lint", "Run"] as const) {
      const box = await (await mods.pane(name)).boundingBox();
      assert.ok(
        box && box.width > 360 && box.x + box.width <= 390 && box.y + box.height <= 800,
        name,
      );
    }
    await (await mods.pane("Listing and lint")).getByRole("option").first().waitFor();
  }
  await mods.close();
});
