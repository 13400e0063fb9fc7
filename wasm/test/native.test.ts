/**
 * The module gives the bytes and messages of the native command, in Node and in a browser.
 *
 * `HILSA_SAMPLE` names a folder in which `tools/compile-sample` has run that command. `CHROMIUM` names the browser.
 */

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { test } from "node:test";
import { chromium } from "playwright-core";

/** Files and outputs are in Base64, so that they can pass to and from a page. */
interface Job {
  script: string;
  lines: string[][];
  files: Record<string, string>;
}

interface Outcome {
  binary: string | null;
  log: string;
}

const SCRIPT = import.meta.resolve("hilsa");
const SOURCES = new URL("../../../crates/hilsa/tests/", import.meta.url);

function setting(name: string): string {
  return process.env[name] ?? assert.fail(`${name} is not set`);
}

const sample = (name: string): string => join(setting("HILSA_SAMPLE"), name);
const lines = readFileSync(sample("list"), "utf8")
  .trim()
  .split("\n")
  .map((line) => line.split(/ +/));
const files = Object.fromEntries(
  readdirSync(SOURCES, { recursive: true, encoding: "utf8" })
    .filter((name) => /\.(hlsli?|h)$/.test(name))
    .map((name) => [name, readFileSync(new URL(name, SOURCES), "base64")]),
);

/** Uses nothing from outside itself, since its text is sent to the browser. */
async function compileAll({ script, lines, files }: Job): Promise<Outcome[]> {
  const compiler = await ((await import(script)) as typeof import("hilsa")).load();
  const fromBase64 = (text: string) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
  const toBase64 = (bytes: Uint8Array) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  const sources = Object.fromEntries(Object.entries(files).map(([name, text]) => [name, fromBase64(text)]));
  return lines.map((line) => {
    const { outputs, log } = compiler.compile([...line, "-Fo", "binary"], sources);
    const binary = outputs.get("binary");
    return { binary: binary ? toBase64(binary) : null, log };
  });
}

function assertNative(outcomes: Outcome[]): void {
  assert.equal(outcomes.length, lines.length);
  for (const [index, outcome] of outcomes.entries()) {
    const [binary, log] = [sample(`${index + 1}.bin`), readFileSync(sample(`${index + 1}.log`), "utf8")];
    const native: Outcome = { binary: existsSync(binary) ? readFileSync(binary, "base64") : null, log };
    // An endless recursion may meet the engine's limit before the compiler's.
    if (native.binary === null && outcome.log.includes("engine's stack")) native.log = outcome.log;
    const line = lines[index]?.join(" ");
    assert.equal(outcome.log, native.log, `${line}: ${outcome.log}`);
    assert.ok(outcome.binary === native.binary, `${line}: the binaries differ`);
  }
}

test("Node gives what the command gives", async () => {
  assertNative(await compileAll({ script: SCRIPT, lines, files }));
});

test("a browser gives what the command gives", async (context) => {
  const server = createServer(({ url = "/" }, response) => {
    const file = new URL(`.${url}`, SCRIPT);
    if (url === "/" || !existsSync(file)) return response.writeHead(200, { "content-type": "text/html" }).end();
    const type = url.endsWith(".js") ? "text/javascript" : "application/wasm";
    return response.writeHead(200, { "content-type": type }).end(readFileSync(file));
  });
  context.after(() => server.close());
  await once(server.listen(0, "127.0.0.1"), "listening");
  const browser = await chromium.launch({ executablePath: setting("CHROMIUM") });
  context.after(() => browser.close());
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  assertNative(await page.evaluate(compileAll, { script: "/index.js", lines, files }));
});
