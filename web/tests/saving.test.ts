// Files, links and storage: what is saved opens again, and nothing is lost.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, afterEach, beforeEach, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { example, runNative } from "./support/native";
import { settles, Workbench } from "./support/workbench";

const site = await openSite();
after(site.close);

let workbench: Workbench;
beforeEach(async () => {
  workbench = await Workbench.open(site.browser, site.address, SCREENS.desktop);
});
afterEach(() => workbench.close());

const failure = () => workbench.page.locator(".notice.failure").innerText();
const level = () => workbench.page.getByLabel("Level", { exact: true });
const seed = () => workbench.page.getByLabel("Seed", { exact: true });
const fixture = (name: string) =>
  readFileSync(path.join(import.meta.dirname, "fixtures", name), "utf8");

test("saved bytecode is the command's, and opens as source that gives it again", async () => {
  await workbench.write(example("5-dodger.bwl"));
  const bytecode = readFileSync(await workbench.save("Save bytecode"));
  const listing = readFileSync(await workbench.save("Save listing"));
  const source = await workbench.save("Save source");
  runNative("opsmith", "compile", source, "-o", `${source}.bwc`);
  assert.deepEqual(bytecode, readFileSync(`${source}.bwc`));
  for (const [name, contents] of [
    ["DODGER.BWC", bytecode],
    ["dodger.bwa", listing],
  ] as const) {
    await workbench.write("SHIELD");
    await workbench.openFile(name, contents);
    assert.deepEqual(readFileSync(await workbench.save("Save bytecode")), bytecode);
  }
});

for (const choice of ["3", "0"]) {
  test(`a replay brings back the same ${choice === "0" ? "duel" : "level"}`, async () => {
    await workbench.write(example("3-hunter.bwl"));
    await workbench.page.getByLabel("Optimise").check();
    await level().selectOption(choice);
    await seed().fill("77");
    await seed().press("Enter");
    const ending = async (visitor: Workbench) => {
      await visitor.seekToEnd();
      return [await visitor.source(), await visitor.page.locator(".machine-body").innerText()];
    };
    const replay = readFileSync(await workbench.save("Save replay"));
    const friend = await Workbench.open(site.browser, site.address, SCREENS.desktop);
    await friend.openFile("match.bwr", replay);
    assert.deepEqual(await ending(friend), await ending(workbench));
    await friend.close();
  });
}

test("source opens the same however it was saved", async () => {
  const clean = "// año\nSHOOT\nWAIT 2";
  const forms = {
    "crlf.bwl": `\uFEFF${clean.replaceAll("\n", "\r\n")}`,
    "CR.BWL": `${clean.replaceAll("\n", "\r")}\x1A`,
    "notepad.bwl": Buffer.from(`\uFEFF${clean}`, "utf16le"),
  };
  for (const [name, contents] of Object.entries(forms)) {
    await workbench.write("SHIELD");
    await workbench.openFile(name, contents);
    await settles(() => workbench.source(), clean);
  }
});

test("a bad file or link is refused by name, and the work stays", async () => {
  await workbench.write("SHIELD");
  const link = await workbench.link();
  const files = {
    "cut.bwc": ["BWC\0\x01", /cut\.bwc: .*byte/],
    "later.bwr": ['{"format": "byte-wars-replay", "version": 2}', /version is 2/],
    "photo.bwl": ["\x89PNG\0\0", /not a text file/],
    "<b>huge.bwl": ["SHOOT ".repeat(200_000), /<b>huge\.bwl: .*at most/],
  } as const;
  for (const [name, [contents, message]] of Object.entries(files)) {
    await workbench.openFile(name, contents);
    assert.match(await failure(), message);
  }
  for (const [address, word] of [
    [link.slice(0, -4), "damaged"],
    [link.replace("v=1", "v=2"), "later release"],
  ] as const) {
    await workbench.page.goto(address);
    await settles(async () => (await failure()).includes(word), true);
  }
  assert.equal(await workbench.source(), "SHIELD");
});

test("the first release's links and storage still open", async () => {
  const stored = JSON.parse(fixture("storage-v1.json")) as Record<string, string>;
  await workbench.page.evaluate((items) => Object.assign(localStorage, items).length, stored);
  await workbench.page.reload();
  await settles(() => workbench.source(), "SHIELD WAIT 9");
  assert.deepEqual([await level().inputValue(), await seed().inputValue()], ["2", "42"]);
  await workbench.page.goto(site.address + fixture("link-v1.txt").trim());
  await settles(() => workbench.source(), "SHOOT WAIT 5");
  assert.deepEqual([await level().inputValue(), await seed().inputValue()], ["4", "7"]);
});

test("two tabs on one program do not overwrite each other", async () => {
  await workbench.write("SHOOT");
  const other = await workbench.page.context().newPage();
  await other.goto(site.address);
  await other.locator(".cm-content").fill("SHIELD");
  await settles(() => workbench.source(), "SHIELD");
});

test("when storage is full the user is told, and the work lasts while the page does", async () => {
  await workbench.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await workbench.write("SHIELD");
  assert.match(await failure(), /Save it to a file/);
  await workbench.choose("Your programs, Examples", "0-idle");
  await workbench.choose("Your programs, Examples", "first-flight");
  await settles(() => workbench.source(), "SHIELD");
});
