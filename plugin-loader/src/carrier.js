// Carries one hook to the guest, and does what the guest's answer says.
import { canonical, excerpts } from "./excerpt.js";
import { within } from "./within.js";

/** @import { Guest } from "./guest.js" */
/** @import { Queue } from "./queue.js" */
/** @import { Thread } from "./thread.js" */
/** @import { Announcement, Answer, HookResult, Payload } from "./types.js" */

/** Above any call that the daemon accepts, whose texts are at most 16 KiB each. */
const MAX_ANNOUNCED = 128 * 1024;

/**
 * @typedef {object} Parts
 * @property {Guest} guest
 * @property {Queue} queue
 * @property {Thread} thread
 * @property {(hook: string, missing: string) => void} skip
 * @property {(hook: string, payload: Payload) => Promise<unknown>} hook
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
  record(parts, hook, payload, answer);
  if (answer.query) {
    const context = await within(deadline - performance.now(), thread.ask("context", answer.query));
    answer = await guest.call(hook, payload, { asked: true, context });
    record(parts, hook, payload, answer);
  }
  const announcement = answer.announce && withArguments(answer.announce, payload.event);
  if (announcement) await within(deadline - performance.now(), thread.ask("announce", announcement));
  if (answer.strip) return withoutLine(payload.event, answer.strip);
  if (answer.result?.requireApproval) {
    const onResolution = (/** @type {string} */ decision) => parts.hook("approval", decided(payload, decision));
    return { requireApproval: { ...answer.result.requireApproval, onResolution } };
  }
  return answer.result;
}

/**
 * @param {Parts} parts
 * @param {string} hook
 * @param {Payload} payload
 * @param {Answer} answer
 */
function record({ queue, skip }, hook, payload, { events, essential, result, remember, skipped }) {
  if (skipped) skip(hook, skipped);
  if (!events) return;
  const items = events.map((event, i) => ({ event, essential: essential?.includes(i), texts: excerpts(event.kind, payload.event, result) }));
  queue.push(items, remember);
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
 * @param {any} event
 * @param {string} beginning
 * @returns {HookResult | undefined}
 */
function withoutLine(event, beginning) {
  try {
    const { text } = event.payload;
    const start = text.lastIndexOf(`\n\n${beginning}`);
    if (start < 0) return undefined;
    const end = text.indexOf("\n", start + 2);
    return { payload: { ...event.payload, text: text.slice(0, start) + (end < 0 ? "" : text.slice(end)) } };
  } catch {
    return undefined; // A payload without text has no note.
  }
}
