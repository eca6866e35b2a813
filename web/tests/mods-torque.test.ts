import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { openSite, SCREENS, WEB } from "./support/browser";
import { compiled } from "./support/native";
import { TorquePage } from "./support/torque";
import { settles, textsOf } from "./support/visit";

const site = await openSite();
after(site.close);

/** The number of the first line of an example that holds a text. */
function lineOf(file: string, text: string): number {
  const lines = readFileSync(path.join(WEB, "../examples/torque", file), "utf8").split("\n");
  return lines.findIndex((line) => line.includes(text)) + 1;
}

test("the example runs, stops, steps across files, and takes entries and edits", async () => {
  const torque = await TorquePage.visit(site, SCREENS.desktop);
  const { mods, page } = torque;
  await settles(() => torque.lines(), ["Round 1"]);
  assert.equal(await torque.ask("Ada.health + Brin.health"), "200");
  await mods.press("Wait 1 s");
  await settles(() => torque.lastLine(), "Ada hits for 44");
  await page.getByRole("treeitem", { name: "Brin" }).click();
  await page.getByRole("treeitem", { name: "health 56" }).waitFor();

  await mods.toggleBreakpoint(lineOf("duel.cs", "rollDamage"));
  await mods.press("Play");
  await settles(() => torque.calls(), ["Bot::shoot duel.cs:38"]);
  assert.equal(await torque.time(), "1.700 s");
  await mods.press("Step into");
  await mods.press("Step over");
  await settles(() => mods.presentLine(), "if (getRandom() < %this.luck)");
  assert.equal(await mods.shownPath(), "weapons.cs");
  assert.deepEqual(await torque.calls(), [
    "Weapon::rollDamage weapons.cs:6",
    "Bot::shoot duel.cs:38",
  ]);
  assert.equal((await torque.locals())[1], "%damage 30");

  assert.equal(await torque.ask("%damage = 99"), "99");
  await mods.screenshot("torque");
  await mods.press("Step out");
  await settles(() => mods.presentLine(), "%enemy.health -= %damage;");
  assert.equal((await torque.locals())[2], "%damage 99");
  await page.getByRole("treeitem", { name: "Ada" }).click();
  await page.getByRole("treeitem", { name: "health 100" }).waitFor();
  await mods.press("Step over");
  await page.getByRole("treeitem", { name: "health 1", exact: true }).waitFor();
  await mods.press("One statement back", 2);
  await settles(() => mods.presentLine(), "return %damage;");

  // An edit keeps the entry that was typed at rest, and drops that in the paused call.
  await mods.replace("%damage *= 2;", "%damage *= 3;");
  await settles(
    () => torque.lines(),
    ["Round 1", "Ada.health + Brin.health", "200", "Ada hits for 66"],
  );
  await mods.choose("Files of this run", "duel.cs");
  await mods.replace('exec("weapons.cs");', "exec(");
  await page.getByText("This is the run of the last version that compiled.").waitFor();
  assert.equal(await torque.ask("Ada.gun"), "Disc");
  await torque.prompt.press("ArrowUp");
  await torque.prompt.press("ArrowUp");
  assert.equal(await torque.prompt.inputValue(), "%damage = 99");
  await mods.close();
});

test("a .dso is stepped through as source, markup stays text, and runaways end in errors", async () => {
  const torque = await TorquePage.visit(site, SCREENS.desktop);
  const { mods, page } = torque;
  const markup = "<img src=x onerror=alert(1)>";
  await mods.drop({
    "a.cs": [
      'exec("b.cs");',
      `new ScriptObject("${markup}") { note = "${markup}"; };`,
      `echo("${markup}");`,
      "function deep(%n) { deep(%n + 1); }",
      'function nest() { eval("nest();"); }',
      "echo(twice(21));",
    ].join("\n"),
    "b.cs.dso": compiled("b.cs", "function twice(%n) { return %n * 2; }"),
  });
  await settles(() => torque.lines(), [markup, "42"]);
  await page.getByRole("treeitem", { name: markup }).click();
  assert.equal((await textsOf(page.getByRole("treeitem", { name: markup }))).length, 2);
  assert.equal(await page.locator(".mod-run img").count(), 0);

  await mods.toggleBreakpoint(6);
  await mods.press("Run the file again");
  await mods.press("Step into");
  await settles(() => mods.presentLine(), "return %n * 2;");
  assert.equal(await mods.shownPath(), "b.cs.dso");
  assert.deepEqual(await torque.locals(), ["%n 21"]);
  await mods.press("Step out");

  assert.match(await torque.ask("deep(0);"), /^error\[depth-limit\]: calls nest more than 10000/);
  assert.match(await torque.ask("nest();"), /^error\[depth-limit\]: .* nest more than 200 deep/);
  assert.match(await torque.ask('while (!isFile("never")) {}'), /^error\[step-limit\]/);
  await mods.close();
});
