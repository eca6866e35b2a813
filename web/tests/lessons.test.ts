import assert from "node:assert/strict";
import { after, test } from "node:test";
import { openSite, SCREENS } from "./support/browser";
import { Workbench } from "./support/workbench";

const site = await openSite();
after(site.close);

/** What each lesson's own text leads to. */
const SOLUTIONS = [
  "REPEAT 20 { MOVE RIGHT WAIT 1 }",
  "WHILE TRUE { SHOOT WAIT 1 }",
  `WHILE TRUE {
    SET gap enemy_dx() + enemy_vx() * 40
    IF gap < -4 { MOVE LEFT }
    IF gap > 4 { MOVE RIGHT }
    IF abs(gap) < 12 { SHOOT }
    WAIT 1
  }`,
  "SET pause 5 WHILE health > 0 { MOVE UP WAIT pause }",
  "SET answer (2 + 3) * 4 WAIT answer",
  "IF health < 50 { SHIELD } ELSE { SHOOT }",
];

for (const [size, screen] of Object.entries(SCREENS)) {
  test(`each lesson starts unsolved and can be solved (${size})`, async () => {
    const workbench = await Workbench.open(site.browser, site.address, screen);
    const passed = workbench.page.locator(".lesson .passed");
    await workbench.press("Start the lessons");
    for (const [index, solution] of SOLUTIONS.entries()) {
      await workbench.page.getByRole("complementary", { name: `Lesson ${index + 1} of` }).waitFor();
      await workbench.screenshot(`${size}-lesson-${index + 1}`);
      await workbench.seekToEnd();
      assert.equal(await passed.count(), 0, `lesson ${index + 1}`);
      await workbench.write(solution);
      await workbench.press("Back to the start");
      if (solution.includes("answer")) await workbench.press("One instruction forward", 4);
      else await workbench.seekToEnd();
      await passed.getByRole("button").click();
    }
    await workbench.page.reload();
    await workbench.press("Lessons");
    assert.equal(
      await workbench.page.getByRole("menuitem", { name: "✓" }).count(),
      SOLUTIONS.length,
    );
    await workbench.close();
  });
}
