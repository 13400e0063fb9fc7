/** What passes to and from the module: a count, then that many byte strings, each after its length. */

const NUMBER_BYTES = 4;

export function encode(parts: readonly (string | Uint8Array)[]): Uint8Array {
  const strings = parts.map((part) => (typeof part === "string" ? new TextEncoder().encode(part) : part));
  const message = new Uint8Array(strings.reduce((sum, string) => sum + NUMBER_BYTES + string.length, NUMBER_BYTES));
  const numbers = new DataView(message.buffer);
  numbers.setUint32(0, strings.length, true);
  let offset = NUMBER_BYTES;
  for (const string of strings) {
    numbers.setUint32(offset, string.length, true);
    message.set(string, offset + NUMBER_BYTES);
    offset += NUMBER_BYTES + string.length;
  }
  return message;
}

/** Copies the strings out of the message at the start of `bytes`. */
export function decode(bytes: Uint8Array): Uint8Array<ArrayBuffer>[] {
  const numbers = new DataView(bytes.buffer, bytes.byteOffset);
  let offset = NUMBER_BYTES;
  return Array.from({ length: numbers.getUint32(0, true) }, () => {
    const start = offset + NUMBER_BYTES;
    offset = start + numbers.getUint32(offset, true);
    return bytes.slice(start, offset);
  });
}
