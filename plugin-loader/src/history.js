// Keeps the tag at the end of a wake-up's answer out of the session's history. Webchat shows that history, and a model
// would copy the tag into replies that OpenClaw sends, where Kept cannot take it off. OpenClaw does not wait for this
// hook's answer, so the guest cannot give it.

/** guest/tracker/tags.go has the same spellings. */
const LAST_TAG = /[`*_]{0,3}\[(?:\[\s*kept\b|\s*kept:)[^[\]\n]{0,200}\]{0,2}[`*_]{0,3}$/i;
const MAX_TAG = 250;

/**
 * Answers before_message_write. It never throws.
 * @param {any} event
 * @returns {{message: object} | undefined}
 */
export function withoutTags(event) {
  try {
    const { role, content } = event.message;
    const last = role === "assistant" ? content.at(-1) : undefined;
    const text = last?.type === "text" ? cutTags(last.text) : undefined;
    if (text === undefined || text === last.text.trimEnd()) return undefined;
    return { message: { ...event.message, content: content.with(-1, { ...last, text: text || "NO_REPLY" }) } };
  } catch {
    return undefined; // What cannot be read has no tag.
  }
}

/** @param {string} text */
function cutTags(text) {
  for (;;) {
    text = text.trimEnd();
    const tag = LAST_TAG.exec(text.slice(-MAX_TAG));
    if (!tag) return text;
    text = text.slice(0, -tag[0].length);
  }
}
