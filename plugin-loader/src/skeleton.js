// Capture mode's view of a hook: its shape without its values.

/** @import { Payload } from "./types.js" */

const MAX_DEPTH = 16;
const MAX_ITEMS = 32;
const MAX_VALUES = 2000;
const MAX_NAME = 256;

/** The only places that keep their value. */
const KEPT = { event: ["toolCallId"], context: ["sessionKey", "runId", "agentId"] };

/**
 * Never throws, and does bounded work.
 * @param {string} hook
 * @param {Payload} payload
 */
export function captureRow(hook, payload) {
  const skeleton = { event: outline(payload, "event"), context: outline(payload, "context") };
  return { event: "capture", hook, skeleton };
}

/**
 * @param {Payload} payload
 * @param {"event" | "context"} side
 */
function outline(payload, side) {
  let room = MAX_VALUES;

  /** @type {(holder: any, key: string | number, depth: number) => unknown} */
  const describe = (holder, key, depth) => {
    try {
      const value = holder[key];
      room--;
      if (typeof value === "string") {
        const kept = depth === 1 && KEPT[side].includes(String(key)) && value.length <= MAX_NAME * 4;
        return kept ? value.toWellFormed() : { type: "string", length: value.length };
      }
      if (typeof value !== "object" || value === null) return { type: value === null ? "null" : typeof value };
      if (Array.isArray(value)) {
        const length = depth < MAX_DEPTH && room > 0 ? Math.min(value.length, MAX_ITEMS) : 0;
        return { type: "array", length: value.length, items: Array.from({ length }, (_, i) => describe(value, i, depth + 1)) };
      }
      const keys = depth < MAX_DEPTH && room > 0 && !ArrayBuffer.isView(value) ? Object.keys(value) : undefined;
      if (!keys || keys.length > room) return { type: "object" };
      return Object.fromEntries(keys.map((name) => [name.slice(0, MAX_NAME).toWellFormed(), describe(value, name, depth + 1)]));
    } catch {
      return { type: "unreadable" };
    }
  };
  return describe(payload, side, 0);
}
