import assert from "node:assert/strict";
import path from "node:path";
import type { Browser, BrowserContextOptions, Locator } from "playwright-core";
import { ModsPage } from "./mods";
import { textsOf } from "./visit";

/** The panel for units, worked as a user works it. It opens paused. */
export class UnitPanel {
  readonly canvas: Locator;
  readonly timeline: Locator;

  private constructor(readonly mods: ModsPage) {
    this.canvas = mods.page.getByRole("img", { name: "The unit's model" });
    this.timeline = mods.page.getByRole("slider", { name: "Timeline" });
  }

  static async open(browser: Browser, address: string, options: BrowserContextOptions) {
    return new UnitPanel(
      await ModsPage.open(browser, address, { reducedMotion: "reduce", ...options }),
    );
  }

  /** Drags a mod's folder in, and opens a script of it. */
  async openFromDisk(folder: string, script: string): Promise<void> {
    const { mods } = this;
    await mods.dragIn(folder);
    await mods.opened(path.basename(folder));
    await mods.page.getByPlaceholder("Search names and text").fill(script);
    await mods.page.locator(".mod-files").getByTitle(script, { exact: true }).first().click();
    await mods.page.getByPlaceholder("Search names and text").clear();
    assert.equal(await mods.shownPath(), script);
  }

  async tab(name: "Controls" | "Threads" | "Pieces" | "Inputs"): Promise<Locator> {
    await this.mods.page.getByRole("tab", { name }).click();
    return this.mods.page.getByRole("tabpanel", { name });
  }

  async seek(tick: number): Promise<void> {
    await this.timeline.fill(String(tick));
  }

  async tick(): Promise<number> {
    return Number(await this.timeline.inputValue());
  }

  /** A row of the piece tree. */
  async piece(name: string) {
    const button = this.mods.page.getByRole("button", { name: new RegExp(`^${name}( hidden)?$`) });
    const row = (await this.tab("Pieces")).getByRole("row").filter({ has: button });
    const cells = (await textsOf(row.getByRole("cell"))).map(Number);
    return { turned: cells.slice(0, 3), moved: cells.slice(3, 6), position: cells.slice(6) };
  }

  /** Puts the text cursor behind the first match. */
  async putCursorAfter(anchor: string): Promise<void> {
    const { page } = this.mods;
    const line = page.locator(".cm-line", { hasText: anchor }).first();
    await this.mods.editor.press("Control+Home");
    for (let pages = 0; (await line.count()) === 0; pages++) {
      assert.ok(pages < 100, `the source has no ${anchor}`);
      await page.keyboard.press("PageDown");
    }
    const column = ((await line.textContent()) ?? "").trimStart().indexOf(anchor) + anchor.length;
    await line.click({ position: { x: 100, y: 5 } });
    await page.keyboard.press("Home");
    for (let done = 0; done < column; done++) await page.keyboard.press("ArrowRight");
  }

  /** The canvas as it is on the screen, without the texts over it. */
  picture(): Promise<Buffer> {
    return this.canvas.screenshot({
      style: ".stage > div, .replay-time > p { display: none !important }",
    });
  }

  /** The share of the pixels in which two pictures differ. */
  difference(...pictures: [Buffer, Buffer]): Promise<number> {
    return this.mods.page.evaluate(
      async (files) => {
        const [left = [], right = []] = await Promise.all(
          files.map(async (base64) => {
            const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
            const image = await createImageBitmap(new Blob([bytes]));
            const pen = new OffscreenCanvas(image.width, image.height).getContext("2d");
            pen?.drawImage(image, 0, 0);
            const pixels = pen?.getImageData(0, 0, image.width, image.height).data ?? [];
            return [...new Uint32Array(new Uint8Array(pixels).buffer)];
          }),
        );
        return left.filter((pixel, index) => pixel !== right[index]).length / left.length;
      },
      pictures.map((picture) => picture.toString("base64")),
    );
  }
}
