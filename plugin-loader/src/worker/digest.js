import { createHmac } from "node:crypto";

/** @import { Digest, Excerpt } from "../types.js" */

/**
 * The first 128 bits of HMAC-SHA-256 over a text's UTF-8. Without the key, a short text cannot be guessed
 * from its digest. ledgerd/internal/gateway/mac checks a text against it.
 * @param {string} key
 * @param {Excerpt} excerpt
 * @returns {Digest}
 */
export function digest(key, { text, partial }) {
  const bytes = Buffer.from(text);
  const mac = createHmac("sha256", key).update(bytes).digest("hex").slice(0, 32);
  return partial ? { mac, size: bytes.length, partial } : { mac, size: bytes.length };
}
