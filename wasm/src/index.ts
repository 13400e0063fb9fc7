/** The hilsa HLSL compiler, for Node and browsers. It takes DXC's command line, and gives SPIR-V or signed DXIL. */

import { decode, encode } from "./message.js";

/** Each file that a compile may read, by its path. Bytes are read as a file on disk would be. */
export type Files = Readonly<Record<string, string | Uint8Array>>;

/** A place in a file. Lines and columns count from 1, columns in bytes of UTF-8. */
export interface Location {
  file: string;
  line: number;
  column: number;
}

export interface Diagnostic {
  severity: "error" | "warning" | "note";
  /** A warning's name, or the kind of an error. */
  code: string;
  /** The `NAME` of `-Wno-NAME`. */
  warning: string | null;
  message: string;
  location: Location | null;
  /** Just past the text at fault. */
  end: Location | null;
  notes: { message: string; location: Location | null }[];
  help: string | null;
}

export interface Result {
  ok: boolean;
  /** Each file that the command would write, by the name in the arguments. `-` is the standard output. */
  outputs: Map<string, Uint8Array<ArrayBuffer>>;
  diagnostics: Diagnostic[];
  /** The diagnostics as the command prints them. */
  log: string;
}

export interface Compiler {
  /** Runs one command line. Any fault gives a result that is not `ok`, and leaves the compiler usable. */
  compile(args: readonly string[], files: Files): Result;
}

/** Those of the crate `hilsa-wasm`. */
interface Exports {
  memory: WebAssembly.Memory;
  reserve(bytes: number): number;
  run(): void;
  reply(): number;
}

/** Loads the compiler. Pass the module or its bytes if `hilsa.wasm` does not lie beside this script. */
export async function load(wasm?: WebAssembly.Module | BufferSource): Promise<Compiler> {
  const source = wasm ?? (await read(new URL("hilsa.wasm", import.meta.url)));
  const module = source instanceof WebAssembly.Module ? source : await WebAssembly.compile(source);
  let instance = await WebAssembly.instantiate(module);
  return {
    compile(args: readonly string[], files: Files): Result {
      const exports = instance.exports as unknown as Exports;
      const request = encode([JSON.stringify(args), ...Object.entries(files).flat()]);
      try {
        return run(exports, request);
      } catch (error) {
        // A trap leaves the module's heap and stack in any state.
        instance = new WebAssembly.Instance(module);
        return explainTrap(exports, error);
      }
    },
  };
}

async function read(url: URL): Promise<BufferSource> {
  if (url.protocol === "file:") {
    // Unlike an import, this does not make bundlers look for Node's modules.
    return process.getBuiltinModule("node:fs/promises").readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`cannot fetch ${url}: status ${response.status}`);
  return response.arrayBuffer();
}

/** An address is unsigned, and each call may replace the memory's buffer. */
function memoryFrom(exports: Exports, address: number): Uint8Array {
  return new Uint8Array(exports.memory.buffer, address >>> 0);
}

function text(bytes?: Uint8Array): string {
  return new TextDecoder().decode(bytes);
}

function run(exports: Exports, request: Uint8Array): Result {
  memoryFrom(exports, exports.reserve(request.length)).set(request);
  exports.run();
  const [summary, ...rest] = decode(memoryFrom(exports, exports.reply()));
  const outputs: Result["outputs"] = new Map();
  for (const [index, bytes] of rest.entries()) {
    if (index % 2 === 1) outputs.set(text(rest[index - 1]), bytes);
  }
  return { ...JSON.parse(text(summary)), outputs };
}

function explainTrap(exports: Exports, error: unknown): Result {
  // Engines disagree about what an overflow of their stack throws, but it is no trap of the module's own.
  if (!(error instanceof WebAssembly.RuntimeError)) {
    return failure("nesting-limit", "templates or calls nest too deeply for the JavaScript engine's stack");
  }
  const [panic] = decode(memoryFrom(exports, exports.reply()));
  return failure("internal", `internal compiler error: ${panic ? text(panic) : "out of memory"}`);
}

function failure(code: string, message: string): Result {
  const nothing = { warning: null, location: null, end: null, notes: [], help: null };
  const diagnostics: Diagnostic[] = [{ severity: "error", code, message, ...nothing }];
  return { ok: false, outputs: new Map(), diagnostics, log: `error: ${message}\n` };
}
