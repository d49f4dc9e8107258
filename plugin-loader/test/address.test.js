import assert from "node:assert/strict";
import { test } from "node:test";
import { spellings } from "../src/address.js";

const SIGNAL_GROUP = `${"q1Zx+Lm/".repeat(5)}AbC=`;

test("an address from an incoming message is used as it is", () => {
  for (const [channel, to, direct] of [
    ["discord", "user:81", true], ["discord", "channel:500"],
    ["slack", "user:U01", true], ["slack", "channel:C02"], ["slack", "team:T1:user:U03", true],
    ["imessage", "chat_id:7", true], ["imessage", "chat_id:42"], ["imessage", "auto:+15550100", true],
    ["signal", "+15550101", true], ["signal", `group:${SIGNAL_GROUP}`],
    ["matrix", "room:!All:example.org"], ["whatsapp", "+15550102", true], ["whatsapp", "1203630@g.us"],
    ["telegram", "telegram:-1002:topic:7"],
  ]) {
    assert.deepEqual(spellings(channel, to, direct), [to]);
  }
});

test("a bare id, and the chat of a command, are spelled as the channel wants them", () => {
  for (const [channel, to, direct, ...want] of [
    ["discord", "1190", true, "user:1190", "channel:1190"],
    ["discord", "81", false, "channel:81", "user:81"],
    ["discord", "discord:81", true, "user:81", "channel:81"],
    ["discord", "discord:channel:500", false, "channel:500"],
    ["discord", "discord:group:600", false, "channel:600"],
    ["slack", "D09", true, "channel:D09"],
    ["slack", "U01", false, "user:U01"],
    ["slack", "slack:group:G04", false, "channel:G04"],
    ["slack", "slack:channel:team:T1:channel:C02", false, "team:T1:channel:C02"],
    ["imessage", "42", false, "chat_id:42"],
    ["imessage", "imessage:group:42", false, "chat_id:42"],
    ["imessage", "15550100", true, "15550100"],
    ["signal", SIGNAL_GROUP, false, `group:${SIGNAL_GROUP}`],
  ]) {
    assert.deepEqual(spellings(channel, to, direct), want, `${channel} ${to}`);
  }
});
