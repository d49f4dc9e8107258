// Copies the fields that the guest's manifest names out of a hook. host/fields.go is its twin, and
// guest/hooks/manifest.go says what each shape means.

/** @import { Field, Payload } from "./types.js" */

const MAX_LOOKBACK = 1000;
const MAX_TALK = 32;
const MAX_TALK_ANSWERS = 4;
const MAX_TALK_TEXT = 65536;
const VALUE_COST = 16;
const MAX_OUTLINED = 100;
const MAX_OUTLINED_LIST = 20;

/** @type {Record<Field["as"], (value: any, max: number) => unknown>} */
const SHAPES = {
  text,
  content: (value, max) => text(Array.isArray(value) ? joinBlocks(value, max) : value, max),
  number: (value) => (Number.isFinite(value) ? value : undefined),
  bool: (value) => (typeof value === "boolean" ? value : undefined),
  truthy: (value) => (value ? true : undefined),
  object: (value) => (typeof value === "object" && !Array.isArray(value) ? true : undefined),
  texts,
  outline: (value, max) => outline(value, max, { values: MAX_OUTLINED }),
};

/**
 * @param {Field[]} fields
 * @returns {(payload: Payload, envelope: Record<string, unknown>) => boolean} a function that never throws, and says
 * whether a value was urgent
 */
export function compileFields(fields) {
  const sources = fields.flatMap(({ name, from, as, max = 0 }) => from.map((path) => ({ name, steps: path.split("."), as, max })));
  const alarms = fields.flatMap(({ name, urgent }) => (urgent ? [{ name, pattern: new RegExp(urgent) }] : []));
  return (payload, envelope) => {
    for (const { name, steps, as, max } of sources) {
      if (envelope[name] !== undefined) continue;
      try {
        const found = follow(payload, steps);
        const value = found === undefined || found === null ? undefined : SHAPES[as](found, max);
        if (value !== undefined) envelope[name] = value;
      } catch {
        // A gate must know that it did not see everything.
        if (as === "texts") envelope[name] = { incomplete: true };
      }
    }
    return alarms.some(({ name, pattern }) => textsOf(envelope[name]).some((value) => pattern.test(value)));
  };
}

/**
 * @param {any} copied the value of a field of any shape, if it has one
 * @returns {string[]}
 */
function textsOf(copied) {
  return typeof copied === "string" ? [copied] : (copied?.texts ?? []);
}

/**
 * @param {any} value
 * @param {string[]} steps
 */
function follow(value, steps) {
  for (const step of steps) {
    if (typeof value !== "object" || value === null) return undefined;
    if (step === "@assistant") value = lastAssistant(value);
    else if (step === "@talk") value = talk(value);
    else value = value[step];
  }
  return value;
}

/** @param {any[]} messages */
function lastAssistant(messages) {
  for (let i = messages.length - 1; i >= Math.max(messages.length - MAX_LOOKBACK, 0); i--) {
    const role = messages[i]?.role;
    if (role === "assistant") return messages[i];
    if (role === "user") break;
  }
  return undefined;
}

/** @param {any[]} messages */
function talk(messages) {
  const found = [];
  let answers = 0;
  for (let i = messages.length - 1; i >= Math.max(messages.length - MAX_LOOKBACK, 0) && found.length < MAX_TALK; i--) {
    const message = messages[i];
    if (message?.stopReason === "toolUse") {
      const said = SHAPES.content(message.content, MAX_TALK_TEXT);
      if (said) found.push(said);
    } else if (message?.role === "assistant" && ++answers > MAX_TALK_ANSWERS) {
      break;
    }
  }
  return found.length > 0 ? found : undefined;
}

/**
 * @param {unknown} value
 * @param {number} max
 */
function text(value, max) {
  return typeof value === "string" && value !== "" ? value.slice(0, max).toWellFormed() : undefined;
}

/**
 * Joins the text blocks of a message or a result, and stops soon after max.
 * @param {any[]} blocks
 * @param {number} max
 */
export function joinBlocks(blocks, max) {
  const parts = [];
  let size = 0;
  for (let i = 0; i < Math.min(blocks.length, MAX_LOOKBACK) && size <= max + 1; i++) {
    const block = blocks[i];
    if (block?.type !== "text" || typeof block.text !== "string") continue;
    parts.push(block.text.slice(0, max + 1));
    size += block.text.length + 1;
  }
  return parts.join("\n");
}

/**
 * @param {unknown} root
 * @param {number} room
 */
function texts(root, room) {
  const found = [];
  const queue = [root];
  for (const value of queue) {
    if (typeof value === "object" && value !== null) {
      if (ArrayBuffer.isView(value)) return { incomplete: true };
      const keys = Array.isArray(value) ? undefined : Object.keys(value);
      room -= (keys ?? /** @type {unknown[]} */ (value)).length * VALUE_COST;
      if (room < 0) return { incomplete: true };
      for (const child of keys?.sort().map((key) => Reflect.get(value, key)) ?? /** @type {unknown[]} */ (value)) queue.push(child);
    } else if (["string", "number", "bigint", "boolean"].includes(typeof value)) {
      const scalar = String(value);
      room -= scalar.length;
      if (room < 0) return { incomplete: true };
      found.push(scalar.toWellFormed());
    }
  }
  return { texts: found };
}

/**
 * @param {any} value
 * @param {number} max
 * @param {{values: number}} room how many more may be copied
 * @returns {unknown}
 */
function outline(value, max, room) {
  room.values--;
  if (typeof value === "string") return value.length > max ? `${text(value, max)}[…]` : value.toWellFormed();
  if (typeof value === "boolean" || Number.isFinite(value)) return value;
  if (typeof value !== "object" || value === null || ArrayBuffer.isView(value)) return null;
  if (Array.isArray(value)) {
    const items = [];
    while (items.length < Math.min(value.length, MAX_OUTLINED_LIST) && room.values > 0) items.push(outline(value[items.length], max, room));
    return items.length < value.length ? [...items, "[…]"] : items;
  }
  const members = [];
  for (const key of Object.keys(value).sort()) {
    if (room.values <= 0) break;
    members.push([text(key, max) ?? "", outline(value[key], max, room)]);
  }
  return Object.fromEntries(members);
}
