// The Khronos validator, which comes without types.

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

interface Report {
  issues: { messages: { code: string; severity: number; pointer?: string }[] };
  info: { hasTextures: boolean; animationCount: number };
}

const WARNING = 1;

const validator = createRequire(import.meta.url)("gltf-validator") as {
  validateBytes(bytes: Uint8Array, options: { maxIssues: number }): Promise<Report>;
};

/** A file's errors and warnings, and what it holds. */
export async function validate(file: string) {
  const bytes = new Uint8Array(readFileSync(file));
  const { issues, info } = await validator.validateBytes(bytes, { maxIssues: 0 });
  const grave = issues.messages.filter(({ severity }) => severity <= WARNING);
  return { problems: grave.map(({ code, pointer }) => `${code} ${pointer ?? ""}`), info };
}
