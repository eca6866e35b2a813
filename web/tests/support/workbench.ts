import assert from "node:assert/strict";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { WEB } from "./browser";

const PATIENCE_MILLISECONDS = 20_000;

/** Waits until `read` gives `expected`, and fails with the difference if it never does. */
export async function settles<T>(read: () => Promise<T>, expected: T): Promise<void> {
  const deadline = Date.now() + PATIENCE_MILLISECONDS;
  for (;;) {
    try {
      assert.deepEqual(await read(), expected);
      return;
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(30);
    }
  }
}

/** The text of each element, with its parts joined by single spaces. */
export async function textsOf(elements: Locator): Promise<string[]> {
  return (await elements.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

/** The Byte Wars page in a browser profile of its own, worked as a user works it. */
export class Workbench {
  private readonly errors: string[] = [];

  private constructor(readonly page: Page) {
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
  }

  static async open(browser: Browser, address: string, options: BrowserContextOptions) {
    const context = await browser.newContext({ locale: "en", ...options });
    const workbench = new Workbench(await context.newPage());
    await workbench.page.goto(address);
    await workbench.editor.waitFor();
    return workbench;
  }

  /** Fails if the page has thrown or logged an error. */
  async close(): Promise<void> {
    await this.page.context().close();
    assert.deepEqual(this.errors, []);
  }

  get editor(): Locator {
    return this.page.locator(".cm-content");
  }

  /** The open dialog if there is one, or else the page. */
  get front(): Locator {
    return this.page.locator("dialog[open], body:not(:has(dialog[open]))");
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

  async press(button: string, times = 1): Promise<void> {
    const element = this.front.getByRole("button", { name: button, exact: true });
    for (let done = 0; done < times; done++) await element.click();
  }

  async choose(menu: string, item: string | RegExp): Promise<void> {
    await this.press(menu);
    await this.page.getByRole("menuitem", { name: item }).click();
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

  /** What the page and all its parts have cost on the wire, headers included. */
  bytesLoaded(): Promise<number> {
    return this.page.evaluate(() => {
      const entries = performance
        .getEntries()
        .filter((entry) => entry instanceof PerformanceResourceTiming);
      return entries.reduce((sum, { transferSize }) => sum + transferSize, 0);
    });
  }

  /** Leaves a picture in `test-output`, for a person to look at. */
  async screenshot(name: string): Promise<void> {
    await this.page.screenshot({
      path: path.join(WEB, "test-output", `${name}.png`),
      animations: "disabled",
    });
  }
}
