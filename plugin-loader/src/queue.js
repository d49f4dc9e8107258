// The bounded queue between the hooks and the worker. It numbers events, and every event that it drops is
// counted in a gap that stands before the next one kept.
import { print } from "./warn.js";

/** @import { Thread } from "./thread.js" */
/** @import { Item, LedgerEvent, Memory, Warn } from "./types.js" */

/** Room beyond queueCapacity, for events that open or close a commitment. */
const RESERVE = 4096;
/** A gap that no event follows is sent by itself after this long. */
const GAP_MS = 200;
/** An overload is over when nothing was dropped for this long. */
const CALM_MS = 10_000;

export class Queue {
  capacity = 0;
  /** The recorderFault setting. */
  faulty = false;

  #seq = 0;
  /** @type {Map<string, number>} lost events by cause */
  #lost = new Map();
  /** @type {NodeJS.Timeout | undefined} */
  #gapTimer;
  #lastDrop = -Infinity;
  #thread;
  #warn;

  /**
   * @param {Thread} thread
   * @param {Warn} warn
   */
  constructor(thread, warn) {
    this.#thread = thread;
    this.#warn = warn;
  }

  /**
   * @param {Item[]} items
   * @param {Memory} [remember]
   */
  push(items, remember) {
    const waiting = this.#thread.waiting;
    /** @type {Item[]} */
    const kept = [];
    for (const item of items) {
      if (this.faulty) {
        this.#warn("recorderFault", "a write failed because recorderFault is set; nothing is recorded until it is unset");
        if (item.event) this.lose("recorder_fault");
      } else if (waiting + kept.length >= this.capacity + (item.essential ? RESERVE : 0)) {
        this.#overflow();
        if (item.event) this.lose("queue_full");
      } else {
        if (item.event && this.#lost.size > 0) kept.push(...this.#gaps());
        if (item.event) item.event.seq = ++this.#seq;
        kept.push(item);
      }
    }
    if (kept.length > 0) this.#thread.post(kept, remember);
  }

  /**
   * Adds an event about the gateway itself, which is never dropped.
   * @param {"gateway.started" | "gateway.stopped"} kind
   */
  mark(kind) {
    const gaps = kind === "gateway.started" ? [] : this.#gaps();
    this.#thread.post([...gaps, this.#own({ kind })]);
  }

  /**
   * Counts one event as lost.
   * @param {string} cause
   */
  lose(cause) {
    this.#lost.set(cause, (this.#lost.get(cause) ?? 0) + 1);
    this.#gapTimer ??= setTimeout(() => {
      if (this.#thread.waiting > 0) this.#gapTimer?.refresh();
      else this.#thread.post(this.#gaps());
    }, GAP_MS).unref();
  }

  #gaps() {
    clearTimeout(this.#gapTimer);
    this.#gapTimer = undefined;
    const gaps = [...this.#lost].map(([cause, count]) => this.#own({ kind: "gap", cause, count }));
    this.#lost.clear();
    return gaps;
  }

  /**
   * @param {Omit<LedgerEvent, "seq" | "at">} event
   * @returns {Item}
   */
  #own(event) {
    return { event: { seq: ++this.#seq, at: Date.now(), ...event }, essential: event.kind !== "gap" };
  }

  #overflow() {
    const now = performance.now();
    if (now - this.#lastDrop > CALM_MS) {
      print(`the recorder's queue is full (queueCapacity ${this.capacity}); events are dropped and counted as a gap`);
    }
    this.#lastDrop = now;
  }
}
