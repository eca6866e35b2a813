// The benchmarks of TorqueScript and BMCL: `npm run bench:runs [TRIBES2_BASE]`. With the folder of
// the game's scripts, it starts the retail server too. Times are those of the page's main thread.

import { cpSync, readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openSite, SCREENS, WEB } from "./support/browser";
import { ModsPage } from "./support/mods";
import { scratchFolder } from "./support/native";
import { stopwatch } from "./support/stopwatch";
import { TorquePage } from "./support/torque";

const SAMPLES = 20;
/** Longer than the pause in typing that a slow run waits for. */
const PAUSE_MILLISECONDS = 500;

const site = await openSite();
const screen = { ...SCREENS.desktop, reducedMotion: "reduce" } as const;

function row(measure: string, result: string): void {
  console.log(`| ${measure} | ${result} |`);
}

/** Steps from where the run stands, and then types in a comment at the end of the source. */
async function stepsAndEdits(name: string, mods: ModsPage, stepKey: string, isSlow = false) {
  const { spread } = await stopwatch(mods.page);
  const { keyboard } = mods.page;
  const samples = isSlow ? SAMPLES / 4 : SAMPLES;
  await mods.editor.press("Control+End");
  await keyboard.insertText(name === "BMCL example" ? "# " : "// ");
  await sleep(PAUSE_MILLISECONDS);
  const type = () => keyboard.press("x").then(() => sleep(isSlow ? PAUSE_MILLISECONDS : 0));
  row(`${name}: an edit`, await spread(samples, type));
  row(`${name}: a step`, await spread(samples, () => keyboard.press(stepKey)));
}

console.log("| measure | result |\n|---|---|");
const room = await ModsPage.open(site.browser, `${site.address}#bmcl`, screen);
await room.page.getByLabel("Timeline").fill("100");
await stepsAndEdits("BMCL example", room, "F10");
await room.close();

const torque = await TorquePage.visit(site, screen);
const { cost } = await stopwatch(torque.page);
await torque.prompt.waitFor();
await stepsAndEdits("TorqueScript example", torque.mods, "F11");
const endless = await cost(() => torque.ask("while (1) $a++;"));
row("an endless loop, until its error", `${endless.toFixed(0)} ms`);
await torque.mods.close();

const base = process.argv[2];
if (base !== undefined) {
  const start = readFileSync(path.join(WEB, "../xtask/scenarios/t2-retail.cs"));
  const folder = scratchFolder("bench/base", { "!start.cs": start });
  cpSync(base, folder, { recursive: true });
  const server = await TorquePage.visit(site, screen);
  const { cost, spread } = await stopwatch(server.page);
  await server.prompt.waitFor();
  const opening = await cost(async () => {
    await server.mods.dragIn(folder);
    await server.page.locator(".torque-console").getByText("exporting server prefs").waitFor();
  });
  row("retail server: opening and starting", `${opening.toFixed(0)} ms`);
  await server.page.getByLabel("Timeline").fill("600");
  await stepsAndEdits("retail server, 19 s after the start", server.mods, "F11", true);
  await server.mods.press("Run the file again");
  const back = () => server.page.keyboard.press("F7");
  row("retail server: a step at the end of `CreateServer`", await spread(SAMPLES / 4, back));
  await server.mods.close();
}
await site.close();
