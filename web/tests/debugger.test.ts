// Linked panels, breakpoints, the timeline and the keyboard.

import assert from "node:assert/strict";
import { after, afterEach, beforeEach, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { example } from "./support/native";
import { settles, textsOf, Workbench } from "./support/workbench";

const site = await openSite();
after(site.close);

let workbench: Workbench;
beforeEach(async () => {
  workbench = await Workbench.open(site.browser, site.address, SCREENS.desktop);
});
afterEach(() => workbench.close());

const texts = (selector: string) => textsOf(workbench.page.locator(selector));

test("pointing at one panel lights the matching part of all", async () => {
  await workbench.write("// ñ 🚀\nSHOOT\nSET gap 1\nWAIT gap + 2");
  const lit = async () => ({
    source: (await texts(".cm-content .lit")).join(" "),
    tokens: await texts(".tokens .lit .main"),
    tree: await texts(".tree .lit"),
    symbols: await texts(".symbols .lit .main"),
    bytecode: await workbench.listing(".lit"),
    machine: await texts(".machine .lit dt"),
  });
  const sum = {
    source: "gap + 2",
    tokens: ["gap", "+", "2"],
    tree: ["BINARY +", "VAR gap", "NUM 2"],
    symbols: ["gap"],
    bytecode: ["0003 LOAD gap", "0004 PUSH 2", "0005 ADD"],
    machine: ["gap"],
  };
  const { page } = workbench;
  for (const part of [
    ".tree .row:has-text('BINARY')",
    ".bytecode .row:has-text('ADD')",
    ".cm-content .syntax-operator",
  ]) {
    await page.locator(".tokens .row", { hasText: "SHOOT" }).hover();
    await settles(async () => (await lit()).bytecode, ["0000 SHOOT"]);
    await page.locator(part).hover();
    await settles(lit, sum);
  }
  await page.locator(".machine dt", { hasText: "gap" }).hover();
  await settles(async () => (await lit()).bytecode, ["0002 STORE gap", "0003 LOAD gap"]);
});

test("completion offers built-ins and the program's own variables", async () => {
  const { page } = workbench;
  await workbench.write("SET caution 3\n");
  for (const [typed, offer] of [
    ["WAIT caut", "caution"],
    [" + enemy_dis", "enemy_distance"],
  ] as const) {
    await page.keyboard.type(typed);
    await page.getByRole("option", { name: offer }).and(page.locator("li")).click();
  }
  assert.equal(await workbench.source(), "SET caution 3\nWAIT caution + enemy_distance()");
});

test("a breakpoint stops play, follows its line, and is found backwards", async () => {
  const { keyboard } = workbench.page;
  await workbench.write("WHILE TRUE {\n  WAIT 7\n  SHOOT\n}");
  await workbench.page.locator(".cm-lineNumbers .cm-gutterElement", { hasText: /^3$/ }).click();
  await workbench.editor.press("Control+Home");
  await keyboard.insertText("WAIT 1\n");
  await workbench.caughtUp();
  await settles(() => workbench.listing(".row:has(.breakpoint)"), ["0006 SHOOT"]);
  for (const [key, tick] of [
    ["F8", 8],
    ["F8", 15],
    ["F8", 22],
    ["Shift+F8", 15],
  ] as const) {
    await keyboard.press(key);
    await settles(() => texts(".clock"), [`breakpoint · tick ${tick}`]);
    assert.equal((await workbench.machine()).counter, "0006");
  }
});

test("a breakpoint on the very first instruction is not missed", async () => {
  await workbench.write("SHOOT WAIT 1");
  await workbench.page.locator(".bytecode .gutter").first().click();
  await workbench.press("Play");
  await settles(() => texts(".clock"), ["breakpoint · tick 0"]);
  await workbench.press("Play");
  await settles(() => texts(".clock"), ["breakpoint · tick 31"]);
});

test("a click on a bullet goes back to the instruction that fired it", async () => {
  await workbench.write("SHOOT\nWAIT 15\nSET unused 1\nSHOOT\nWAIT 600");
  await workbench.timeline.fill("25");
  const canvas = workbench.page.locator("canvas");
  const scale = ((await canvas.boundingBox())?.width ?? 0) / 480;
  // The second bullet left the gun, at (240, 420), ten ticks ago at 8 units a tick.
  const position = { x: 240 * scale, y: 340 * scale };
  await canvas.hover({ position });
  await settles(() => texts(".bullet-label"), ["0005 SHOOT · line 4"]);
  await canvas.click({ position });
  await settles(() => workbench.machine(), { tick: 15, counter: "0005", stack: [] });
  assert.deepEqual(await workbench.listing("[aria-current]"), ["0005 SHOOT"]);
});

test("the timeline marks a run-time error, and the machine explains it", async () => {
  await workbench.write("WAIT 20\nWAIT 1 / score");
  for (const kind of ["error", "hit"]) {
    assert.notEqual(await workbench.page.locator(`.timeline .${kind}`).getAttribute("d"), "");
  }
  assert.equal(await workbench.page.locator(".timeline .kill").getAttribute("d"), "");
  await workbench.timeline.press("n");
  await workbench.timeline.press("n");
  await settles(() => workbench.tick(), 21);
  assert.match((await texts(".next.failed")).join(), /DIV.*Line 2: division by zero/);
  await workbench.screenshot("desktop-run-time-error");
});

test("a loop that never waits fills the budget meter", async () => {
  await workbench.write("WHILE TRUE { SHOOT }");
  await workbench.press("One tick forward", 3);
  await settles(() => texts(".budget"), ["Budget 200/200 steps 600 ticks 3 budgets spent 3"]);
});

test("a moment looks the same whichever way it is reached", async () => {
  await workbench.write(example("6-ace.bwl"));
  const picture = async (...ticks: string[]) => {
    for (const tick of ticks) await workbench.timeline.fill(tick);
    const pixels = await workbench.page
      .locator("canvas")
      .evaluate((canvas: HTMLCanvasElement) => canvas.toDataURL());
    return [pixels, ...(await texts(".machine-body"))].join();
  };
  const first = await picture("500");
  assert.ok(first !== (await picture("501")));
  assert.ok(first === (await picture("900", "500")));
});

test("nesting near the limit fits the WebAssembly stack", async () => {
  await workbench.page.getByLabel("Optimise").check();
  const nested = (open: string, middle: string, close: string) =>
    open.repeat(120) + middle + close.repeat(120);
  await workbench.write(
    `${nested("IF health {", "SHOOT", "}")} WAIT ${nested("abs(", "tick", ")")}`,
  );
  assert.deepEqual(await texts(".problems li"), []);
  await workbench.press("One tick forward");
  await settles(async () => (await workbench.machine()).counter, "0200");
});

test("the optimiser shows what it changed", async () => {
  await workbench.write("WAIT 2 * 3");
  await workbench.page.getByLabel("Optimise").check();
  await settles(() => workbench.listing(), ["0000 PUSH 6", "0001 WAIT", "0002 HALT"]);
  await settles(
    () => texts(".changes"),
    ["5 → 3 instructions 1 computed a constant expression in advance"],
  );
});

test("the keyboard alone writes, sets a breakpoint, runs and picks a bullet", async () => {
  const { page } = workbench;
  const tabTo = async (selector: string) => {
    for (let presses = 0; presses < 40; presses++) {
      if ((await page.locator(`${selector}:focus`).count()) > 0) return;
      await page.keyboard.press("Tab");
    }
    assert.fail(`Tab never reaches ${selector}`);
  };
  const press = async (...keys: string[]) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await tabTo(".cm-content");
  await press("Control+A");
  await page.keyboard.type("SHOOT WAIT 9 SHIELD ");
  await press("Escape");
  await tabTo(".bytecode .linked-list");
  await press("End", "ArrowUp", "Enter", "Control+Enter");
  await settles(() => texts("dialog .clock"), ["breakpoint · tick 9"]);
  await press("Escape");
  await tabTo("canvas");
  await press("ArrowRight", "Enter");
  await settles(() => workbench.machine(), { tick: 0, counter: "0000", stack: [] });
  await press("?");
  await tabTo("[role=tab]");
  await press("ArrowRight");
  assert.match(await workbench.front.locator("pre").innerText(), /statement +=/);
});

test("sound is synthesised, unless it is muted", async () => {
  const voices = await workbench.page.evaluateHandle(() => {
    const started: number[] = [];
    OscillatorNode.prototype.start = OscillatorNode.prototype.stop = (time = 0) =>
      void started.push(time);
    return started;
  });
  const voicesInPlay = async () => {
    await workbench.press("Back to the start");
    await workbench.press("Play");
    await settles(async () => (await workbench.tick()) > 5, true);
    await workbench.press("Pause");
    return voices.evaluate((started) => started.splice(0).length);
  };
  assert.ok((await voicesInPlay()) > 0);
  await workbench.press("Mute sound");
  assert.equal(await voicesInPlay(), 0);
});
