import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";

import { OnigScanner, OnigString, loadWASM } from "vscode-oniguruma";
import { Registry, parseRawGrammar } from "vscode-textmate";

import manifest from "../package.json";

const registry = new Registry({
  onigLib: readFile(require.resolve("vscode-oniguruma/release/onig.wasm"))
    .then(loadWASM)
    .then(() => ({
      createOnigScanner: (patterns: string[]) => new OnigScanner(patterns),
      createOnigString: (text: string) => new OnigString(text),
    })),
  loadGrammar: async (scope) => {
    const path = manifest.contributes.grammars.find((it) => it.scopeName === scope)?.path ?? "";
    return parseRawGrammar(await readFile(path, "utf8"), path);
  },
});

/** Each coloured part of a line, with the first word of its scope. */
async function colours(language: string, line: string): Promise<string> {
  const grammar = await registry.loadGrammar(`source.${language}`);
  const parts = grammar?.tokenizeLine(line, null).tokens.flatMap((token) => {
    const kind = token.scopes[1]?.split(".")[0];
    return kind ? [`${line.slice(token.startIndex, token.endIndex)}=${kind}`] : [];
  });
  return parts?.join(" ") ?? "";
}

for (const [language, line, expected] of [
  [
    "bos",
    "Stop-Spin gun around X-axis; //turn",
    "Stop-Spin=keyword around=keyword X-axis=constant //turn=comment",
  ],
  ["bos", "Aim(h) { sleep <-1.5>; }", "Aim=entity sleep=keyword <-1.5>=constant"],
  [
    "torquescript",
    'switch$ ($a::b SPC "//")',
    'switch$=keyword $a::b=variable SPC=keyword "//"=string',
  ],
  [
    "bmcl",
    "monster imp { var a = $ff; } #if",
    "monster=storage var=storage $ff=constant #if=comment",
  ],
  ["bwl", "IF abs(if) { MOVE UP }", "IF=keyword abs=entity MOVE=keyword UP=constant"],
] as const) {
  void test(`${language}: ${line}`, async () => {
    assert.equal(await colours(language, line), expected);
  });
}
