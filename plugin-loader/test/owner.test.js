import assert from "node:assert/strict";
import { test } from "node:test";
import { ownerChat } from "../src/owner.js";

const channels = { telegram: {}, discord: {}, whatsapp: {}, slack: { enabled: false } };
const chatOf = (...ownerAllowFrom) => ownerChat({ channels, commands: { ownerAllowFrom } });

test("alerts go to the first entry that is surely one person on a channel in use", () => {
  const never = ["*", 42, "telegram:*", "telegram:-100123", "discord:channel:5", "whatsapp:1@g.us", "slack:U1", "signal:+1"];
  assert.equal(chatOf(...never), undefined);
  assert.deepEqual(chatOf(...never, " Telegram:42 ", "discord:5"), { channel: "telegram", to: "42" });
  assert.deepEqual(chatOf("discord:5"), { channel: "discord", to: "user:5" });
});
