// The native programs, as `cargo build --workspace --bins` leaves them. `OPSMITH` names another command.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import path from "node:path";
import { WEB } from "./browser";

function binary(name: string): string {
  const named = name === "opsmith" ? process.env.OPSMITH : undefined;
  return named ?? path.join(WEB, "../target/debug", name);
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

/** A fresh folder in `test-output` that holds these files. */
export function scratchFolder(name: string, files: Record<string, string | Uint8Array>): string {
  const folder = path.join(WEB, "test-output", name);
  rmSync(folder, { recursive: true, force: true });
  for (const [file, contents] of Object.entries(files)) {
    mkdirSync(path.dirname(path.join(folder, file)), { recursive: true });
    writeFileSync(path.join(folder, file), contents);
  }
  return folder;
}

/** What the command compiles a source to. */
export function compiled(name: string, source: string | Uint8Array, ...flags: string[]): Buffer {
  const folder = scratchFolder("compiled", { [name]: source });
  runNative(
    "opsmith",
    "compile",
    path.join(folder, name),
    "-o",
    path.join(folder, "out"),
    ...flags,
  );
  return readFileSync(path.join(folder, "out"));
}

/** Starts `opsmith serve` on a free port. */
export async function startServe(...paths: string[]) {
  const server = spawn(binary("opsmith"), ["serve", "--port", "0", "-q", ...paths]);
  const [line] = (await once(server.stdout, "data")) as [Buffer];
  return { address: line.toString().trim(), stop: () => server.kill() };
}
