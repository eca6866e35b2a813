import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import type { Browser, BrowserContextOptions, Locator } from "playwright-core";
import { Visit } from "./visit";

/** The workbench of mods, worked as a user works it. */
export class ModsPage extends Visit {
  /** Fails with the page's own message if it cannot start. */
  static async open(browser: Browser, address: string, options: BrowserContextOptions) {
    const mods = new ModsPage(await Visit.newPage(browser, options), address);
    await mods.page.goto(address);
    await mods.page.locator(".mods, #workbench > [role=alert]").waitFor();
    assert.deepEqual(await mods.page.locator("#workbench > [role=alert]").allInnerTexts(), []);
    return mods;
  }

  /** The same page, after it has come to a mod from another workspace. */
  static of({ page }: Visit): ModsPage {
    return new ModsPage(page, page.url());
  }

  /** Drops files on the page, and waits until they are open. */
  async drop(files: Record<string, Uint8Array | string>): Promise<void> {
    const encoded = Object.entries(files).map(([name, contents]) => ({
      name,
      base64: Buffer.from(contents).toString("base64"),
    }));
    const dataTransfer = await this.page.evaluateHandle((all) => {
      const transfer = new DataTransfer();
      for (const { name, base64 } of all) {
        const bytes = Uint8Array.from(atob(base64), (character) => character.charCodeAt(0));
        transfer.items.add(new File([bytes], name));
      }
      return transfer;
    }, encoded);
    await this.page.dispatchEvent("body", "drop", { dataTransfer });
    await this.opened(Object.keys(files)[0]?.split("/")[0] ?? "");
  }

  /** Drags files or folders from the disk onto the page. */
  async dragIn(...files: string[]): Promise<void> {
    const devTools = await this.page.context().newCDPSession(this.page);
    const data = { items: [], files, dragOperationsMask: 1 };
    for (const type of ["dragEnter", "dragOver", "drop"] as const)
      await devTools.send("Input.dispatchDragEvent", { type, x: 200, y: 300, data });
  }

  /** Waits until the mod of this name is open. */
  async opened(name: string): Promise<void> {
    await this.page
      .locator(".mod-files .file-name", { hasText: name })
      .waitFor({ state: "attached" });
  }

  /** One of the four panes, brought to the front if it is behind a tab. */
  async pane(name: "Files" | "Source" | "Listing and lint" | "Run"): Promise<Locator> {
    const tab = this.page.getByRole("tablist", { name: "Panes" }).getByRole("tab", { name });
    if (await tab.isVisible()) await tab.click();
    return this.page.getByRole("region", { name, exact: true }).first();
  }

  /** Clicks through the tree to a file. */
  async openFile(path: string): Promise<void> {
    const tree = (await this.pane("Files")).getByRole("tree");
    const names = path.split("/");
    for (let depth = 1; depth <= names.length; depth++) {
      const title = this.page.getByTitle(names.slice(0, depth).join("/"), { exact: true });
      const item = tree.getByRole("treeitem").filter({ has: title });
      if ((await item.getAttribute("aria-expanded")) !== "true") await item.click();
    }
    assert.equal(await this.shownPath(), path);
  }

  shownPath(): Promise<string | null> {
    return this.page.locator(".mod-source .file-name").getAttribute("title");
  }

  /** The whole text in the editor, of which the page draws only a part. */
  async source(): Promise<string> {
    await this.pane("Source");
    await this.editor.press("Control+A");
    const text = await this.editor.evaluate((element) => {
      const clipboardData = new DataTransfer();
      element.dispatchEvent(new ClipboardEvent("copy", { clipboardData, bubbles: true }));
      return clipboardData.getData("text/plain");
    });
    await this.editor.press("Control+Home");
    return text;
  }

  /** Pastes over the whole text. */
  async write(source: string): Promise<void> {
    await this.pane("Source");
    await this.editor.press("Control+A");
    await this.editor.evaluate((element, text) => {
      const clipboardData = new DataTransfer();
      clipboardData.setData("text/plain", text);
      element.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    }, source);
  }

  /** Changes the first match. This pastes the whole text, and so clears the breakpoints. */
  async replace(old: string | RegExp, replacement: string): Promise<void> {
    const source = await this.source();
    const changed = source.replace(old, () => replacement);
    assert.notEqual(changed, source, `the source has no ${String(old)}`);
    await this.write(changed);
  }

  async toggleBreakpoint(line: number): Promise<void> {
    await this.pane("Source");
    const number = this.page.locator(".cm-lineNumbers").getByText(String(line), { exact: true });
    const scroller = this.page.locator(".cm-scroller");
    for (let top = 0; (await number.locator("visible=true").count()) === 0; top += 500) {
      await scroller.evaluate((element, to) => {
        if (to > element.scrollHeight) throw new Error("the source has no such line");
        element.scrollTo(0, to);
        return new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));
      }, top);
    }
    await number.locator("visible=true").click();
  }

  /** The text of the line that the machine is at. */
  async presentLine(): Promise<string> {
    return ((await this.page.locator(".present-line").textContent()) ?? "").trim();
  }

  /** The notice on screen, which is then dismissed. */
  async notice(): Promise<string> {
    const text = await this.page.locator(".notice span").innerText();
    await this.page.locator(".notice button").click();
    return text;
  }

  /** Searches, and gives the rows on screen once the search is done. */
  async search(query: string): Promise<Locator> {
    const files = await this.pane("Files");
    await files.getByRole("searchbox").fill(query);
    await files.locator(".sweep-note[aria-busy=false]").waitFor();
    return files.getByRole("option");
  }

  /** Chooses from the Save menu, and gives the download. */
  async save(item: string | RegExp): Promise<{ name: string; bytes: Buffer }> {
    const pending = this.page.waitForEvent("download");
    await this.choose("Save", item);
    const download = await pending;
    return { name: download.suggestedFilename(), bytes: readFileSync(await download.path()) };
  }
}
