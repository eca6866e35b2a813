import path from "node:path";
import type { Browser, BrowserContextOptions, Locator } from "playwright-core";
import { WEB } from "./browser";
import { textsOf, Visit } from "./visit";

export { settles, textsOf } from "./visit";

/** The Byte Wars page in a browser profile of its own, worked as a user works it. */
export class Workbench extends Visit {
  static async open(browser: Browser, address: string, options: BrowserContextOptions) {
    const workbench = new Workbench(await Visit.newPage(browser, options), address);
    await workbench.page.goto(address);
    await workbench.editor.waitFor();
    return workbench;
  }

  async source(): Promise<string> {
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  /** Pastes over the whole program, and waits until the match is of the new one. */
  async write(source: string): Promise<void> {
    await this.editor.focus();
    await this.page.keyboard.press("Control+A");
    await this.page.keyboard.insertText(source);
    await this.caughtUp();
  }

  async caughtUp(): Promise<void> {
    await this.page.locator(".bytewars[data-in-step=true], .problems .error").first().waitFor();
  }

  /** A panel, brought to the front if it is behind a tab. */
  async panel(name: string): Promise<Locator> {
    const tab = this.page.getByRole("tab", { name });
    if (await tab.isVisible()) await tab.click();
    return this.page.getByRole("region", { name });
  }

  /** The instructions on screen, without their counts. */
  async listing(rows = ".row"): Promise<string[]> {
    const texts = await textsOf(
      (await this.panel("Bytecode")).getByRole("listbox").first().locator(rows),
    );
    return texts.map((text) => text.replace(/ ×\w+$/, ""));
  }

  async machine() {
    const panel = await this.panel("Machine");
    const stack = await textsOf(panel.getByRole("list", { name: "Stack" }).locator("li"));
    return { tick: await this.tick(), counter: await panel.locator(".counter").innerText(), stack };
  }

  async tick(): Promise<number> {
    return Number(await this.timeline.inputValue());
  }

  get timeline(): Locator {
    return this.front.getByRole("slider", { name: "Timeline" });
  }

  async seekToEnd(): Promise<void> {
    await this.timeline.press("End");
  }

  async openFile(name: string, contents: string | Buffer): Promise<void> {
    const chooser = this.page.waitForEvent("filechooser");
    await this.choose("File", "Open…");
    await (
      await chooser
    ).setFiles({ name, mimeType: "application/octet-stream", buffer: Buffer.from(contents) });
    await this.page.locator(".notice", { hasText: name }).waitFor();
  }

  /** Gives the path of the saved file. */
  async save(item: string): Promise<string> {
    const pending = this.page.waitForEvent("download");
    await this.choose("File", item);
    const download = await pending;
    const file = path.join(WEB, "test-output", download.suggestedFilename());
    await download.saveAs(file);
    return file;
  }

  async link(): Promise<string> {
    await this.press("Share");
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.press("Close");
    return link;
  }
}
