// Exports the default life of each script on the command line, and validates it.
// Usage: npm run gltf-corpus -- OPSMITH SCRIPT...

import { spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { validate } from "./support/gltf";

const [command, ...scripts] = process.argv.slice(2);
if (command === undefined || scripts.length === 0) throw new Error("name opsmith and scripts");

const folder = mkdtempSync(path.join(tmpdir(), "opsmith-gltf-"));
const file = path.join(folder, "out.glb");
const counts = { scripts: scripts.length, valid: 0, animated: 0, textured: 0 };
for (const script of scripts) {
  rmSync(file, { force: true });
  spawnSync(command, ["run", script, "--gltf", file], { stdio: "ignore" });
  const report = existsSync(file) ? await validate(file) : undefined;
  if (report?.problems.length === 0) counts.valid += 1;
  else console.error(script, report?.problems.slice(0, 3) ?? "was not exported");
  counts.animated += report?.info.animationCount ?? 0;
  counts.textured += report?.info.hasTextures ? 1 : 0;
}
rmSync(folder, { recursive: true });
console.log(counts);
process.exitCode = counts.valid === counts.scripts ? 0 : 1;
