import assert from "node:assert/strict";
import { test } from "node:test";

import manifest from "../package.json";
import { detect } from "../src/detect";

void test("no language claims .cs or .h by its name", () => {
  const extensions = manifest.contributes.languages.flatMap((language) => language.extensions);
  assert.deepEqual(extensions, [".bos", ".gui", ".mis", ".bmcl", ".bwl"]);
});

void test("TorqueScript is known by its text", () => {
  for (const text of [
    "// Kits.\r\nfunction Kit::use(%this)\r\n{\r\n}",
    "datablock ItemData(Kit) { };",
    '$Host::Name = "mine";',
    'exec("scripts/kit.cs");',
  ]) {
    assert.equal(detect("KIT.CS", text), "torquescript", text);
  }
});

void test("C# stays C#, even with TorqueScript in a string", () => {
  for (const text of [
    "",
    "using System;\nclass A { }",
    'Console.WriteLine($"{1}");',
    'namespace Tools;\nconst string Script = @"\nfunction f(%a) { }";',
    'var script = @"\n$a = 1;";',
  ]) {
    assert.equal(detect("Program.cs", text), undefined, text);
  }
});

void test("a header is BOS only if it has BOS in it", () => {
  assert.equal(detect("walk.h", "Walk() { turn leg to x-axis <5> now; }"), "bos");
  assert.equal(detect("math.h", "// Turns it to x-axis alignment.\nint turn(int by);"), undefined);
});
