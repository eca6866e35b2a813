// Edits to a mod leave the page only when the user saves, and are not lost before that.

import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { ModsPage } from "./support/mods";
import { compiled, runNative, scratchFolder, startServe } from "./support/native";
import { settles } from "./support/visit";

const site = await openSite();
after(site.close);

const unit = (pause: number) => `piece base;\nCreate()\n{\n\thide base;\n\tsleep ${pause};\n}\n`;

const ownMod = () => ModsPage.open(site.browser, `${site.address}#mod`, SCREENS.desktop);

/** Answers the next question of the page, and gives its text. */
async function answer(mods: ModsPage, isYes: boolean): Promise<string> {
  const dialog = await mods.page.waitForEvent("dialog");
  await (isYes ? dialog.accept() : dialog.dismiss());
  return dialog.message() || dialog.type();
}

test("a file keeps its code page, its mark and its line ends", async () => {
  const script = (word: string) => `// menú\r\necho("café ${word}");\r\n`;
  const forms: Record<string, (text: string) => Buffer> = {
    "ansi.cs": (text) => Buffer.from(`${text}\x1A`, "latin1"),
    "mac.CS": (text) => Buffer.from(text.replaceAll("\n", "")),
    "marked.cs": (text) => Buffer.from(`\uFEFF${text}`),
    "wide.cs": (text) => Buffer.from(`\uFEFF${text}`, "utf16le"),
  };
  const mods = await ownMod();
  const entries = Object.entries(forms);
  await mods.drop(Object.fromEntries(entries.map(([name, form]) => [name, form(script("solo"))])));
  for (const [name, form] of entries) {
    await mods.openFile(name);
    await mods.replace("café solo", "café señor");
    assert.deepEqual((await mods.save(`Save ${name} The text`)).bytes, form(script("señor")), name);
  }

  await mods.openFile("ansi.cs");
  const built = compiled("ansi.cs", Buffer.from(script("señor"), "latin1"));
  assert.deepEqual((await mods.save("ansi.cs.dso")).bytes, built);
  await mods.notice();
  await mods.replace("señor", "→");
  await mods.page.locator(".mod-source .problems", { hasText: "Windows-1252" }).waitFor();
  await mods.editor.press("Control+S");
  assert.match(await mods.notice(), /`→` cannot be saved/);
  await mods.close();
});

test("a binary in an archive is saved alone, as source, and in the packed archive", async () => {
  const folder = scratchFolder("packed", {
    "mod/scripts/A.COB": compiled("a.bos", unit(100)),
    "mod/scripts/b.bos": unit(200),
    "mod/readme.txt": "kept",
  });
  runNative("opsmith", "pack", `${folder}/mod`, "-o", `${folder}/mod.ufo`);
  const mods = await ownMod();
  await mods.drop({ "mod.ufo": readFileSync(`${folder}/mod.ufo`) });
  await mods.openFile("mod.ufo/scripts/A.COB");
  assert.deepEqual(await mods.save("A.COB"), {
    name: "A.COB",
    bytes: compiled("a.bos", unit(100)),
  });
  await mods.replace("sleep 100", "sleep 150");
  await mods.openFile("mod.ufo/scripts/b.bos");
  await mods.replace("sleep 200", "sleep 250");

  writeFileSync(`${folder}/new.ufo`, (await mods.save("mod.ufo")).bytes);
  runNative("opsmith", "extract", `${folder}/new.ufo`, "-o", `${folder}/new`);
  const unpacked = (name: string) => readFileSync(`${folder}/new/${name}`);
  assert.deepEqual(unpacked("scripts/A.COB"), compiled("a.bos", unit(150)));
  assert.deepEqual(unpacked("scripts/b.cob"), compiled("b.bos", unit(250)));
  assert.deepEqual([unpacked("scripts/b.bos"), unpacked("readme.txt")].map(String), [
    unit(250),
    "kept",
  ]);
  assert.equal(await mods.page.locator(".unsaved").count(), 0);

  await mods.openFile("mod.ufo/scripts/A.COB");
  const source = await mods.save("A.bos");
  assert.deepEqual(compiled("a.bos", source.bytes), compiled("a.bos", unit(150)));
  await settles(() => mods.shownPath(), "mod.ufo/scripts/A.bos");
  await mods.close();
});

test("unsaved edits are marked, keep their undo history, and are not dropped unasked", async () => {
  const mods = await ownMod();
  await mods.drop({ "a.bos": unit(100), "b.bos": unit(200) });
  await mods.replace("100", "101");
  await mods.openFile("b.bos");
  assert.equal(await mods.page.locator(".mod-tree .unsaved").count(), 1);

  const other = path.join(scratchFolder("other", { "c.bos": unit(300) }), "c.bos");
  const [question] = await Promise.all([answer(mods, false), mods.dragIn(other)]);
  assert.match(question, /lose the edits[^]*a\.bos/);
  const reload = mods.page.evaluate(() => location.reload());
  assert.equal((await Promise.all([answer(mods, false), reload]))[0], "beforeunload");

  await mods.openFile("a.bos");
  assert.equal(await mods.source(), unit(101));
  await mods.editor.press("Control+Z");
  await mods.dragIn(other);
  await mods.opened("c.bos");

  // Every answer of the Rust side passes through this function.
  await mods.replace("300", "301");
  await mods.page.evaluate(`JSON.parse = () => { throw new Error("broken on purpose"); }`);
  await mods.page.keyboard.press("Enter");
  const rescued = mods.page.waitForEvent("download");
  await mods.page.getByRole("alert").getByRole("button", { name: "c.bos" }).click();
  assert.match(readFileSync(await (await rescued).path(), "utf8"), /sleep 301/);
  mods.errors.length = 0;
  await mods.close();
});

test("opsmith serve PATH opens the mod, and writes only what the user saves", async (context) => {
  const scaled = (distance: number) =>
    `piece base;\nCreate() { move base to y-axis [${distance}] now; }\n`;
  const folder = scratchFolder("served", {
    "opsmith.toml": "linear = 65536\n",
    "scripts/a.bos": scaled(1),
    "scripts/a.cob": compiled("a.bos", scaled(1), "--linear", "65536"),
  });
  const onDisk = (name: string) => readFileSync(path.join(folder, "scripts", name));
  const server = await startServe(folder);
  context.after(server.stop);
  const mods = await ModsPage.open(site.browser, server.address, SCREENS.desktop);
  const save = async (name: string) => {
    await mods.choose("Save", `Save ${name}`);
    return mods.notice();
  };
  assert.equal(await mods.shownPath(), "scripts/a.bos");

  await mods.replace("[1]", "[2]");
  await mods.openFile("scripts/a.cob");
  assert.ok(!mods.requests.includes("POST /mod/save"));
  assert.equal(await save("a.decompiled.bos"), "Saved scripts/a.decompiled.bos");
  assert.equal(String(onDisk("a.bos")), scaled(1));

  await mods.openFile("scripts/a.bos");
  assert.equal(await save("a.cob"), "Saved scripts/a.cob");
  assert.deepEqual(onDisk("a.cob"), compiled("a.bos", scaled(2), "--linear", "65536"));

  writeFileSync(path.join(folder, "scripts/a.bos"), scaled(33));
  const [question, refusal] = await Promise.all([answer(mods, false), save("a.bos")]);
  assert.match(`${question} ${refusal}`, /changed on disk.*not saved/);
  assert.equal(String(onDisk("a.bos")), scaled(33));
  await Promise.all([answer(mods, true), save("a.bos")]);
  assert.equal(String(onDisk("a.bos")), scaled(2));
  assert.deepEqual(readdirSync(path.join(folder, "scripts")), [
    "a.bos",
    "a.cob",
    "a.decompiled.bos",
  ]);
  // The browser logs each of the two conflicts.
  assert.deepEqual(
    mods.errors.splice(0).map((error) => error.includes("409")),
    [true, true],
  );

  // The server's policy lets the page read a dropped file that it has not prefetched.
  await mods.drop({ "b.bos": unit(1), "c.bos": unit(2) });
  await mods.openFile("c.bos");
  assert.equal(await mods.source(), unit(2));
  await mods.close();
});
