// The long poll: pings go up; wake-ups and messages for chats come down. It runs on the gateway's thread, so a
// gateway that is frozen stops pinging.
import { setTimeout as sleep } from "node:timers/promises";
import { hasButtons } from "./buttons.js";
import { resolve } from "./outbox.js";
import { ownerChat } from "./owner.js";
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { Guest } from "./guest.js" */
/** @import { Lists } from "./lists.js" */
/** @import { Outbox } from "./outbox.js" */
/** @import { Thread } from "./thread.js" */
/** @import { Gateway, GatewayConfig, LedgerEvent, Orders, Payload, Wake, Warn } from "./types.js" */

/** guest/wire.AllCapabilities. */
const CAPABILITIES = ["pings", "boots", "wakes", "chats", "main"];

const RECONNECT_MS = 500;
/** The next ping waits this long for messages to be sent, since the daemon gives out no alert while one is under way. */
const SEND_MS = 5000;

/** A wake-up looks this often whether its session is free, and after the longer time joins OpenClaw's own queue. */
const BUSY_MS = 250;
const MAX_BUSY_MS = 10 * 60_000;
/** One that the gateway refused is held this long, so that the daemon does not give it out again at once. */
const REFUSED_MS = 10_000;

export class Poll {
  /** This boot's hooks that came without their correlation id. */
  skipped = 0;
  /** @type {string[]} the agents whose budget is spent, for as long as the daemon answers */
  held = [];

  /** @type {Gateway | undefined} the latest to have run the service; what is under way outlives a reload */
  #gateway;
  /** @type {Set<string>} the wake-ups that have not started */
  #holding = new Set();
  #thread;
  #guest;
  #lists;
  #outbox;
  #hook;
  #warn;

  /**
   * @param {Thread} thread
   * @param {Guest} guest
   * @param {Lists} lists
   * @param {Outbox} outbox
   * @param {(hook: string, payload: Payload) => Promise<unknown>} hook
   * @param {Warn} warn
   */
  constructor(thread, guest, lists, outbox, hook, warn) {
    this.#outbox = outbox;
    this.#lists = lists;
    this.#thread = thread;
    this.#guest = guest;
    this.#hook = hook;
    this.#warn = warn;
  }

  /**
   * Pings until the signal says stop. It never rejects.
   * @param {Gateway} gateway
   * @param {AbortSignal} signal
   */
  async run(gateway, signal) {
    this.#gateway = gateway;
    while (!signal.aborted) {
      const handled = await this.#ping(gateway).catch((error) => this.#warn("ping", `cannot ping the daemon: ${reason(error)}`));
      if (!handled) await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  /** @param {LedgerEvent[]} events on their way to the daemon, ahead of any later ping */
  saw(events) {
    for (const { wake } of events) if (wake) this.#holding.delete(wake);
  }

  /**
   * @param {Gateway} gateway
   * @returns {Promise<boolean>} whether to ping again at once
   */
  async #ping(gateway) {
    const config = gateway.config();
    const ownerChannel = ownerChat(config)?.channel;
    /** @type {Orders | undefined} */
    const orders = await this.#thread.ask("poll", {
      capabilities: CAPABILITIES,
      agents: agentIds(config),
      ownerChat: Boolean(ownerChannel),
      ownerChannel,
      ownerButtons: hasButtons(config, ownerChannel),
      loadedByRequest: await gateway.loadedByRequest,
      skipped: this.skipped,
      deliveries: this.#outbox.deliveries,
      holding: [...this.#holding, ...this.#outbox.holding],
      watching: this.#lists.watching,
      held: this.held,
    });
    this.held = orders?.held ?? [];
    if (this.held.length > 0) this.#hook("holds", { event: { agents: this.held }, context: undefined });
    this.#lists.follow(orders?.watch ?? {});
    if (!orders) return false;
    for (const wake of orders.wakes ?? []) {
      this.#holding.add(wake.id);
      this.#wake(gateway, wake).catch((error) => {
        this.#warn("wake", `a wake-up did not start: ${reason(error)}`);
        setTimeout(() => this.#holding.delete(wake.id), REFUSED_MS).unref();
      });
    }
    if (orders.messages) await within(SEND_MS, Promise.all(orders.messages.map((message) => this.#outbox.send(message))));
    return true;
  }

  /**
   * Runs a wake-up once its session is free, unless its work has moved on by then.
   * @param {Gateway} gateway
   * @param {Wake} wake
   */
  async #wake(gateway, wake) {
    const audience = wake.audience && resolve(gateway, wake.audience);
    const patience = performance.now() + MAX_BUSY_MS;
    const offer = () => this.#guest.call("wake", { event: { ...wake, audience, urgent: performance.now() > patience }, context: undefined });
    let { run } = await offer();
    while (!run) {
      await sleep(BUSY_MS, undefined, { ref: false });
      ({ run } = await offer());
    }
    const standing = await this.#thread.ask("wake", { agent: wake.agent, wake: wake.id });
    if (standing?.dropped) {
      this.#holding.delete(wake.id);
      await this.#guest.call("wake", { event: { ...wake, dropped: true }, context: undefined });
      return;
    }
    // On any other lane a reply is required, and NO_REPLY is tried again.
    const { sessionKey, idempotencyKey, recalled } = run;
    const message = recalled ? `${wake.message}\n${recalled}` : wake.message;
    await (this.#gateway ?? gateway).run({ sessionKey, idempotencyKey, message, lane: "subagent", deliver: false });
  }
}

/** @param {GatewayConfig} config */
function agentIds({ agents }) {
  const ids = [...Object.keys(agents?.entries ?? {}), ...(agents?.list ?? []).map(({ id }) => id)];
  return ids.length > 0 ? [...new Set(ids.map((id) => id.trim().toLowerCase()))] : ["main"];
}
