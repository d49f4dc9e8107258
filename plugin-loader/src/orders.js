// The long poll: pings go up, wake-ups and chat alerts come down. It runs on the gateway's thread, so a
// gateway that is frozen stops pinging.
import { setTimeout as sleep } from "node:timers/promises";
import { ownerChat } from "./owner.js";
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { Guest } from "./guest.js" */
/** @import { Thread } from "./thread.js" */
/** @import { Gateway, GatewayConfig, Orders, Warn } from "./types.js" */

const RECONNECT_MS = 500;
/** A ping waits this long for an alert to be sent, so that it can confirm it. */
const SEND_MS = 5000;
const RESEND_MS = 15_000;

export class Poll {
  /** This boot's hooks that came without their correlation id. */
  skipped = 0;

  /** @type {string | undefined} */
  #delivered;
  #nextSend = 0;
  #thread;
  #guest;
  #warn;

  /**
   * @param {Thread} thread
   * @param {Guest} guest
   * @param {Warn} warn
   */
  constructor(thread, guest, warn) {
    this.#thread = thread;
    this.#guest = guest;
    this.#warn = warn;
  }

  /**
   * Pings until the signal says stop. It never rejects.
   * @param {Gateway} gateway
   * @param {AbortSignal} signal
   */
  async run(gateway, signal) {
    while (!signal.aborted) {
      const handled = await this.#ping(gateway).catch((error) => this.#warn("ping", `cannot ping the daemon: ${reason(error)}`));
      if (!handled) await sleep(RECONNECT_MS, undefined, { ref: false });
    }
  }

  /**
   * @param {Gateway} gateway
   * @returns {Promise<boolean>} whether to ping again at once
   */
  async #ping(gateway) {
    const config = gateway.config();
    const facts = { agents: agentIds(config), ownerChat: Boolean(ownerChat(config)), skipped: this.skipped, delivered: this.#delivered };
    /** @type {Orders | undefined} */
    const orders = await this.#thread.ask("poll", facts);
    if (!orders) return false;
    for (const wake of orders.wakes ?? []) {
      this.#wake(gateway, wake).catch((error) => this.#warn("wake", `a wake-up did not start: ${reason(error)}`));
    }
    if (orders.alert && orders.alert.id !== this.#delivered) await within(SEND_MS, this.#alert(gateway, orders.alert));
    return !orders.alert || orders.alert.id === this.#delivered;
  }

  /**
   * @param {Gateway} gateway
   * @param {{message: string}} wake
   */
  async #wake(gateway, wake) {
    const { run } = await this.#guest.call("wake", { event: wake, context: undefined });
    // On any other lane a reply is required: NO_REPLY is tried again, and then reaches the chat as an error.
    const turn = { sessionKey: run?.sessionKey, message: wake.message, lane: "subagent" };
    // The gateway refuses to deliver from a session that has no address. The work is owed all the same.
    await gateway
      .run({ ...turn, idempotencyKey: run?.idempotencyKey, deliver: true })
      .catch(() => gateway.run({ ...turn, idempotencyKey: run?.unsentKey, deliver: false }));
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
