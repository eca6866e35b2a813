import type { Browser, BrowserContextOptions, Locator, Page } from "playwright-core";
import { ModsPage } from "./mods";
import { textsOf } from "./visit";

/** The console and the debugger of TorqueScript. */
export class TorquePage {
  readonly page: Page;
  readonly prompt: Locator;

  private constructor(readonly mods: ModsPage) {
    this.page = mods.page;
    this.prompt = this.page.getByLabel("Code to run");
  }

  /** Opens the example. */
  static async visit(site: { browser: Browser; address: string }, screen: BrowserContextOptions) {
    return new TorquePage(await ModsPage.open(site.browser, `${site.address}#torque`, screen));
  }

  lines(): Promise<string[]> {
    return this.page.locator(".torque-console .line > .text").allTextContents();
  }

  async lastLine(): Promise<string> {
    return (await this.lines()).at(-1) ?? "";
  }

  /** Types an entry, and gives the last line of the console. */
  async ask(entry: string): Promise<string> {
    await this.prompt.fill(entry);
    await this.prompt.press("Enter");
    return this.lastLine();
  }

  calls(): Promise<string[]> {
    return textsOf(this.page.getByRole("listbox", { name: "Call stack" }).getByRole("option"));
  }

  locals(): Promise<string[]> {
    return textsOf(this.page.getByRole("listbox", { name: "Locals" }).getByRole("option"));
  }

  time(): Promise<string> {
    return this.page.getByLabel("Time in the game").innerText();
  }
}
