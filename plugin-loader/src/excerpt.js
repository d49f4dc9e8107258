// Takes from a hook the texts whose digests its events carry. The work is bounded whatever the hook holds,
// and nothing here throws. ledgerd/internal/gateway/mac writes the same JSON.
import { joinBlocks } from "./fields.js";

/** @import { Excerpt, HookResult } from "./types.js" */

/** How much of a text a digest covers, in UTF-16 units. */
export const MAX_DIGESTED = 64 * 1024;
const MAX_DEPTH = 64;

/**
 * @param {string} kind the kind of event
 * @param {any} event the hook's event
 * @param {HookResult} [result] the hook's answer
 * @returns {Record<string, Excerpt> | undefined}
 */
export function excerpts(kind, event, result) {
  try {
    if (kind === "tool.requested") return event.params === undefined ? undefined : { arguments: canonical(event.params, MAX_DIGESTED) };
    if (kind === "tool.completed") return event.result === undefined ? undefined : { result: output(event.result) };
    if (kind === "turn.started" && typeof event.prompt === "string") {
      const prompt = head(event.prompt, MAX_DIGESTED);
      return result?.prependContext ? { prompt, injected: head(result.prependContext, MAX_DIGESTED) } : { prompt };
    }
  } catch {
    // An event without its digest is still worth having.
  }
  return undefined;
}

/** @param {any} result */
function output(result) {
  if (typeof result === "string") return head(result, MAX_DIGESTED);
  if (Array.isArray(result?.content)) return head(joinBlocks(result.content, MAX_DIGESTED), MAX_DIGESTED);
  return canonical(result, MAX_DIGESTED);
}

/**
 * @param {string} text
 * @param {number} max
 * @returns {Excerpt}
 */
function head(text, max) {
  if (text.length <= max) return { text, partial: false };
  const splitsPair = /** @type {number} */ (text.codePointAt(max - 1)) > 0xffff;
  return { text: text.slice(0, splitsPair ? max - 1 : max), partial: true };
}

/**
 * Writes a value as JSON with sorted keys and no spaces. What is too long, too deep or unreadable ends
 * the text, so that it is always a beginning of the whole.
 * @param {unknown} root
 * @param {number} max
 * @returns {Excerpt}
 */
export function canonical(root, max) {
  let text = "";
  const quote = (/** @type {string} */ string) => JSON.stringify(string.slice(0, max).toWellFormed());

  /** @type {(value: any, depth: number) => boolean} whether all of the value was written */
  const write = (value, depth) => {
    if (text.length > max || depth > MAX_DEPTH) return false;
    if (typeof value !== "object" || value === null) {
      text += typeof value === "string" ? quote(value) : typeof value === "bigint" ? value : (JSON.stringify(value) ?? "null");
      return true;
    }
    let separator = "";
    if (Array.isArray(value)) {
      text += "[";
      for (const item of value) {
        text += separator;
        if (!write(item, depth + 1)) return false;
        separator = ",";
      }
      text += "]";
      return true;
    }
    // Listing the keys of a buffer would make a string of each index.
    if (ArrayBuffer.isView(value)) return false;
    text += "{";
    for (const key of Object.keys(value).sort()) {
      const member = value[key];
      if (member === undefined || typeof member === "function") continue;
      text += `${separator}${quote(key)}:`;
      if (!write(member, depth + 1)) return false;
      separator = ",";
    }
    text += "}";
    return true;
  };

  let whole = false;
  try {
    whole = write(root, 0);
  } catch {
    // A getter threw. What was written before it stands.
  }
  const excerpt = head(text, max);
  return { text: excerpt.text, partial: excerpt.partial || !whole };
}
