// From an edit to the new pose: `npm run bench:unit [FOLDER SCRIPT]`, such as
// `npm run bench:unit ~/ota scripts/ARMCOM.COB`. Without them, the unit is the example.
//
// Each key changes the angle in the script's first `to y-axis heading`, while the unit is aiming.

import path from "node:path";
import { openSite, SCREENS, WEB } from "./support/browser";
import { stopwatch, summary } from "./support/stopwatch";
import { UnitPanel } from "./support/unit";

const SAMPLES = 40;
const AIMING_TICK = 150;

/** Notes for each key the time from its event to the end of the page's next WebGL frame. */
const LATENCIES = `{
  const latencies = (window.latencies = []);
  const { prototype } = WebGL2RenderingContext;
  const draw = prototype.drawElements;
  let pressed;
  addEventListener("keydown", ({ timeStamp }) => (pressed = timeStamp), true);
  prototype.drawElements = function (...parameters) {
    const start = pressed;
    pressed = undefined;
    if (start) queueMicrotask(() => latencies.push(performance.now() - start));
    draw.apply(this, parameters);
  };
}`;

const [folder = path.join(WEB, "../examples/mod"), script = "scripts/warden.bos"] =
  process.argv.slice(2);
const site = await openSite();
const unit = await UnitPanel.open(site.browser, `${site.address}#mod`, SCREENS.desktop);
const { page } = unit.mods;
await unit.openFromDisk(path.resolve(folder), script);
await unit.seek(AIMING_TICK);
await unit.putCursorAfter("to y-axis heading");
await page.keyboard.type(" + 400");

const { cost } = await stopwatch(page);
async function row(measure: string): Promise<void> {
  await page.evaluate("latencies.length = 0");
  const costs: number[] = [];
  for (let sample = 0; sample < SAMPLES; sample++) {
    const edit = async () => {
      await page.keyboard.press(sample % 2 ? "Backspace" : "0");
      // The stage draws only when the pose has changed, so a key without effect times out here.
      await page.waitForFunction(`latencies.length > ${sample}`);
    };
    costs.push(await cost(edit));
  }
  const latencies = await page.evaluate<number[]>("latencies");
  console.log(`| ${script}, ${measure} | ${summary(latencies)} | ${summary(costs)} |`);
}

console.log("| unit | key to drawn pose, by the clock | main thread's processor time |");
console.log("|---|---|---|");
await unit.picture();
await page.evaluate(LATENCIES);
await row("tour");
await unit.mods.choose("Scenario", /Whole life/);
await unit.mods.press("Pause");
const aim = (await unit.tab("Inputs")).getByRole("button", { name: /^\d+ Aim(?!From)/ }).first();
await unit.seek(Number.parseInt(await aim.innerText()) + 60);
await unit.tab("Controls");
await unit.putCursorAfter("to y-axis heading + 400");
await row("whole life");

await unit.mods.close();
await site.close();
