// The one way by which Kept's words reach a chat: a wake-up's answer, the line after OpenClaw's note, a notice, an alert.
import { setTimeout as sleep } from "node:timers/promises";
import { spellings } from "./address.js";
import { ownerChat } from "./owner.js";
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { Audience, ChatMessage, Delivery, Gateway, Payload, Warn } from "./types.js" */

/** The gateway's stop waits this long for messages that are being sent. */
const DRAIN_MS = 1500;
/** guest/wire.MaxDeliveries. */
const MAX_DELIVERIES = 20;
/** A send that has not ended after this long is given up, or one alert would block all later ones. */
const HUNG_MS = 5 * 60_000;
/** The pauses before each further try. */
const RETRY_MS = [2000, 5000, 10_000, 15_000, 30_000];

export class Outbox {
  /** @type {Gateway | undefined} the latest to have run the service, since a message that is under way outlives a reload */
  gateway;
  /** @type {Delivery[]} the latest acknowledgements of the daemon's messages, which each ping repeats */
  deliveries = [];

  /** @type {Map<ChatMessage, Promise<unknown>>} */
  #sending = new Map();
  #hook;
  #warn;

  /**
   * @param {(hook: string, payload: Payload) => Promise<unknown>} hook
   * @param {Warn} warn
   */
  constructor(hook, warn) {
    this.#hook = hook;
    this.#warn = warn;
  }

  /** The ids of the daemon's messages that are not acknowledged yet. */
  get holding() {
    return [...this.#sending.keys()].flatMap(({ ids }) => ids ?? []);
  }

  /**
   * Sends a message and acknowledges it. It never rejects.
   * @param {ChatMessage} message
   */
  async send(message) {
    const arrival = this.gateway ? deliver(this.gateway, message, this.#warn) : Promise.resolve(false);
    const acknowledged = arrival.then((arrived) => this.#acknowledge(message, arrived));
    this.#sending.set(message, acknowledged);
    await acknowledged;
    this.#sending.delete(message);
  }

  /**
   * Says whether OpenClaw's report of a send is about one of these messages, and so about no turn's reply.
   * @param {any} sent the event of message_sent
   */
  isOwn(sent) {
    try {
      return this.#sending.size > 0 && [...this.#sending.keys()].some(({ text }) => text === sent.content);
    } catch {
      return false; // The guest deals with what cannot be read.
    }
  }

  /** Waits a moment for what is being sent, lest it be sent again after a restart. */
  drain() {
    return within(DRAIN_MS, Promise.all(this.#sending.values()));
  }

  /**
   * The guest turns each acknowledgement into an event, which the spool takes to the daemon even after a restart.
   * @param {ChatMessage} message
   * @param {boolean} arrived
   */
  #acknowledge({ ids, sessionKey, runId }, arrived) {
    this.deliveries = [...this.deliveries, ...(ids ?? []).map((id) => ({ id, arrived }))].slice(-MAX_DELIVERIES);
    const parts = ids?.map((id) => ({ notice: id })) ?? [{ sessionKey, runId }];
    return Promise.all(parts.map((part) => this.#hook("delivery", { event: { ...part, success: arrived }, context: undefined })));
  }
}

/**
 * Fills in the address of the owner's chat, which the daemon does not know.
 * @param {Gateway} gateway
 * @param {Audience} audience
 * @returns {Audience}
 */
export function resolve(gateway, audience) {
  return audience.channel ? audience : { ...audience, ...ownerChat(gateway.config()) };
}

/**
 * Tries again only if the channel took none of the message, so that nobody reads it twice. It never rejects.
 * @param {Gateway} gateway
 * @param {ChatMessage} message
 * @param {Warn} warn
 * @returns {Promise<boolean>} whether it arrived
 */
async function deliver(gateway, { agent = "", audience, text, buttons }, warn) {
  const { channel, to, account, thread, direct } = resolve(gateway, audience);
  if (!channel || !to) return false;
  const addresses = spellings(channel, to, direct);
  for (let tries = 0; ; tries++) {
    try {
      const chat = { channel, to: addresses[tries % addresses.length], accountId: account, threadId: thread };
      const sending = channel === "webchat" ? gateway.append(agent, to, text) : gateway.send(chat, text, agent, buttons);
      if (await within(HUNG_MS, sending.then(() => true))) return true;
      throw new Error("the channel did not answer");
    } catch (error) {
      if (tries === RETRY_MS.length || !Object(error).unsent) {
        warn("delivery", `a message did not reach its chat on ${channel}: ${reason(error)}`);
        return false;
      }
      await sleep(RETRY_MS[tries], undefined, { ref: false });
    }
  }
}
