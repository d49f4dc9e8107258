// Whatever a hook holds, the loader neither throws nor does work in proportion to it.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { MAX_DIGESTED } from "../src/excerpt.js";
import { captureRow } from "../src/skeleton.js";
import { Log, MAX_LOG_BYTES } from "../src/worker/log.js";
import { setUp } from "./harness.js";

const cyclic = { name: "MARKER" };
cyclic.self = cyclic.again = cyclic;
const throwing = () => {
  throw new Error("MARKER");
};
const revoked = Proxy.revocable({}, {});
revoked.revoke();

/** Each value, and whether a gate can read all of it. */
const AWKWARD = {
  cyclic: [cyclic, false],
  "50 MB": ["MARKER".repeat(9 << 20), false],
  "a 50 MB buffer": [Buffer.alloc(50 << 20), false],
  "a billion holes": [new Array(1e9), false],
  "10,000 deep": [Array.from({ length: 10_000 }).reduce((inner) => ({ inner }), "MARKER"), true],
  "functions and BigInts": [{ run: throwing, toJSON: throwing, big: 10n ** 30n, symbol: Symbol("MARKER") }, true],
  "a throwing getter": [Object.defineProperty({}, "trap", { get: throwing, enumerable: true }), false],
  "a revoked proxy": [revoked.proxy, false],
  "lone surrogates": [{ "\ud800": "MARKER\udc00" }, true],
};

for (const mode of ["record", "capture"]) {
  test(`awkward payloads pass every hook in ${mode} mode, and slip past no gate`, async (t) => {
    const rig = await setUp(t);
    await rig.daemon.start();
    const gateway = await rig.boot({ mode, debug: true, queueCapacity: 4096, gates: [{ tool: "pay", pattern: "secret", action: "block" }] });
    for (const [name, [value, readable]] of Object.entries(AWKWARD)) {
      const { context } = gateway.turn(name);
      const messages = [{ role: "assistant", content: value }];
      const event = { toolName: "kept__casehub_done", toolCallId: "c1", prompt: value, params: { value, command: value, message: value }, result: value, messages, data: value, payload: value };
      for (const [hook, handler] of Object.entries(gateway.hooks)) {
        for (const answer of [await handler(event, context), await handler(value, value)]) assert.equal(answer?.block, undefined, `${name} in ${hook}`);
      }
      assert.equal((await gateway.turn(name).before("c2", { value }, "pay"))?.block, readable ? undefined : true, name);
    }
    await gateway.service.stop();

    assert.deepEqual(rig.warnings(/MARKER|trapped|died|failed/), []);
    assert.doesNotMatch(fs.readFileSync(path.join(rig.dir, "logs/debug.jsonl"), "utf8"), /MARKER/);
    const calls = await rig.daemon.entries(/tool.requested/);
    assert.equal(calls.length, mode === "record" ? 2 * Object.keys(AWKWARD).length : 0);
    for (const { digests } of calls) assert.ok(digests.arguments.size <= MAX_DIGESTED);
  });
}

test("agent_end reads as much of 5,000 messages as of 5", async (t) => {
  const gateway = await (await setUp(t)).boot();
  const reads = async (length) => {
    let count = 0;
    const list = Array.from({ length }, () => ({ role: "assistant", content: "Done." }));
    const messages = new Proxy(list, { get: (target, key) => ++count && target[key] });
    await gateway.hooks.agent_end({ messages }, gateway.turn(`r${length}`).context);
    return count;
  };
  const few = await reads(5);
  assert.ok(few > 0);
  assert.equal(await reads(5000), few);
});

test("a skeleton keeps four values, and the same keys nowhere else", () => {
  const event = { toolCallId: "c1", runId: "r1", params: { sessionKey: "😀", list: [1, null], on: true, run() {}, none: undefined } };
  assert.deepEqual(captureRow("before_tool_call", { event, context: { sessionKey: "s", runId: "r1", agentId: "a", toolCallId: "c1" } }), {
    event: "capture",
    hook: "before_tool_call",
    skeleton: {
      event: {
        toolCallId: "c1",
        runId: { type: "string", length: 2 },
        params: {
          sessionKey: { type: "string", length: 2 },
          list: { type: "array", length: 2, items: [{ type: "number" }, { type: "null" }] },
          on: { type: "boolean" },
          run: { type: "function" },
          none: { type: "undefined" },
        },
      },
      context: { sessionKey: "s", runId: "r1", agentId: "a", toolCallId: { type: "string", length: 2 } },
    },
  });
});

test("capture mode writes only its logs, and intake takes them", async (t) => {
  const rig = await setUp(t);
  const gateway = await rig.boot({ mode: "capture" });
  for (const [value] of Object.values(AWKWARD)) await gateway.turn("r0").before("c0", { value });
  assert.deepEqual(Object.values(await gateway.work("r1")), Array(4).fill(undefined));
  await gateway.service.stop();
  assert.deepEqual(fs.readdirSync(rig.daemon.dir), ["ledgerd.toml"]);

  const out = path.join(rig.dir, "fixtures");
  await rig.daemon.run("fixtures", "intake", "--input", path.join(rig.dir, "logs/debug.jsonl"), "--output-dir", out, "--openclaw-version", "1");
  assert.deepEqual(fs.readdirSync(out), ["after-tool-call.json", "agent-end.json", "before-prompt-build.json", "before-tool-call.json", "lifecycle.json"]);
});

test("a log is two files of bounded size", async (t) => {
  const root = path.join((await setUp(t)).dir, "logs");
  const log = new Log(root, "debug.jsonl", assert.fail);
  for (let i = 0; i < 30; i++) log.write({ padding: "x".repeat(MAX_LOG_BYTES / 10) });
  assert.deepEqual(fs.readdirSync(root).map((name) => fs.statSync(path.join(root, name)).size <= MAX_LOG_BYTES), [true, true]);
});
