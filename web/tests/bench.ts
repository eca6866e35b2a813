// The browser benchmarks: `npm run bench`. Times are the processor time of the page's main thread
// (script, style, layout and paint), so other work on the machine hardly changes them.

import { openSite, SCREENS } from "./support/browser";
import { example, startServe } from "./support/native";
import { stopwatch } from "./support/stopwatch";
import { Workbench } from "./support/workbench";

const PLAY_SECONDS = 10;
const SAMPLES = 100;

const site = await openSite();
const workbench = await Workbench.open(site.browser, site.address, SCREENS.desktop);
const { page } = workbench;
const { devTools, cost, spread } = await stopwatch(page);

function row(measure: string, result: string, bar = ""): void {
  console.log(`| ${measure} | ${result} | ${bar} |`);
}

/** A program that spends its whole budget in every tick, and ends in the middle of a number. */
function programOf(bytes: number): string {
  const body = example("6-ace.bwl").replace("WHILE TRUE", "REPEAT 1").replace("WAIT 1", "");
  return `WHILE TRUE {\n${body.repeat(Math.ceil(bytes / body.length))}}\nSET last 1`;
}

async function frames(measure: string, bar: string): Promise<void> {
  let count = 0;
  const milliseconds = await cost(async () => {
    const expression = `new Promise((done) => {
      let count = 0;
      const end = performance.now() + ${PLAY_SECONDS * 1000};
      const frame = (time) => time < end ? (count++, requestAnimationFrame(frame)) : done(count);
      requestAnimationFrame(frame);
    })`;
    count = Number(
      (await devTools.send("Runtime.evaluate", { expression, awaitPromise: true })).result.value,
    );
  });
  await workbench.press("Pause");
  row(
    measure,
    `${(count / PLAY_SECONDS).toFixed(1)} frames/s, ${(milliseconds / count).toFixed(1)} ms a frame`,
    bar,
  );
}

console.log("| measure | result | bar |\n|---|---|---|");

const server = await startServe();
const visitor = await Workbench.open(site.browser, server.address, SCREENS.desktop);
row(
  "first load from `opsmith serve`",
  `${Math.round((await visitor.bytesLoaded()) / 1000)} kB`,
  "under 1 MB",
);
await visitor.close();
server.stop();

await workbench.write(example("6-ace.bwl"));
await page.getByLabel("Level", { exact: true }).selectOption("6");
await workbench.timeline.fill("1500");
await workbench.press("Play");
await frames("play with all panels open", "60 frames/s");
await workbench.press("Run");
await workbench.timeline.fill("1500");
await workbench.press("Play");
await frames("play over the page", "60 frames/s");
await workbench.press("Close");

for (const [kilobytes, bar] of [
  [1, ""],
  [160, ""],
  [16, "under 16 ms"],
] as const) {
  await workbench.openFile(`${kilobytes}.bwl`, programOf(kilobytes * 1024));
  await workbench.page.locator(".notice button").click();
  await workbench.editor.press("Control+End");
  const type = (sample: number) => page.keyboard.press(sample % 2 ? "Backspace" : "7");
  row(`keystroke to updated panels, ${kilobytes} KB`, await spread(SAMPLES, type), bar);
}

await workbench.caughtUp();
const ticks = Number(await workbench.timeline.getAttribute("max"));
const track = (await workbench.timeline.boundingBox()) ?? { x: 0, y: 0, width: 0 };
const seek = (sample: number) =>
  page.mouse.click(
    track.x + (track.width * (((sample * 37) % SAMPLES) + 0.5)) / SAMPLES,
    track.y + 9,
  );
row(
  `seek in ${ticks} ticks of 200 instructions, 16 KB`,
  await spread(SAMPLES, seek),
  "under 50 ms",
);

await page.getByLabel("Seed", { exact: true }).focus();
const reseed = async (sample: number) => {
  await page.keyboard.press(sample % 2 ? "Backspace" : "7");
  await page.keyboard.press("Enter");
};
row("recording such a match anew", await spread(20, reseed));

await workbench.close();
await site.close();
