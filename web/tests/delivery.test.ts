// The two ways in which the page reaches a user: `opsmith serve`, and one file on disk.

import assert from "node:assert/strict";
import { copyFileSync, mkdirSync, readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { pathToFileURL } from "node:url";
import { launch, SCREENS, WEB } from "./support/browser";
import { ModsPage } from "./support/mods";
import { compiled, example, runNative, startServe } from "./support/native";
import { Workbench } from "./support/workbench";

const browser = await launch();
after(() => browser.close());

/** Plays a match on the page, and checks that the command ends its replay in the same way. */
async function playsAsTheCommandDoes(workbench: Workbench): Promise<void> {
  await workbench.write(example("6-ace.bwl"));
  await workbench.page.getByLabel("Level", { exact: true }).selectOption("4");
  await workbench.seekToEnd();
  const score = Number(await workbench.page.getByLabel("Score").innerText());
  const report = runNative("opsmith", "run", "--json", await workbench.save("Save replay"));
  const native = JSON.parse(report) as { ticks: number; score: number };
  assert.deepEqual([await workbench.tick(), score], [native.ticks, native.score]);
}

test("opsmith serve gives a working page of under 600 kB, and the console program", async (context) => {
  const server = await startServe();
  context.after(server.stop);
  const workbench = await Workbench.open(browser, server.address, SCREENS.desktop);
  const bytes = await workbench.bytesLoaded();
  assert.ok(bytes > 100_000 && bytes < 600_000, `${bytes} bytes`);
  await playsAsTheCommandDoes(workbench);
  await workbench.press("Reference");
  await workbench.screenshot("desktop-reference");
  await workbench.page.getByRole("tab", { name: "Console" }).click();
  const download = workbench.page.waitForEvent("download");
  await workbench.page.getByRole("link", { name: "Download" }).click();
  assert.match((await download).suggestedFilename(), /^opsmith-/);
  await (await download).cancel();
  await workbench.close();
});

test("the single file works from disk, alone and offline", async () => {
  const file = path.join(WEB, "test-output/alone/byte wars.html");
  mkdirSync(path.dirname(file), { recursive: true });
  copyFileSync(path.join(WEB, "dist/single/index.html"), file);
  const workbench = await Workbench.open(browser, pathToFileURL(file).href, {
    ...SCREENS.desktop,
    offline: true,
  });
  await playsAsTheCommandDoes(workbench);

  const mods = ModsPage.of(workbench);
  const source = "piece base;\nCreate() { hide base; }\n";
  await mods.drop({ "a.bos": "", "b.bos": source });
  await mods.openFile("b.bos");
  assert.deepEqual((await mods.save("b.cob")).bytes, compiled("b.bos", source));
  await workbench.close();
});

test("both builds give the licences of npm packages and of Rust crates", () => {
  for (const build of ["site", "single"]) {
    const notices = readFileSync(path.join(WEB, "dist", build, "licenses.txt"), "utf8");
    assert.match(notices, /## preact [^]*## encoding_rs [^#]*WHATWG[^]*## wasm-bindgen /);
  }
});
