// Every event is written here before it is sent, and stays until the daemon has it. Sending one again is
// harmless, so the file only has to be a superset of what is unsent. If the disk fails, memory serves.
import fs from "node:fs";
import path from "node:path";
import { replace } from "../state.js";
import { reason } from "../warn.js";

/** @import { LedgerEvent, Warn } from "../types.js" */

/** @typedef {{boot: string, seq: number, json: string, bytes: number}} Entry */

const FILE = "spool.jsonl";
export const MAX_SPOOL_BYTES = 16 << 20;
/** Room beyond that, for events that open or close a commitment. */
const RESERVE_BYTES = 4 << 20;
/** The file is rewritten once it is more than half sent events, and at least this much of them. */
const SLACK_BYTES = 1 << 20;

const MAX_BATCH_EVENTS = 500;
const MAX_BATCH_BYTES = 1 << 20;

export class Spool {
  /** @type {Entry[]} oldest first */
  #entries = [];
  #bytes = 0;
  #sentBytes = 0;
  #unsynced = false;
  /** @type {number | undefined} */
  #file;
  /** @type {LedgerEvent & {count: number} | undefined} what was dropped since the last event kept */
  #gap;
  #root;
  #boot;
  #warn;

  /**
   * @param {string} root
   * @param {string} boot
   * @param {Warn} warn
   */
  constructor(root, boot, warn) {
    this.#root = root;
    this.#boot = boot;
    this.#warn = warn;
    this.#guarded(() => {
      this.#load();
      this.#rewrite();
    });
  }

  get length() {
    return this.#entries.length;
  }

  /**
   * @param {LedgerEvent} event
   * @param {boolean} essential
   */
  append(event, essential) {
    if (this.#bytes < MAX_SPOOL_BYTES + (essential ? RESERVE_BYTES : 0)) {
      this.closeGap();
      this.#write(event);
      return;
    }
    this.#warn("spool", `the spool ${path.join(this.#root, FILE)} is full; events are dropped and counted as a gap. Start the daemon.`);
    const gap = { seq: event.seq, at: event.at, kind: "gap", cause: "spool_full", count: weight(event) };
    if (this.#gap) {
      this.#gap = { ...gap, count: this.#gap.count + gap.count };
    } else {
      // The first loss is written at once, so that the gap shows even if the process is killed.
      this.#write(gap);
      this.#gap = { ...gap, count: 0 };
    }
  }

  /** Writes the count of what was dropped. It takes the number of the last event that it stands for. */
  closeGap() {
    if (this.#gap?.count) this.#write(this.#gap);
    this.#gap = undefined;
  }

  /**
   * The oldest events, all of one boot.
   * @param {number} most
   */
  batch(most) {
    let count = 0;
    let bytes = 0;
    for (const entry of this.#entries) {
      if (entry.boot !== this.#entries[0].boot || count === Math.min(most, MAX_BATCH_EVENTS) || bytes > MAX_BATCH_BYTES) break;
      count++;
      bytes += entry.bytes;
    }
    return this.#entries.slice(0, count);
  }

  /** @param {number} count how many of the oldest events the daemon now has */
  remove(count) {
    for (const { bytes } of this.#entries.splice(0, count)) {
      this.#bytes -= bytes;
      this.#sentBytes += bytes;
    }
    this.#guarded(() => {
      if (this.length === 0 && this.#file !== undefined) {
        fs.ftruncateSync(this.#file);
        this.#sentBytes = 0;
      } else if (this.#file === undefined ? this.length === 0 : this.#sentBytes > Math.max(this.#bytes, SLACK_BYTES)) {
        this.#rewrite();
      }
    });
    if (this.#bytes < MAX_SPOOL_BYTES) this.closeGap();
  }

  /** Puts a gap in the place of the oldest event, which the daemon will never take. */
  refuse() {
    const [{ boot, seq, json }] = this.#entries;
    const gap = entryOf(boot, { seq, at: Date.now(), kind: "gap", cause: "refused", count: weight(JSON.parse(json)) });
    this.#entries.splice(1, 0, gap);
    this.#bytes += gap.bytes;
    this.remove(1);
  }

  /** Makes the events that must wait survive a power cut. Those that the daemon takes at once need no sync here. */
  sync() {
    const file = this.#file;
    if (this.#unsynced && file !== undefined) this.#guarded(() => fs.fsyncSync(file));
    this.#unsynced = false;
  }

  /** @param {LedgerEvent} event */
  #write(event) {
    const entry = this.#hold(this.#boot, event);
    const file = this.#file;
    this.#unsynced = true;
    if (file !== undefined) this.#guarded(() => fs.appendFileSync(file, lineOf(entry)));
  }

  /**
   * @param {string} boot
   * @param {LedgerEvent} event
   */
  #hold(boot, event) {
    const entry = entryOf(boot, event);
    this.#entries.push(entry);
    this.#bytes += entry.bytes;
    return entry;
  }

  #load() {
    const file = path.join(this.#root, FILE);
    if (!fs.existsSync(file)) return;
    const held = new Set();
    for (const line of fs.readFileSync(file, "utf8").split("\n")) {
      if (line.trim() === "") continue;
      const row = parse(line);
      if (row) {
        // A worker that died between writing an event and saying so was sent it again.
        const id = `${row.boot} ${row.event.seq}`;
        if (!held.has(id)) this.#hold(row.boot, row.event);
        held.add(id);
      } else {
        this.#warn("spool line", `${file} has a damaged line; it is counted as a gap`);
        // A boot of its own, because the line's place in any other is not known.
        this.#hold(`damaged-${crypto.randomUUID()}`, { seq: 1, at: Date.now(), kind: "gap", cause: "spool_damaged", count: 1 });
      }
    }
  }

  #rewrite() {
    this.#close();
    replace(this.#root, FILE, this.#entries.map(lineOf).join(""));
    this.#file = fs.openSync(path.join(this.#root, FILE), "a");
    this.#sentBytes = 0;
  }

  #close() {
    const file = this.#file;
    this.#file = undefined;
    if (file !== undefined) fs.closeSync(file);
  }

  /** @param {() => void} work on the file, which after a failure is left alone until the spool is empty */
  #guarded(work) {
    try {
      work();
    } catch (error) {
      this.#warn("spool file", `cannot write the spool: ${reason(error)}. Unsent events will not survive a restart.`);
      this.#close();
    }
  }
}

/**
 * @param {string} boot
 * @param {LedgerEvent} event
 * @returns {Entry}
 */
function entryOf(boot, event) {
  const json = JSON.stringify(event);
  return { boot, seq: event.seq, json, bytes: Buffer.byteLength(lineOf({ boot, json })) };
}

/** @param {{boot: string, json: string}} entry */
function lineOf({ boot, json }) {
  return `{"boot":${JSON.stringify(boot)},"event":${json}}\n`;
}

/**
 * @param {string} line
 * @returns {{boot: string, event: LedgerEvent} | undefined}
 */
function parse(line) {
  try {
    const row = JSON.parse(line.trim());
    return typeof row.boot === "string" && Number.isSafeInteger(row.event.seq) && row.event.seq > 0 ? row : undefined;
  } catch {
    return undefined;
  }
}

/** @param {LedgerEvent} event @returns {number} how many events it stands for */
function weight(event) {
  return event.count ?? 1;
}
