// Keeps what the guest asks to have remembered: channel cursors, session generations and the day's reads.
import { readMemory, writeMemory } from "../state.js";
import { reason } from "../warn.js";

/** @import { Memory, Warn } from "../types.js" */

const MAX_SESSIONS = 1000;
const SAVE_MS = 1000;

export class MemoryFile {
  #root;
  #warn;
  #cursors;
  #generations;
  #reads;
  /** @type {NodeJS.Timeout | undefined} set while there are unsaved changes */
  #timer;

  /**
   * @param {string} root
   * @param {Warn} warn
   */
  constructor(root, warn) {
    const { cursors = {}, generations = {}, reads } = readMemory(root, warn);
    this.#reads = reads;
    this.#root = root;
    this.#warn = warn;
    this.#cursors = cursors;
    this.#generations = new Map(Object.entries(generations));
  }

  /** @param {Memory} memory */
  merge({ cursors, generations = {}, reads }) {
    this.#reads = reads ?? this.#reads;
    for (const [session, generation] of Object.entries(generations)) {
      this.#generations.delete(session);
      this.#generations.set(session, generation);
    }
    for (const oldest of this.#generations.keys()) {
      if (this.#generations.size <= MAX_SESSIONS) break;
      this.#generations.delete(oldest);
    }
    this.#cursors = { ...this.#cursors, ...cursors };
    this.#timer ??= setTimeout(() => this.save(), SAVE_MS);
    if (cursors) this.save(); // A lost cursor would repeat messages.
  }

  save() {
    if (!this.#timer) return;
    clearTimeout(this.#timer);
    this.#timer = undefined;
    try {
      writeMemory(this.#root, { cursors: this.#cursors, generations: Object.fromEntries(this.#generations), reads: this.#reads });
    } catch (error) {
      this.#warn("memory", `cannot save channel cursors: ${reason(error)}. Make ledgerRoot writable.`);
    }
  }
}
