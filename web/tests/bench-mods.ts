// The benchmarks of mods: `npm run bench:mods [FOLDER]`. Without a folder, the mod is 500 copies of
// the example unit. Times are by the clock, since the browser reads files on other threads.

import { readFileSync } from "node:fs";
import path from "node:path";
import { openSite, SCREENS, WEB } from "./support/browser";
import { ModsPage } from "./support/mods";
import { runNative, scratchFolder, startServe } from "./support/native";

const UNITS = 500;
const ROUNDS = 3;

function generatedMod(): string {
  const example = (name: string) => readFileSync(path.join(WEB, "../examples/mod", name));
  const files: Record<string, Buffer | string> = {
    "textures/warden.gaf": example("textures/warden.gaf"),
  };
  for (let unit = 0; unit < UNITS; unit++) {
    const name = `unit${unit}`;
    files[`scripts/${name}.bos`] = example("scripts/warden.bos");
    files[`objects3d/${name}.3do`] = example("objects3d/warden.3do");
    files[`units/${name}.fbi`] = String(example("units/warden.fbi")).replaceAll("WARDEN", name);
  }
  const folder = scratchFolder("bench/mod", files);
  runNative("opsmith", "compile", folder);
  return folder;
}

const folder = path.resolve(process.argv[2] ?? generatedMod());
const archive = path.join(scratchFolder("bench/packed", { empty: "" }), "mod.ufo");
if (process.argv[2] === undefined) runNative("opsmith", "pack", folder, "-o", archive);

const site = await openSite();

/** The page's own clock when an element is there and a frame has been drawn. */
function clockAt(mods: ModsPage, selector: string): Promise<number> {
  return mods.page.evaluate<number>(`new Promise((done) => {
    const look = () => document.querySelector(${JSON.stringify(selector)})
      ? setTimeout(() => done(performance.now())) : requestAnimationFrame(look);
    requestAnimationFrame(look);
  })`);
}

const OPEN = ".mods:has(.mod-tree .row):has(.cm-line):has(.mod-code .row)";
const RUNNING = ".mod-run > :not([aria-busy])";

const browserTools = await site.browser.newBrowserCDPSession();

/** The processor time of all of the browser's processes so far. */
async function busy(): Promise<number> {
  const { processInfo } = await browserTools.send("SystemInfo.getProcessInfo");
  return processInfo.reduce((sum, { cpuTime }) => sum + 1000 * cpuTime, 0);
}

/** The time from `start` on the page's clock to each stage, and the processor time since `spent`. */
async function opening(mods: ModsPage, start: number, spent: number): Promise<number[]> {
  const clocks = await Promise.all([clockAt(mods, OPEN), clockAt(mods, RUNNING)]);
  const times = [...clocks.map((clock) => clock - start), (await busy()) - spent];
  await mods.close();
  return times;
}

async function dropping(item: string): Promise<number[]> {
  const mods = await ModsPage.open(site.browser, `${site.address}#mod`, SCREENS.desktop);
  await mods.page.waitForLoadState("networkidle");
  const times = opening(mods, await clockAt(mods, "body"), await busy());
  await mods.dragIn(item);
  return times;
}

async function serving(): Promise<number[]> {
  const [server, spent] = [await startServe(folder), await busy()];
  const mods = await ModsPage.open(site.browser, server.address, SCREENS.desktop);
  return opening(mods, 0, spent).finally(server.stop);
}

async function row(measure: string, run: () => Promise<number[]>): Promise<void> {
  const rounds: number[][] = [];
  for (let round = 0; round < ROUNDS; round++) rounds.push(await run());
  const median = (column: number) =>
    rounds.map((times) => times[column] ?? NaN).sort((left, right) => left - right)[ROUNDS >> 1];
  print(
    measure,
    (rounds[0] ?? []).map((_, column) => median(column) ?? NaN),
  );
}

function print(measure: string, milliseconds: number[]): void {
  console.log(
    `| ${measure} | ${milliseconds.map((time) => `${time.toFixed(0)} ms`).join(" | ")} |`,
  );
}

console.log("| opening | tree, source and listing | run pane too | CPU |\n|---|---|---|---|");
if (process.argv[2] === undefined) await row("dropped archive", () => dropping(archive));
await row("dropped folder", () => dropping(folder));
await row("`opsmith serve`, first visit", serving);

console.log("\n| work on the whole mod | time | CPU |\n|---|---|---|");
const mods = await ModsPage.open(site.browser, `${site.address}#mod`, SCREENS.desktop);
mods.page.setDefaultTimeout(120_000);
await mods.dragIn(folder);
await clockAt(mods, RUNNING);
// Without a GPU, a unit that moves would take most of the time.
const pause = mods.page.getByRole("button", { name: "Pause" });
if (await pause.isVisible()) await pause.click();
const lintAll = async () => {
  await mods.page.getByRole("tab", { name: "Lint" }).click();
  await mods.page.getByLabel("Whole mod").check();
  await clockAt(mods, ".mod-code .sweep-note[aria-busy=false]");
};
for (const [measure, work] of [
  ["first search, which decompiles", () => mods.search("no such text")],
  ["later search", () => mods.search("nor this text")],
  ["lint", lintAll],
] as const) {
  const [spent, start] = [await busy(), performance.now()];
  await work();
  print(measure, [performance.now() - start, (await busy()) - spent]);
}
await mods.close();
await site.close();
