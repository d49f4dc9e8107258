// Sends words to a chat: a wake-up's answer, or a notice of Kept's own. It tries again itself, so that the daemon
// is told truly whether they arrived.
import { setTimeout as sleep } from "node:timers/promises";
import { spellings } from "./address.js";
import { ownerChat } from "./owner.js";
import { reason } from "./warn.js";

/** @import { Audience, Gateway, Warn } from "./types.js" */

/** The pauses before each further try. */
const RETRY_MS = [2000, 5000, 10_000, 15_000, 30_000];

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
 * Never rejects.
 * @param {Gateway} gateway
 * @param {{agent: string, audience: Audience, text: string}} message
 * @param {Warn} warn
 * @returns {Promise<boolean>} whether it arrived
 */
export async function deliver(gateway, { agent, audience, text }, warn) {
  const { channel, to, account, thread, direct } = resolve(gateway, audience);
  if (!channel || !to) return false;
  const addresses = spellings(channel, to, direct);
  for (let tries = 0; ; tries++) {
    try {
      if (channel === "webchat") await gateway.append(agent, to, text);
      else await gateway.send({ channel, to: addresses[tries % addresses.length], accountId: account, threadId: thread }, text, agent);
      return true;
    } catch (error) {
      if (tries === RETRY_MS.length || !Object(error).unsent) {
        warn("delivery", `a message did not reach its chat on ${channel}: ${reason(error)}`);
        return false;
      }
      await sleep(RETRY_MS[tries], undefined, { ref: false });
    }
  }
}
