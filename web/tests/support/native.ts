// The native programs, as `cargo build --workspace --bins` leaves them.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import path from "node:path";
import { WEB } from "./browser";

function binary(name: string): string {
  return path.join(WEB, "../target/debug", name);
}

export function runNative(name: "opsmith" | "xtask", ...parameters: string[]): string {
  return execFileSync(binary(name), parameters, {
    encoding: "utf8",
    maxBuffer: 1 << 28,
    stdio: "pipe",
  });
}

export function example(name: string): string {
  return readFileSync(path.join(WEB, "../examples/bwl", name), "utf8");
}

/** Starts `opsmith serve` on a free port. */
export async function startServe() {
  const server = spawn(binary("opsmith"), ["serve", "--port", "0", "-q"]);
  const [line] = (await once(server.stdout, "data")) as [Buffer];
  return { address: line.toString().trim(), stop: () => server.kill() };
}
