// What `opsmith run --gltf` writes, against the Khronos validator.

import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { after, test } from "node:test";
import { WEB } from "./support/browser";
import { validate } from "./support/gltf";
import { runNative } from "./support/native";

const folder = mkdtempSync(path.join(tmpdir(), "opsmith-gltf-"));
after(() => rmSync(folder, { recursive: true }));

const WARDEN = path.join(WEB, "../examples/mod/scripts/warden.bos");
const S3O = path.join(WEB, "../crates/assets/tests/fixtures/warden.s3o");
const EMPTY = path.join(folder, "empty.bos");
writeFileSync(EMPTY, "Create() {}");

const RUNS = [
  { name: "a 3DO", run: [WARDEN], hasTextures: true, animationCount: 1 },
  { name: "an S3O", run: [WARDEN, "--model", S3O], hasTextures: true, animationCount: 1 },
  { name: "boxes", run: [WARDEN, "--no-model"], hasTextures: false, animationCount: 1 },
  { name: "one frame", run: [WARDEN, "--ticks", "0"], hasTextures: true, animationCount: 0 },
  { name: "no pieces", run: [EMPTY], hasTextures: false, animationCount: 0 },
];

for (const { name, run, hasTextures, animationCount } of RUNS) {
  for (const extension of ["glb", "gltf"]) {
    test(`${name} as .${extension} is valid`, async () => {
      const file = path.join(folder, `out.${extension}`);
      runNative("opsmith", "run", ...run, "--gltf", file);
      const { problems, info } = await validate(file);
      assert.deepEqual(problems, []);
      assert.deepEqual([info.hasTextures, info.animationCount], [hasTextures, animationCount]);
    });
  }
}
