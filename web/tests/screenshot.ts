// Takes the picture that the README shows: `npm run screenshot`.

import path from "node:path";
import { openSite, SCREENS, WEB } from "./support/browser";
import { Workbench } from "./support/workbench";

const site = await openSite();
const workbench = await Workbench.open(site.browser, site.address, {
  ...SCREENS.desktop,
  colorScheme: "dark",
});
const { page } = workbench;
await workbench.press("Close");
await workbench.choose("Your programs, Examples", "6-ace");
await page.getByLabel("Level", { exact: true }).selectOption({ index: 4 });
await workbench.timeline.fill(
  String(Math.floor(Number(await workbench.timeline.getAttribute("max")) * 0.7)),
);
await workbench.press("One instruction forward", 6);
await page.locator(".cm-content .syntax-call", { hasText: "time_to_hit" }).first().hover();
await page.screenshot({ path: path.join(WEB, "../docs/workbench.png") });
await workbench.close();
await site.close();
