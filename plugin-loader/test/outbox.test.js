// Every message for a chat is sent, tried again and acknowledged in the same way.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../src/outbox.js";

const ANN = { channel: "telegram", to: "7", direct: true };
const MESSAGES = {
  "a wake-up's answer": { message: { agent: "main", audience: ANN, sessionKey: "s", runId: "r" }, to: "7", parts: [{ sessionKey: "s", runId: "r" }] },
  "a message of two notices": { message: { ids: ["a/1", "b/2"], agent: "main", audience: ANN }, to: "7", parts: [{ notice: "a/1" }, { notice: "b/2" }] },
  "an alert": { message: { ids: ["alert/1"], audience: { owner: true, direct: true } }, to: "1", parts: [{ notice: "alert/1" }] },
};
const CHANNELS = {
  "is tried again if the channel took none of it": { unsent: true, tries: 2, arrived: true },
  "is not tried again if the channel may have taken some": { unsent: false, tries: 1, arrived: false },
};

for (const [what, { message, to, parts }] of Object.entries(MESSAGES)) {
  for (const [how, { unsent, tries, arrived }] of Object.entries(CHANNELS)) {
    test(`${what} ${how}`, async (t) => {
      const alive = setInterval(() => {}, 1000); // the outbox's own timers keep no process alive
      t.after(() => clearInterval(alive));
      const [sent, hooks] = [[], []];
      const outbox = new Outbox(async (hook, { event }) => hooks.push([hook, event]), () => {});
      outbox.gateway = {
        config: () => ({ commands: { ownerAllowFrom: ["telegram:1"] }, channels: { telegram: {} } }),
        async send(chat, text) {
          if (sent.push([chat.to, text]) === 1) throw Object.assign(new Error("the channel is down"), { unsent });
        },
      };

      const sending = outbox.send({ ...message, text: "hello" });
      assert.deepEqual(outbox.holding, message.ids ?? []);
      await sending;
      assert.deepEqual(sent, Array(tries).fill([to, "hello"]));
      assert.deepEqual(hooks, parts.map((part) => ["delivery", { ...part, success: arrived }]));
      assert.deepEqual(outbox.deliveries, (message.ids ?? []).map((id) => ({ id, arrived })));
      assert.deepEqual(outbox.holding, []);
    });
  }
}

test("the report of its own send is not taken for a turn's", async () => {
  const outbox = new Outbox(async () => {}, () => {});
  outbox.gateway = { send: async () => {} };
  const sending = outbox.send({ ids: ["alert/1"], audience: ANN, text: "hello" });
  assert.deepEqual([{ content: "hello" }, { content: "a reply" }, null].map((sent) => outbox.isOwn(sent)), [true, false, false]);
  await sending;
  assert.equal(outbox.isOwn({ content: "hello" }), false);
});

test("a send that hangs is given up, so that the daemon can order the alert again", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const outbox = new Outbox(async () => {}, () => {});
  outbox.gateway = { send: () => new Promise(() => {}) };
  const sending = outbox.send({ ids: ["alert/1"], audience: ANN, text: "hello" });
  t.mock.timers.tick(5 * 60_000);
  await sending;
  assert.deepEqual([outbox.holding, outbox.deliveries], [[], [{ id: "alert/1", arrived: false }]]);
});
