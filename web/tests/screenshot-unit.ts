// Takes the picture of the example unit that the README shows: `npm run screenshot:unit`.

import path from "node:path";
import { openSite, WEB } from "./support/browser";
import { UnitPanel } from "./support/unit";

const site = await openSite();
const unit = await UnitPanel.open(site.browser, `${site.address}#units`, {
  viewport: { width: 1280, height: 860 },
  colorScheme: "dark",
});
const { mods } = unit;
await mods.page.getByRole("button", { name: /Listing and lint/ }).click();
const lines = (await mods.source()).split("\n");
await mods.toggleBreakpoint(lines.indexOf("	show flare;") + 2);
await mods.press("Play");
await mods.page.locator(".clock.stopped").waitFor();
await unit.tab("Controls");
await mods.page.mouse.move(0, 0);
await mods.page.screenshot({ path: path.join(WEB, "../docs/workbench-unit.png") });
await mods.close();
await site.close();
