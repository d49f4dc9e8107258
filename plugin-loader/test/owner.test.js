import assert from "node:assert/strict";
import { test } from "node:test";
import { isOwner, ownerChat } from "../src/owner.js";

const channels = { telegram: {}, discord: {}, whatsapp: {}, slack: { enabled: false } };
const chatOf = (...ownerAllowFrom) => ownerChat({ channels, commands: { ownerAllowFrom } });

test("alerts go to the first entry that is surely one person on a channel in use", () => {
  const never = ["*", 42, "telegram:*", "telegram:-100123", "discord:channel:5", "whatsapp:1@g.us", "slack:U1", "signal:+1"];
  assert.equal(chatOf(...never), undefined);
  assert.deepEqual(chatOf(...never, " Telegram:42 ", "discord:5"), { channel: "telegram", to: "42" });
  assert.deepEqual(chatOf("discord:5"), { channel: "discord", to: "user:5" });
});

test("the owner is an admin of the gateway, or named on the sender's own channel", () => {
  const config = { commands: { ownerAllowFrom: ["*", "telegram:42"] } };
  assert.equal(isOwner({ config, channel: "telegram", senderId: "42" }), true);
  assert.equal(isOwner({ config, channel: "discord", senderId: "42" }), false);
  assert.equal(isOwner({ config, channel: "irc", senderId: "telegram:42" }), false);
  assert.equal(isOwner({ config, channel: "irc", senderId: "*" }), false);
  assert.equal(isOwner({ config, channel: "telegram", senderId: "42", gatewayClientScopes: ["operator.write"] }), false);
  assert.equal(isOwner({ config, channel: "webchat", gatewayClientScopes: ["operator.admin"] }), true);
});
