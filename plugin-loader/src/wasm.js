// Instantiates the guest. It has Extism's ABI, and this gives it the few functions of that and of WASI that it imports.
// Node's own WASI prints a warning when it is loaded, and would give the guest more than a clock and random numbers.
import { randomFillSync } from "node:crypto";

const BAD_FILE = 8;

/**
 * @param {Uint8Array<ArrayBuffer>} bytes
 * @returns {Promise<(name: string, input: string) => string>} calls an export, and throws if that fails or traps
 */
export async function instantiate(bytes) {
  // Both cross eight bytes at a time, which a DataView does several times faster than a Buffer.
  let input = viewOf(Buffer.alloc(0));
  let output = input; // the one block that a call allocates, for its answer or its error
  const memory = () => Buffer.from(exports.memory.buffer);

  /** @type {Record<string, (...args: any[]) => unknown>} */
  const extism = {
    input_length: () => BigInt(input.byteLength),
    input_load_u8: (at) => input.getUint8(Number(at)),
    input_load_u64: (at) => input.getBigInt64(Number(at), true),
    alloc: (length) => ((output = viewOf(Buffer.allocUnsafe(Number(length)))), 0n),
    store_u8: (at, byte) => output.setUint8(Number(at), byte),
    store_u64: (at, word) => output.setBigInt64(Number(at), word, true),
    output_set() {},
    error_set() {},
  };
  /** @type {(count: number, size: number) => number} */
  const none = (count, size) => (memory().fill(0, count, count + 4).fill(0, size, size + 4), 0);
  /** @type {typeof extism} */
  const wasi = {
    args_sizes_get: none,
    environ_sizes_get: none,
    clock_time_get: (_clock, _precision, at) => (memory().writeBigUInt64LE(process.hrtime.bigint(), at), 0),
    random_get: (at, length) => (randomFillSync(memory(), at, length), 0),
    poll_oneoff: (_subscriptions, _events, _count, ready) => none(ready, ready),
    sched_yield: () => 0,
    proc_exit(code) {
      throw new Error(`it exited with ${code}`);
    },
  };
  const withoutFiles = new Proxy(wasi, { get: (known, name) => known[String(name)] ?? (() => BAD_FILE) });

  const { instance } = await WebAssembly.instantiate(bytes, { "extism:host/env": extism, wasi_snapshot_preview1: withoutFiles });
  const { exports } = instance;
  exports._initialize();
  return (name, text) => {
    input = viewOf(Buffer.from(text));
    const failed = exports[name]();
    const answer = Buffer.from(output.buffer, output.byteOffset, output.byteLength).toString();
    if (failed) throw new Error(answer);
    return answer;
  };
}

/** @param {Buffer} bytes */
function viewOf(bytes) {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}
