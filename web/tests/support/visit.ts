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

/** Any workspace, in a browser profile of its own. */
export class Visit {
  /** What the page has thrown or logged as an error, and what it has asked of other sites. */
  readonly errors: string[] = [];
  /** Each request of the page over HTTP, such as `GET /index.html`. */
  readonly requests: string[] = [];

  protected constructor(
    readonly page: Page,
    address: string,
  ) {
    page.setDefaultTimeout(PATIENCE_MILLISECONDS);
    page.on("pageerror", (error) => this.errors.push(error.stack ?? error.message));
    page.on("console", (message) => message.type() === "error" && this.errors.push(message.text()));
    page.on("request", (request) => {
      const { protocol, origin, pathname, search } = new URL(request.url());
      if (["blob:", "data:", "file:"].includes(protocol)) return;
      this.requests.push(`${request.method()} ${pathname}${search}`);
      if (origin !== new URL(address).origin) this.errors.push(`a request to ${origin}`);
    });
  }

  protected static async newPage(browser: Browser, options: BrowserContextOptions): Promise<Page> {
    return (await browser.newContext({ locale: "en", ...options })).newPage();
  }

  /** Fails if the page has any `errors`. */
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

  async press(button: string, times = 1): Promise<void> {
    const element = this.front.getByRole("button", { name: button, exact: true });
    for (let done = 0; done < times; done++) await element.click();
  }

  async choose(menu: string, item: string | RegExp): Promise<void> {
    await this.press(menu);
    await this.page.getByRole("menuitem", { name: item }).click();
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
