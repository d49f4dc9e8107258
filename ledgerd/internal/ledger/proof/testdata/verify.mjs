// Verifies a receipt by the steps of docs/reference/format.md, with nothing of Kept's. Usage: verify.mjs FILE KEY
import assert from "node:assert/strict";
import { createHash, createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";

const [file, key] = process.argv.slice(2);
const receipt = JSON.parse(readFileSync(file, "utf8"));
const sha256 = (...parts) => parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest();
const base64 = (text) => Buffer.from(text, "base64");

const [, name, keyId, keyBytes] = key.match(/^([^+]+)\+([0-9a-f]{8})\+(.+)$/);
const [, body, signer, signed] = receipt.checkpoint.match(/^(.*\n)\n— (\S+) (\S+)\n$/s);
const publicKey = createPublicKey({ format: "jwk", key: { kty: "OKP", crv: "Ed25519", x: base64(keyBytes).subarray(1).toString("base64url") } });
assert.deepEqual([signer, base64(signed).subarray(0, 4).toString("hex")], [name, keyId]);
assert(verify(null, Buffer.from(body), publicKey, base64(signed).subarray(4)));
const [origin, size, root, seal, toolSeal] = body.split("\n");
assert.equal(origin, name);

/** The root of `count` leaves, of which number `index` is `leaf`. The path's last hash is the highest. */
function rootOf(leaf, index, count, path) {
  if (count === 1) return path.length === 0 ? leaf : assert.fail("the proof is too long");
  const left = 2 ** ((count - 1).toString(2).length - 1);
  const [lower, sibling] = [path.slice(0, -1), base64(path.at(-1))];
  const halves = index < left ? [rootOf(leaf, index, left, lower), sibling] : [sibling, rootOf(leaf, index - left, count - left, lower)];
  return sha256(Buffer.of(1), ...halves);
}

function checkProof(entry, proof) {
  const bytes = JSON.stringify(entry).replaceAll("\u2028", "\\u2028").replaceAll("\u2029", "\\u2029");
  assert.deepEqual(rootOf(sha256(Buffer.of(0), bytes), entry.seq - 1, Number(size), proof), base64(root));
}

let last = 0;
for (const { entry, text, proof } of receipt.entries) {
  checkProof(entry, proof);
  assert.deepEqual([entry.commitment, entry.prev ?? 0], [receipt.commitment, last]);
  if (text) assert.deepEqual([text.salt.length, sha256(text.salt, text.words).toString("hex")], [32, entry.text]);
  last = entry.seq;
}
assert.equal(seal, `receipt ${receipt.commitment} ${last}`);
const tools = receipt.tools ?? [];
for (const { entry, proof } of tools) checkProof(entry, proof);
assert.equal(toolSeal, tools.length > 0 ? `tools ${sha256(...tools.map(({ entry }) => `${entry.seq}\n`)).toString("hex")}` : "");
console.log(`verified ${receipt.entries.length} entries of ${receipt.commitment}`);
