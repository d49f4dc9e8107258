// The worker thread as the gateway's thread sees it. A message stays here until the worker has taken it,
// so a worker that dies, or is replaced at a reload, loses nothing.
import path from "node:path";
import { Worker } from "node:worker_threads";
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { FromWorker, Item, Memory, Question, Warn, WorkerData } from "./types.js" */

const RESTART_MS = 250;
const START_MS = 10_000;
/** OpenClaw allows a stopping service a few seconds. */
const STOP_MS = 3000;
/** Left to itself, V8 lets a busy worker's garbage grow to many times what it holds. */
const HEAP = { maxYoungGenerationSizeMb: 4, maxOldGenerationSizeMb: 256 };

export class Thread {
  /** @type {Worker | undefined} */
  #worker;
  /** @type {NodeJS.Timeout | undefined} */
  #restart;
  /** @type {{items: Item[], remember?: Memory}[]} */
  #untaken = [];
  /** @type {{items: Item[], remember?: Memory} | undefined} the last of those, while more items may join it */
  #unposted;
  #waiting = 0;
  #taken = new Int32Array(new SharedArrayBuffer(4));
  /** @type {Map<number, (reply: unknown) => void>} */
  #asked = new Map();
  #questions = 0;
  #warn;

  /** @param {Warn} warn */
  constructor(warn) {
    this.#warn = warn;
  }

  /** How many items the worker has not yet taken. */
  get waiting() {
    for (const { items } of this.#untaken.splice(0, Atomics.exchange(this.#taken, 0, 0))) this.#waiting -= items.length;
    return this.#waiting;
  }

  /** @param {Omit<WorkerData, "taken">} data */
  async start(data) {
    this.#spawn(data);
    await within(START_MS, this.ask("ready"));
  }

  /** Lets the worker drain, and ends it. */
  async stop() {
    clearTimeout(this.#restart);
    const worker = this.#worker;
    const drained = this.ask("stop");
    this.#worker = undefined;
    await within(STOP_MS, drained);
    await worker?.terminate();
  }

  /**
   * @param {Item[]} items
   * @param {Memory} [remember]
   */
  post(items, remember) {
    if (!this.#unposted || remember) {
      this.#postNow();
      this.#untaken.push((this.#unposted = { items: [], remember }));
      queueMicrotask(() => this.#postNow());
    }
    this.#unposted.items.push(...items);
    this.#waiting += items.length;
  }

  #postNow() {
    if (this.#unposted) this.#worker?.postMessage(this.#unposted);
    this.#unposted = undefined;
  }

  /**
   * @param {Question} question
   * @param {unknown} [body]
   * @returns {Promise<any>} undefined if the worker or the daemon gave no reply
   */
  ask(question, body) {
    return new Promise((resolve) => {
      if (!this.#worker) return resolve(undefined);
      this.#postNow();
      const id = ++this.#questions;
      this.#asked.set(id, resolve);
      this.#worker.postMessage({ id, question, body });
    });
  }

  /** @param {Omit<WorkerData, "taken">} data */
  #spawn(data) {
    // The gateway's own Node options, such as a loader, are not the worker's.
    const options = { name: "kept", execArgv: [], resourceLimits: HEAP, workerData: { ...data, taken: this.#taken } };
    const worker = (this.#worker = new Worker(path.join(data.settings.root, "worker.js"), options));
    let cause = "it was ended";
    worker.on("error", (error) => (cause = reason(error)));
    worker.on("message", (/** @type {FromWorker} */ message) => {
      if ("warning" in message) return this.#warn(message.cause, message.warning);
      this.#asked.get(message.id)?.(message.reply);
      this.#asked.delete(message.id);
    });
    worker.on("exit", () => {
      for (const resolve of this.#asked.values()) resolve(undefined);
      this.#asked.clear();
      if (this.#worker !== worker) return;
      this.#worker = undefined;
      this.#warn("worker", `the recorder's worker died (${cause}); starting another`);
      this.#restart = setTimeout(() => this.#spawn(data), RESTART_MS).unref();
    });
    this.#unposted = undefined;
    if (this.waiting > 0) for (const message of this.#untaken) worker.postMessage(message);
  }
}
