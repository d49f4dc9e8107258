import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Reader } from "../src/reader.js";

const agents = { defaults: { model: { primary: "home/small", fallbacks: ["cloud/large"] } } };
const granted = { agents, plugins: { entries: { kept: { llm: { allowAgentIdOverride: true } } } } };

/** Asks about a turn of one model, and returns the calls that the gateway got, the guest's hook, and the warnings. */
async function ask(config, model, answer, meanwhile = () => {}) {
  const seen = { calls: [], warnings: [] };
  const { promise, resolve } = Promise.withResolvers();
  const complete = (params) => seen.calls.push(params) && answer(params);
  const reader = new Reader(async (_, { event }) => resolve(event), (_, words) => seen.warnings.push(words));
  reader.start({ config: () => config, complete, completeAsAgent: complete });
  reader.ask({ agent: "main", model, instructions: "Read.", message: "a secret", sessionKey: "s", runId: "r" });
  await meanwhile(reader);
  return { ...seen, event: await promise };
}

const fine = async () => ({ text: "{}" });

test("a turn goes only to the model that wrote it", async () => {
  assert.equal((await ask(granted, "cloud/large", fine)).calls[0].model, "cloud/large");
  assert.equal((await ask({ agents }, "home/small", fine)).event.text, "{}");
  for (const [config, model] of [[{ agents }, "cloud/large"], [granted, ""], [{}, ""]]) {
    const { calls, event } = await ask(config, model, fine);
    assert.deepEqual([calls, Boolean(event.failure)], [[], true]);
  }
});

test("a provider's error is not logged in its own words", async () => {
  const { event, warnings } = await ask(granted, "home/small", async ({ messages }) => Promise.reject(new Error(messages[0].content)));
  assert.equal(event.failure, "error");
  assert.doesNotMatch(warnings.join(), /secret/);
});

test("a stop ends a read that hangs", async () => {
  const { calls, event } = await ask(granted, "home/small", () => new Promise(() => {}), (reader) => setImmediate().then(() => reader.stop()));
  assert.deepEqual([event.failure, calls[0].signal.aborted], ["timeout", true]);
});
