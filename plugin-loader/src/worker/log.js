// A JSON Lines log of bounded size. A full one becomes NAME.1, in place of the one before.
import fs from "node:fs";
import path from "node:path";
import { reason } from "../warn.js";

export const MAX_LOG_BYTES = 4 << 20;

export class Log {
  #file;
  #warn;

  /**
   * @param {string} root
   * @param {string} name
   * @param {import("../types.js").Warn} warn
   */
  constructor(root, name, warn) {
    this.#file = path.join(root, name);
    this.#warn = warn;
  }

  /** @param {object} row */
  write(row) {
    const line = Buffer.from(`${JSON.stringify({ observed_at: new Date().toISOString(), ...row })}\n`);
    try {
      const size = fs.statSync(this.#file, { throwIfNoEntry: false })?.size;
      if (size === undefined) fs.mkdirSync(path.dirname(this.#file), { recursive: true, mode: 0o700 });
      else if (size + line.length > MAX_LOG_BYTES) fs.renameSync(this.#file, `${this.#file}.1`);
      fs.appendFileSync(this.#file, line, { mode: 0o600 });
    } catch (error) {
      this.#warn("log", `cannot write ${this.#file}: ${reason(error)}. Make logRoot writable.`);
    }
  }
}
