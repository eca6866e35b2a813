import { existsSync } from "node:fs";
import path from "node:path";
import { chromium, type Browser, type BrowserContextOptions } from "playwright-core";
import { preview } from "vite";

/** The `web` folder. */
export const WEB = path.join(import.meta.dirname, "../..");

export const SCREENS = {
  desktop: { viewport: { width: 1440, height: 900 } },
  phone: {
    viewport: { width: 390, height: 800 },
    deviceScaleFactor: 2,
    isMobile: true,
    hasTouch: true,
  },
} satisfies Record<string, BrowserContextOptions>;

/** Starts the browser that `CHROMIUM` names, or else `chromium` on the path. */
export function launch(): Promise<Browser> {
  const name = process.env.CHROMIUM ?? "chromium";
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = folders.map((folder) => path.resolve(folder, name)).find(existsSync);
  if (!executablePath) throw new Error(`${name} is not on the path; set CHROMIUM to a browser`);
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** A browser, and a loopback server of the freshly built site. */
export async function openSite() {
  const server = await preview({
    root: WEB,
    logLevel: "error",
    preview: { host: "127.0.0.1", port: 0 },
  });
  const browser = await launch();
  const close = async () => {
    await browser.close();
    await server.close();
  };
  return { browser, address: server.resolvedUrls?.local[0] ?? "", close };
}
