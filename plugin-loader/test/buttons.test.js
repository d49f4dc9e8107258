import assert from "node:assert/strict";
import test from "node:test";
import { answerPress, asCommand, hasButtons } from "../src/buttons.js";

test("buttons are offered only where a press would arrive", () => {
  const telegram = (settings) => hasButtons({ channels: { telegram: settings } }, "telegram");
  assert.deepEqual(["slack", "discord", "whatsapp", undefined].map((channel) => hasButtons({}, channel)), [true, true, false, false]);
  assert.deepEqual([{}, { capabilities: [] }, { capabilities: ["inlineButtons"] }, { capabilities: { inlineButtons: "dm" } }].map(telegram), Array(4).fill(true));
  const off = [{ capabilities: ["vision"] }, { capabilities: { inlineButtons: "group" } }, { accounts: { home: { capabilities: { inlineButtons: "off" } } } }];
  assert.deepEqual(off.map(telegram), Array(3).fill(false));
});

test("a press in a direct chat on Slack is from that person's chat", () => {
  const press = { channel: "slack", senderId: "U1", auth: { isAuthorizedSender: true }, interaction: { payload: "list:0:true:" } };
  assert.equal(asCommand({ ...press, conversationId: "D9" }).from, "user:U1");
  assert.equal(asCommand({ ...press, conversationId: "C9" }).from, "C9");
  assert.equal(asCommand({ ...press, conversationId: "C9" }).press, "list:0:true:");
});

test("a refusal on Telegram goes to whoever pressed, and not to the message's chat", async () => {
  const seen = [];
  const respond = { reply: async () => seen.push("reply"), editMessage: async () => seen.push("edit") };
  const gateway = { send: async ({ to }) => seen.push(`send to ${to}`) };
  const press = (senderId) => ({ channel: "telegram", senderId, callback: { chatId: "1" }, respond });
  await answerPress(press("2"), { text: "No." }, gateway);
  await answerPress(press("1"), { text: "No." }, gateway);
  await answerPress(press("1"), { text: "Approved", replaces: true }, gateway);
  assert.deepEqual(seen, ["send to 2", "reply", "edit"]);
});
