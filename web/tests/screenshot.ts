// Takes the pictures that the README and the manual show: `npm run screenshot`.

import path from "node:path";
import { openSite, WEB } from "./support/browser";
import { ModsPage } from "./support/mods";
import { Workbench } from "./support/workbench";

const site = await openSite();
const workbench = await Workbench.open(site.browser, site.address, {
  viewport: { width: 1500, height: 960 },
  colorScheme: "dark",
});
const { page } = workbench;
await workbench.press("Close");
await workbench.choose("Your programs, Examples", "6-ace");
await page.getByLabel("Level", { exact: true }).selectOption("6");
await workbench.seekToEnd();
for (let marks = 0; marks < 3; marks++) await workbench.timeline.press("p");
await workbench.press("One tick forward", 7);
await workbench.press("One instruction forward", 6);
await page.locator(".cm-content .syntax-call", { hasText: "time_to_hit" }).first().hover();
await page.screenshot({ path: path.join(WEB, "../docs/workbench.png") });

const mods = ModsPage.of(workbench);
await mods.choose("Workspaces", "Units");
await page.locator(".mod-run canvas").first().waitFor();
await (await mods.search("turn turret")).nth(1).click();
await page.getByRole("searchbox").fill("");
await page.waitForTimeout(1500);
await page.screenshot({ path: path.join(WEB, "../docs/workbench-mods.png") });
await workbench.close();
await site.close();
