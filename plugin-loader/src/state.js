// The plugin's own files in ledgerRoot. Only their owner can read them.
import { randomBytes } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { reason } from "./warn.js";

/** @import { Memory, Warn } from "./types.js" */

const MEMORY_FILE = "plugin-memory.json";
export const GATEWAY_ID = "gateway.id";

/**
 * Reads a file as a person's editor may have saved it.
 * @param {string} root
 * @param {string} name
 */
export function readText(root, name) {
  return fs.readFileSync(path.join(root, name), "utf8").trim();
}

/**
 * Writes a file so that a reader sees the old one or the new one, and a power cut does not bring the old one back.
 * @param {string} root
 * @param {string} name
 * @param {string} text
 */
export function replace(root, name, text) {
  const file = path.join(root, name);
  fs.mkdirSync(root, { recursive: true, mode: 0o700 });
  fs.writeFileSync(`${file}.new`, text, { mode: 0o600, flush: true });
  fs.renameSync(`${file}.new`, file);
  const directory = fs.openSync(root, "r");
  try {
    fs.fsyncSync(directory);
  } finally {
    fs.closeSync(directory);
  }
}

/**
 * Returns the random value in a file, and makes it the first time. If the disk refuses, the value holds
 * for this process only.
 * @param {string} root
 * @param {string} name
 * @param {number} bytes
 * @param {Warn} warn
 */
export function randomOnce(root, name, bytes, warn) {
  try {
    return (fs.existsSync(path.join(root, name)) && readText(root, name)) || renew(root, name, bytes, warn);
  } catch (error) {
    warn("state", `cannot read ${name}: ${reason(error)}. Make ledgerRoot readable.`);
    return randomBytes(bytes).toString("hex");
  }
}

/**
 * Puts a new random value in a file. If the disk refuses, the value holds for this process only.
 * @param {string} root
 * @param {string} name
 * @param {number} bytes
 * @param {Warn} warn
 */
export function renew(root, name, bytes, warn) {
  const made = randomBytes(bytes).toString("hex");
  try {
    replace(root, name, `${made}\n`);
  } catch (error) {
    warn("state", `cannot keep ${name}: ${reason(error)}. Make ledgerRoot writable.`);
  }
  return made;
}

/**
 * Returns the gateway's id as its file now has it, which an earlier worker may have renewed.
 * @param {string} root
 * @param {string} known the id to go by if the file cannot be read
 */
export function currentGatewayId(root, known) {
  try {
    return readText(root, GATEWAY_ID) || known;
  } catch {
    return known;
  }
}

/**
 * @param {string} root
 * @param {Warn} warn
 * @returns {Memory}
 */
export function readMemory(root, warn) {
  const counts = (/** @type {object | undefined} */ map) =>
    Object.fromEntries(Object.entries(map ?? {}).filter(([, count]) => Number.isSafeInteger(count)));
  try {
    if (!fs.existsSync(path.join(root, MEMORY_FILE))) return {};
    const { cursors, generations, reads } = JSON.parse(readText(root, MEMORY_FILE));
    return { cursors: counts(cursors), generations: counts(generations), reads: counts(reads) };
  } catch {
    warn("memory", `cannot read ${path.join(root, MEMORY_FILE)}, so channel messages may be shown again`);
    return {};
  }
}

/**
 * @param {string} root
 * @param {Memory} memory
 */
export function writeMemory(root, memory) {
  replace(root, MEMORY_FILE, JSON.stringify(memory));
}
