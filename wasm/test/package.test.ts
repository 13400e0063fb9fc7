/** The package's own behaviour, in Node. */

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { load } from "hilsa";

const compiler = await load();
const shader = (value: string): string => `float4 main() : SV_Target { return ${value}; }`;
const text = (bytes?: Uint8Array): string => new TextDecoder().decode(bytes);

test("each output has the name that the arguments give it", () => {
  const files = { "src/a.hlsl": `#include <größe.h>\n${shader("Size")}`, "./lib/Größe.h": "float Size;" };
  const args = ["-T", "ps_6_0", "-I", "lib", "src/a.hlsl", "-Fo", "a.cso", "--reflect", "a.json", "-H", "-M"];
  const { ok, outputs, log } = compiler.compile(args, files);
  assert.deepEqual([ok, log, [...outputs.keys()]], [true, "", ["-", "a.cso", "a.json"]]);
  assert.equal(text(outputs.get("a.cso")?.slice(0, 4)), "DXBC");
  assert.equal(JSON.parse(text(outputs.get("a.json"))).resources[0].name, "$Globals");
  assert.equal(text(outputs.get("-")), "lib/Größe.h\na.cso: \\\n  src/a.hlsl \\\n  lib/Größe.h\n");
});

test("an error in the source comes as data and as text", () => {
  const { ok, outputs, diagnostics, log } = compiler.compile(["-Tps_6_0", "a.hlsl"], { "a.hlsl": shader("absent") });
  assert.deepEqual([ok, outputs.size], [false, 0]);
  assert.deepEqual(diagnostics, [
    {
      severity: "error",
      code: "undeclared-name",
      warning: null,
      message: diagnostics[0]?.message,
      location: { file: "a.hlsl", line: 1, column: 36 },
      end: { file: "a.hlsl", line: 1, column: 42 },
      notes: [],
      help: diagnostics[0]?.help,
    },
  ]);
  assert.match(log, /^a\.hlsl:1:36: error: .*absent/);
});

test("an error in the arguments is a result too", () => {
  for (const [line, words] of [
    ["a.hlsl -sprv", /unknown option/],
    ["", /no input file/],
    ["b.hlsl", /cannot read `b.hlsl`/],
    ["a.hlsl -Fo x -Fc x", /two outputs/],
    ["--batch a.hlsl", /only the command/],
  ] as const) {
    const { ok, log } = compiler.compile(["-Tps_6_0", ...line.split(" ")], { "a.hlsl": shader("1") });
    assert.equal(ok, false);
    assert.match(log, words);
  }
});

test("the compiler outlives a source that overflows the engine's stack", () => {
  const calls = Array.from({ length: 50_000 }, (_, n) => `float f${n + 1}(float v) { return f${n}(v); }`);
  const deep = `float f0(float v) { return v; } ${calls.join("")} ${shader("f50000(1)")}`;
  const compile = (source: string) => compiler.compile(["-Tps_6_0", "a.hlsl", "-Fo", "a"], { "a.hlsl": source });
  const before = compile(shader("1"));
  const { ok, diagnostics } = compile(deep);
  assert.deepEqual([ok, diagnostics[0]?.code], [false, "nesting-limit"]);
  assert.deepEqual([before.ok, compile(shader("1"))], [true, before]);
});

test("the module may be passed as bytes or compiled", async () => {
  const bytes = await readFile(new URL(import.meta.resolve("hilsa/hilsa.wasm")));
  for (const wasm of [bytes, await WebAssembly.compile(bytes)]) {
    assert.ok((await load(wasm)).compile(["-Tps_6_0", "a.hlsl"], { "a.hlsl": shader("1") }).ok);
  }
});
