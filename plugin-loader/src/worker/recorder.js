// What the worker does in record mode. Each question to the daemon first waits for the events before it.
import { randomOnce } from "../state.js";
import { within } from "../within.js";
import { Daemon } from "./daemon.js";
import { digest } from "./digest.js";
import { MemoryFile } from "./memory.js";
import { PROTOCOL, Sender } from "./sender.js";
import { Spool } from "./spool.js";

/** @import { Announcement, Item, LedgerEvent, Warn, WorkerData } from "../types.js" */

/** The daemon holds a ping for 20 seconds at most. */
const POLL_MS = 30_000;
const DRAIN_MS = 1500;

export class Recorder {
  #data;
  #key;
  #daemon;
  #spool;
  #sender;
  #stopped = false;
  /** @type {AbortController | undefined} */
  #ping;

  /**
   * @param {WorkerData} data
   * @param {Warn} warn
   */
  constructor(data, warn) {
    const { ledgerRoot } = data.settings;
    this.#data = data;
    this.#key = randomOnce(ledgerRoot, "digest.key", 32, warn);
    this.memory = new MemoryFile(ledgerRoot, warn);
    this.#daemon = new Daemon(data.settings, warn);
    this.#spool = new Spool(ledgerRoot, data.boot, warn);
    this.#sender = new Sender(data, this.#spool, this.#daemon, warn);
  }

  /**
   * @param {LedgerEvent} event
   * @param {Item} item
   */
  record(event, { texts, essential = false }) {
    if (texts) event.digests = Object.fromEntries(Object.entries(texts).map(([name, excerpt]) => [name, digest(this.#key, excerpt)]));
    this.#spool.append(event, essential);
    this.#sender.notice(event);
  }

  /** @param {object} query */
  async context(query) {
    if (this.#daemon.hangs || !(await within(this.#data.settings.timeoutMs, this.#sender.flush()))) return undefined;
    return (await this.#daemon.post("/v1/plugin/context", JSON.stringify(query))).body;
  }

  /** @param {Announcement} announcement */
  async announce(announcement) {
    const hangs = this.#daemon.hangs;
    const sent = this.#sender.announce(announcement);
    if (!hangs) await sent;
  }

  /** @param {object} facts what only the gateway's thread knows */
  async poll(facts) {
    const backlog = (await this.#sender.flush()) ? 0 : this.#spool.length;
    if (this.#stopped) return undefined;
    const { gateway, boot, settings: { version, openclaw, conversationAccess } } = this.#data;
    const ping = (this.#ping = new AbortController());
    // A ping that reported a backlog gets no wake-ups, so it is given up once the backlog is gone.
    this.#sender.onDrained = backlog > 0 ? () => ping.abort() : undefined;
    const body = JSON.stringify({ gateway, boot, version, protocol: PROTOCOL, openclaw, conversationAccess, backlog, ...facts });
    return (await this.#daemon.post("/v1/plugin/poll", body, { holdMs: POLL_MS, signal: ping.signal })).body;
  }

  /** @param {object} query */
  async wake(query) {
    if (this.#daemon.hangs || !(await this.#sender.flush())) return undefined;
    return (await this.#daemon.post("/v1/plugin/wake", JSON.stringify(query))).body;
  }

  /** @param {{args: string, owner?: boolean}} command */
  async chat(command) {
    await this.#sender.flush();
    return (await this.#daemon.post("/v1/plugin/chat", JSON.stringify(command), { operator: command.owner === true })).body;
  }

  async stop() {
    this.#stopped = true;
    this.#ping?.abort();
    this.memory.save();
    this.#spool.closeGap();
    await within(DRAIN_MS, this.#sender.flush());
  }
}
