// The long poll: pings go up; wake-ups, notices and chat alerts come down. It runs on the gateway's thread, so a
// gateway that is frozen stops pinging.
import { setTimeout as sleep } from "node:timers/promises";
import { deliver, resolve } from "./courier.js";
import { ownerChat } from "./owner.js";
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { Guest } from "./guest.js" */
/** @import { Lists } from "./lists.js" */
/** @import { Thread } from "./thread.js" */
/** @import { Gateway, GatewayConfig, LedgerEvent, Notice, Orders, Payload, Send, Wake, Warn } from "./types.js" */

const RECONNECT_MS = 500;
/** A ping waits this long for an alert to be sent, so that it can confirm it. */
const SEND_MS = 5000;
const RESEND_MS = 15_000;

/** A wake-up looks this often whether its session is free, and after the longer time joins OpenClaw's own queue. */
const BUSY_MS = 250;
const MAX_BUSY_MS = 10 * 60_000;
/** One that the gateway refused is held this long, so that the daemon does not give it out again at once. */
const REFUSED_MS = 10_000;
/** The gateway's stop waits this long for answers that are being sent. */
const DRAIN_MS = 1500;

export class Poll {
  /** This boot's hooks that came without their correlation id. */
  skipped = 0;
  /** @type {string[]} the agents whose budget is spent, for as long as the daemon answers */
  held = [];

  /** @type {Gateway | undefined} the latest to have run the service; what is under way outlives a reload */
  #gateway;
  /** @type {Set<string>} the wake-ups that have not started, and the notices that are not reported on */
  #holding = new Set();
  /** @type {Set<Promise<unknown>>} */
  #sending = new Set();
  /** @type {string | undefined} */
  #delivered;
  #nextSend = 0;
  #thread;
  #guest;
  #lists;
  #hook;
  #warn;

  /**
   * @param {Thread} thread
   * @param {Guest} guest
   * @param {Lists} lists
   * @param {(hook: string, payload: Payload) => Promise<unknown>} hook
   * @param {Warn} warn
   */
  constructor(thread, guest, lists, hook, warn) {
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

  /** @param {Send} answer */
  sendAnswer(answer) {
    this.#send(answer, [{ sessionKey: answer.sessionKey, runId: answer.runId }]);
  }

  /** Waits a moment for what is being sent, lest it be sent again after a restart. */
  drain() {
    return within(DRAIN_MS, Promise.all(this.#sending));
  }

  /**
   * @param {Gateway} gateway
   * @returns {Promise<boolean>} whether to ping again at once
   */
  async #ping(gateway) {
    const config = gateway.config();
    /** @type {Orders | undefined} */
    const orders = await this.#thread.ask("poll", {
      agents: agentIds(config),
      ownerChat: Boolean(ownerChat(config)),
      loadedByRequest: await gateway.loadedByRequest,
      skipped: this.skipped,
      delivered: this.#delivered,
      holding: [...this.#holding],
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
    for (const notice of orders.notices ?? []) {
      for (const id of notice.ids) this.#holding.add(id);
      this.#send(notice, notice.ids.map((id) => ({ notice: id }))).then(() => notice.ids.forEach((id) => this.#holding.delete(id)));
    }
    if (orders.alert && orders.alert.id !== this.#delivered) await within(SEND_MS, this.#alert(gateway, orders.alert));
    return !orders.alert || orders.alert.id === this.#delivered;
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
    const { sessionKey, idempotencyKey } = run;
    await (this.#gateway ?? gateway).run({ sessionKey, idempotencyKey, message: wake.message, lane: "subagent", deliver: false });
  }

  /**
   * Sends a message, and tells the guest how that went.
   * @param {Send | Notice} message
   * @param {object[]} parts what the guest knows each part of it by
   */
  async #send(message, parts) {
    const arrival = this.#gateway ? deliver(this.#gateway, message, this.#warn) : Promise.resolve(false);
    const reported = arrival.then((success) =>
      Promise.all(parts.map((part) => this.#hook("delivery", { event: { ...part, success }, context: undefined }))),
    );
    this.#sending.add(reported);
    await reported;
    this.#sending.delete(reported);
  }

  /**
   * @param {Gateway} gateway
   * @param {{id: string, text: string}} alert
   */
  async #alert(gateway, { id, text }) {
    const chat = ownerChat(gateway.config());
    if (!chat || performance.now() < this.#nextSend) return;
    this.#nextSend = performance.now() + RESEND_MS;
    try {
      await gateway.send(chat, text);
      this.#delivered = id;
      this.#nextSend = 0;
    } catch (error) {
      this.#warn("alert", `an alert did not reach the owner on ${chat.channel}: ${reason(error)}`);
    }
  }
}

/** @param {GatewayConfig} config */
function agentIds({ agents }) {
  const ids = [...Object.keys(agents?.entries ?? {}), ...(agents?.list ?? []).map(({ id }) => id)];
  return ids.length > 0 ? [...new Set(ids.map((id) => id.trim().toLowerCase()))] : ["main"];
}
