// A student's first hour, at desktop and at phone size.

import assert from "node:assert/strict";
import { after, afterEach, beforeEach, describe, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { settles, textsOf, Workbench } from "./support/workbench";

const site = await openSite();
after(site.close);

for (const [size, screen] of Object.entries(SCREENS)) {
  describe(size, () => {
    let workbench: Workbench;
    beforeEach(async () => {
      workbench = await Workbench.open(site.browser, site.address, screen);
    });
    afterEach(() => workbench.close());

    test("typing a program shows each of its stages", async () => {
      const { page } = workbench;
      await workbench.screenshot(`${size}-first-visit`);
      await workbench.write("// año 🚀\n");
      await page.keyboard.type("SET pause 5\nREPEAT 2 {\nWAIT pause");
      assert.equal(await workbench.source(), "// año 🚀\nSET pause 5\nREPEAT 2 {\n  WAIT pause\n}");
      assert.deepEqual(await textsOf(page.locator(".cm-content .syntax-keyword")), [
        "SET",
        "REPEAT",
      ]);
      await settles(
        () => workbench.listing(),
        [
          "0000 PUSH 5",
          "0001 STORE pause",
          "0002 PUSH 2",
          "0003 REPEAT_START 0007",
          "0004 LOAD pause",
          "0005 WAIT",
          "0006 REPEAT_END",
          "0007 HALT",
        ],
      );
      const rowsOf = async (name: string) => textsOf((await workbench.panel(name)).locator(".row"));
      await settles(
        async () => (await rowsOf("Tokens")).slice(1, 4),
        ["SET KEYWORD", "pause NAME", "5 NUMBER"],
      );
      await settles(
        async () => (await rowsOf("Tree")).slice(0, 3),
        ["Program", "SET pause", "NUM 5"],
      );
      await settles(() => rowsOf("Symbols"), ["pause variable #0"]);
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    });

    test("an error is explained, blocks the run, and can be mended", async () => {
      const { page } = workbench;
      await workbench.write("SHOOT\nWAIT helth");
      const problem = page.locator(".problems .error");
      assert.match(await problem.innerText(), /semantic.*line 2, column 6[^]*health/);
      await settles(() => textsOf(page.locator(".cm-lintRange-error")), ["helth"]);
      await workbench.screenshot(`${size}-error`);
      await workbench.press("Run");
      assert.equal(await page.getByRole("dialog").count(), 0);
      // Run has selected the wrong word, so typing replaces it.
      await page.keyboard.type("health");
      await settles(() => problem.count(), 0);
      assert.equal((await workbench.listing())[1], "0001 LOAD health");
    });

    test("steps go forwards and backwards, by instruction and by tick", async () => {
      await workbench.write("SET pause 2 + 3\nWAIT pause\nSHOOT");
      const after = async (
        button: string,
        times: number,
        tick: number,
        counter: string,
        stack: string[],
      ) => {
        await workbench.press(button, times);
        await settles(() => workbench.machine(), { tick, counter, stack });
      };
      await after("One instruction forward", 2, 0, "0002", ["3", "2"]);
      await workbench.screenshot(`${size}-stepping`);
      await after("One instruction forward", 1, 0, "0003", ["5"]);
      await after("One instruction back", 2, 0, "0001", ["2"]);
      await after("One tick forward", 2, 2, "0006", []);
      await after("One instruction back", 1, 0, "0005", ["5"]);
      await after("One instruction forward", 1, 5, "0006", []);
      await after("One tick back", 5, 0, "0000", []);
    });

    test("a level is won over the page, and the game can be reopened", async () => {
      const { page } = workbench;
      await workbench.write("WHILE TRUE { SHOOT WAIT 1 }");
      const beats = await page.evaluateHandle(() => {
        const seen = new Set<string>();
        new MutationObserver(() => {
          const timer = document.querySelector("[role=timer]");
          if (timer) seen.add(timer.textContent);
        }).observe(document.body, { subtree: true, childList: true });
        return seen;
      });
      await workbench.press("Run");
      await settles(() => beats.evaluate((seen) => [...seen]), ["3", "2", "1"]);
      await workbench.front.getByLabel("Speed").selectOption("8");
      await page.locator(".result.victory").waitFor({ timeout: 60_000 });
      await workbench.screenshot(`${size}-victory`);
      assert.match(await workbench.front.getByLabel("Level", { exact: true }).innerText(), /★/);
      await workbench.press("Close");
      if (size === "phone") await workbench.press("Show the game");
      await workbench.press("Next level");
      await page.getByRole("dialog", { name: /^2 · / }).waitFor();
    });

    test("theme, language, mute and work survive a reload", async () => {
      const { page } = workbench;
      const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
      const light = await background();
      await page.emulateMedia({ colorScheme: "dark" });
      await workbench.front.getByRole("button", { name: "Switch to the light theme" }).waitFor();
      await page.emulateMedia({ colorScheme: "light" });
      await workbench.press("Switch to the dark theme");
      const dark = await background();
      assert.notEqual(dark, light);
      await workbench.write("IF 1 > 2 { WAIT nada }");
      await workbench.press("Mute sound");
      await workbench.press("Cambiar a español");
      await page.reload();
      await page.getByRole("button", { name: "Activar el sonido" }).waitFor();
      assert.equal(await background(), dark);
      assert.equal(await workbench.source(), "IF 1 > 2 { WAIT nada }");
      assert.match(await page.locator(".problems").innerText(), /semántico.*línea 1/);
      const tree = (await workbench.panel("Árbol")).locator(".row");
      await settles(async () => (await textsOf(tree)).slice(0, 3), ["Programa", "IF", "BINARIO >"]);
      await workbench.screenshot(`${size}-dark-spanish`);
    });

    test("a link reopens the program, level and seed, and harms no other work", async () => {
      const source = "// <img src=x onerror=alert(1)> ñ\nWHILE TRUE { SHOOT WAIT random(9) }";
      await workbench.write(source);
      if (size === "phone") await workbench.press("Show the game");
      await workbench.front.getByLabel("Level", { exact: true }).selectOption("3");
      await workbench.front.getByLabel("Seed", { exact: true }).fill("18446744073709551615");
      await workbench.page.keyboard.press("Enter");
      if (size === "phone") await workbench.press("Close");
      const length = await workbench.timeline.getAttribute("max");
      const link = await workbench.link();

      const friend = await Workbench.open(site.browser, site.address, screen);
      await friend.write("SHIELD");
      await friend.page.goto(link);
      await settles(() => friend.source(), source);
      await friend.page.reload();
      await settles(() => friend.source(), source);
      assert.equal(await friend.page.getByLabel("Level", { exact: true }).inputValue(), "3");
      assert.equal(
        await friend.page.getByLabel("Seed", { exact: true }).inputValue(),
        "18446744073709551615",
      );
      assert.equal(await friend.timeline.getAttribute("max"), length);
      await friend.choose("Your programs, Examples", /^first-flight$/);
      await settles(() => friend.source(), "SHIELD");
      await friend.close();
    });
  });
}
