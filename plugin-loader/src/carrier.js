// Carries one hook to the guest, and does what the guest's answer says.
import { setTimeout as sleep } from "node:timers/promises";
import { canonical, excerpts } from "./excerpt.js";
import { within } from "./within.js";

/** @import { Guest } from "./guest.js" */
/** @import { Lists } from "./lists.js" */
/** @import { Poll } from "./orders.js" */
/** @import { Outbox } from "./outbox.js" */
/** @import { Queue } from "./queue.js" */
/** @import { Thread } from "./thread.js" */
/** @import { Announcement, Answer, HookResult, Payload, Read } from "./types.js" */

/** Above any call that the daemon accepts, whose texts are at most 16 KiB each. */
const MAX_ANNOUNCED = 128 * 1024;
/** How often a hook that the guest holds back is offered again. The guest bounds the wait. */
const BUSY_MS = 50;

/** @type {Record<string, string | undefined>} the hooks that can wait, each with the kind of event that has its digests */
const CAN_WAIT = {
  before_tool_call: "tool.requested",
  after_tool_call: "tool.completed",
  tool_result: "",
  llm_output: "",
  agent_end: "",
  lifecycle: "",
  plan: "",
  message_received: "",
};

/** @typedef {(kind: string) => ReturnType<typeof excerpts>} Texts gives those whose digests an event carries */

/**
 * @typedef {object} Parts
 * @property {Guest} guest
 * @property {Queue} queue
 * @property {Thread} thread
 * @property {(hook: string, missing: string) => void} skip
 * @property {(hook: string, payload: Payload) => Promise<unknown>} hook
 * @property {Poll} poll
 * @property {Outbox} outbox
 * @property {Lists} lists
 * @property {(read: Read) => void} read
 */

/**
 * Rejects only if the guest fails.
 * @param {Parts} parts
 * @param {string} hook
 * @param {Payload} payload
 * @param {number} deadline when to stop waiting for the daemon, by performance.now()
 * @returns {Promise<HookResult | undefined>}
 */
export async function carry(parts, hook, payload, deadline) {
  const { guest, thread } = parts;
  let answer = await guest.call(hook, payload);
  while (answer.busy) {
    await sleep(BUSY_MS);
    answer = await guest.call(hook, payload);
  }
  /** @type {Texts} */
  const texts = (kind) => excerpts(kind, payload.event, answer.result);
  record(parts, hook, answer, texts);
  if (answer.query) {
    const context = await within(deadline - performance.now(), thread.ask("context", answer.query));
    answer = await guest.call(hook, payload, { asked: true, context });
    record(parts, hook, answer, texts);
  }
  const announcement = answer.announce && withArguments(answer.announce, payload.event);
  if (announcement) await within(deadline - performance.now(), thread.ask("announce", announcement));
  followUp(parts, answer);
  if (answer.send) parts.outbox.send({ ...answer.send, text: answer.send.text || unreadReply(payload.event) });
  if (answer.result?.requireApproval) {
    const onResolution = (/** @type {string} */ decision) => parts.hook("approval", decided(payload, decision));
    return { requireApproval: { ...answer.result.requireApproval, onResolution } };
  }
  return answer.result;
}

/**
 * Carries a hook that has no answer for the gateway, a moment later. Whatever is needed of it is copied now.
 * @param {Parts} parts
 * @param {string} hook
 * @param {Payload} payload
 * @param {(error: unknown) => void} fail
 * @returns {boolean} false if it cannot wait, and must be carried now
 */
export function carryLater(parts, hook, payload, fail) {
  const own = CAN_WAIT[hook];
  if (own === undefined) return false;
  const copied = excerpts(own, payload.event);
  const take = (/** @type {Answer} */ answer) => {
    record(parts, hook, answer, (kind) => (kind === own ? copied : undefined));
    followUp(parts, answer);
  };
  return parts.guest.putOff(hook, payload, take, fail);
}

/**
 * @param {Parts} parts
 * @param {Answer} answer
 */
function followUp(parts, answer) {
  if (answer.read) parts.read(answer.read);
  if (answer.await) setTimeout(parts.hook, answer.await.ms, answer.await.hook, { event: answer.await, context: undefined }).unref();
  if (answer.look) parts.lists.look(answer.look);
}

/**
 * @param {Parts} parts
 * @param {string} hook
 * @param {Answer} answer
 * @param {Texts} texts
 */
function record({ queue, skip, poll }, hook, { events, essential, remember, skipped }, texts) {
  if (skipped) skip(hook, skipped);
  if (!events) return;
  const items = events.map((event, i) => ({ event, essential: essential?.includes(i), texts: texts(event.kind) }));
  queue.push(items, remember);
  poll.saw(events);
}

/**
 * @param {Announcement} announcement
 * @param {any} event
 */
function withArguments(announcement, event) {
  try {
    const { text, partial } = canonical(event.params ?? {}, MAX_ANNOUNCED);
    return partial ? undefined : { ...announcement, args: JSON.parse(text) };
  } catch {
    return undefined; // The daemon takes an unannounced call at its word.
  }
}

/**
 * The hook that asked for approval, as it would look with the decision in it.
 * @param {Payload} payload
 * @param {string} decision
 * @returns {Payload}
 */
function decided({ event, context }, decision) {
  return { event: Object.create(Object(event), { decision: { value: decision } }), context };
}

/**
 * The reply of a wake-up, for a guest that may not read it.
 * @param {any} event
 * @returns {string}
 */
function unreadReply(event) {
  return String(event.data.terminalReply.text);
}
