import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { initSync, Recording } from "../generated/core.js";
import { WEB } from "./support/browser";
import { runNative } from "./support/native";

interface NativeMatch {
  source: string;
  optimize: boolean;
  level: number;
  seed: string;
  rival: string | null;
  ticks: number;
  digest: string;
}

test("1,000 seeded matches end in the same state natively and in WebAssembly", () => {
  initSync({ module: readFileSync(path.join(WEB, "generated/core_bg.wasm")) });
  const lines = runNative("xtask", "web", "matches", "1000").trim().split("\n");
  const matches = lines.map((line) => JSON.parse(line) as NativeMatch);
  assert.equal(new Set(matches.map(({ digest }) => digest)).size, 1000);
  for (const { source, optimize, level, seed, rival, ticks, digest } of matches) {
    const recording = new Recording(source, optimize, level, BigInt(seed), rival);
    const ending = [recording.tickStarts().length - 1, String(recording.digest(ticks, 0))];
    recording.free();
    assert.deepEqual(ending, [ticks, digest], `level ${level}, seed ${seed}:\n${source}`);
  }
});
