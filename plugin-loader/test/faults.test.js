// No fault fails a turn, and each is named on stderr.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { MAX_SPOOL_BYTES } from "../src/worker/spool.js";
import { DIST, setUp, until } from "./harness.js";

// (module (func (export "_initialize") unreachable))
const TRAPPING_GUEST = Buffer.from(
  "0061736d01000000" + "010401600000" + "03020100" + "070f010b5f696e697469616c697a650000" + "0a05010300000b",
  "hex",
);

async function assertTurnGoesOn(rig, gateway, cause) {
  const { before, after } = await gateway.work(crypto.randomUUID());
  assert.deepEqual([before, after], [undefined, undefined]);
  await until(`a warning of ${cause}`, () => rig.warnings(cause).length > 0);
}

test("recorderFault records only that it did not record", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot({ recorderFault: true });
  await assertTurnGoesOn(rig, gateway, /recorderFault/);
  await gateway.service.stop();
  assert.equal((await rig.daemon.entries(/^gap$/)).reduce((total, { count }) => total + count, 0), 5);
  assert.deepEqual(await rig.daemon.entries(/^(session|turn|tool)\./), []);
});

test("directories that cannot be written cost the logs and the spool file, and no event", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const blocked = path.join(rig.daemon.dir, "ledgerd.toml/below-a-file");
  const token = fs.readFileSync(path.join(rig.daemon.dir, "agent.token"), "utf8");
  const gateway = await rig.boot({ debug: true, logRoot: blocked, ledgerRoot: blocked, token });
  await assertTurnGoesOn(rig, gateway, /Make logRoot writable/);
  assert.equal(rig.warnings(/cannot write the spool/).length, 1);
  await rig.daemon.seen(/turn.completed/);
});

test("a full spool keeps what opens and closes a commitment, and counts the rest", async (t) => {
  const rig = await setUp(t);
  const line = (seq) => `${JSON.stringify({ boot: "earlier", event: { seq, at: 1, kind: "gateway.stopped", padding: "x".repeat(1 << 16) } })}\n`;
  const lines = Array.from({ length: MAX_SPOOL_BYTES >> 16 }, (_, i) => line(i + 1));
  fs.writeFileSync(path.join(rig.daemon.dir, "spool.jsonl"), lines.join(""));
  await assertTurnGoesOn(rig, await rig.boot(), /spool .* is full/);
  await rig.daemon.start();
  await rig.daemon.seen(/turn.completed/);
  assert.deepEqual(
    (await rig.daemon.entries(/^(gap|session|turn|tool)/)).map(({ kind, count }) => count ?? kind),
    [1, 1, "tool.requested", 1, "turn.completed"],
  );
  assert.equal((await rig.daemon.commitments())[0].state, "FULFILLED");
});

test("a spool that was cut off in a line gives a gap and the rest", async (t) => {
  const rig = await setUp(t);
  const gateway = await rig.boot();
  await gateway.work("r1");
  await gateway.service.stop();
  const spool = path.join(rig.daemon.dir, "spool.jsonl");
  fs.truncateSync(spool, fs.statSync(spool).size - 10);
  await rig.daemon.start();
  await rig.boot();
  assert.equal((await rig.daemon.seen(/^gap$/))[0].cause, "spool_damaged");
  assert.equal((await rig.daemon.commitments())[0].state, "FULFILLED");
});

test("an event that the daemon refuses becomes a gap, and costs no other", async (t) => {
  const rig = await setUp(t);
  const bad = { 3: { at: "no number" }, 6: { padding: "x".repeat(5 << 20) } };
  const events = [1, 2, 3, 4, 5, 6, 7].map((seq) => ({ seq, at: 1, kind: "gateway.stopped", ...bad[seq] }));
  fs.writeFileSync(path.join(rig.daemon.dir, "spool.jsonl"), events.map((event) => JSON.stringify({ boot: "earlier", event })).join("\n"));
  await rig.daemon.start();
  await assertTurnGoesOn(rig, await rig.boot(), /refused an event/);
  await rig.daemon.seen(/turn.completed/);
  assert.deepEqual((await rig.daemon.entries(/^gap$/)).map(({ cause, count }) => [cause, count]), [["refused", 1], ["refused", 1]]);
  assert.equal((await rig.daemon.entries(/^gateway.stopped$/)).length, 5);
});

test("a killed worker is replaced, and nothing is lost or doubled", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const spawned = once(process, "worker");
  const gateway = await rig.boot();
  const [worker] = await spawned;
  await gateway.work("r1");
  worker.terminate();
  await assertTurnGoesOn(rig, gateway, /worker died/);
  await rig.daemon.seen(/turn.completed/, 2);
  assert.equal((await rig.daemon.entries(/^(gap|turn|tool)/)).length, 8);
});

for (const [name, damage, cause] of [
  ["a missing guest", (file) => fs.rmSync(file), /guest.wasm cannot start: ENOENT/],
  ["a guest that traps", (file) => fs.writeFileSync(file, TRAPPING_GUEST), /guest.wasm cannot start: unreachable/],
]) {
  test(`${name} leaves a gap, blocks tools only if gates are set, and recovers`, async (t) => {
    const rig = await setUp(t);
    await rig.daemon.start();
    const root = rig.copyOfPlugin();
    damage(path.join(root, "guest.wasm"));
    await assertTurnGoesOn(rig, await rig.boot({}, { root }), cause);
    assert.equal((await rig.daemon.seen(/^gap$/))[0].cause, "guest_fault");

    const gateway = await rig.load({ gates: [{ tool: "pay" }] }, { root });
    const { block, blockReason } = await gateway.turn("r2").before("c1");
    assert.equal(block, true);
    assert.match(blockReason, cause);
    fs.copyFileSync(path.join(DIST, "guest.wasm"), path.join(root, "guest.wasm"));
    await until("the guest to recover", async () => (await gateway.turn("r2").before("c1")) === undefined);
  });
}

test("a guest that traps in mid-turn is replaced, and the turn still closes", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const turn = (await rig.boot()).turn("r1");
  await turn.before("c1");
  await rig.daemon.seen(/tool.requested/);
  // The guest reads its input through this method, so a throw in it unwinds the guest as a trap does.
  t.mock.method(DataView.prototype, "getBigInt64").mock.mockImplementationOnce(() => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  assert.equal(await turn.after("c1"), undefined);
  await turn.end();
  assert.equal(rig.warnings(/guest trapped in after_tool_call/).length, 1);
  await rig.daemon.seen(/turn.completed/);
  assert.deepEqual((await rig.daemon.entries(/^gap$/)).map(({ cause, count }) => [cause, count]), [["guest_fault", 1]]);
  assert.equal((await rig.daemon.commitments())[0].state, "FULFILLED");
});

test("a daemon that is frozen costs a prompt its injection, and gates still hold", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  rig.daemon.process.kill("SIGSTOP");
  const gateway = await rig.boot({ timeoutMs: 50, gates: [{ tool: "pay", action: "block" }] });
  const turn = gateway.turn("r1");
  assert.deepEqual(Object.keys(await turn.prompt()), ["appendSystemContext"]);
  assert.equal(await turn.before("c1", {}, "kept__casehub_status"), undefined);
  assert.equal((await turn.before("c2", {}, "pay")).block, true);
  rig.daemon.process.kill("SIGCONT");
  assert.deepEqual((await rig.daemon.seen(/turn.started/))[0].shown, { skipped: true });
});

test("a daemon that is frozen holds back no message, and gets it afterwards", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  // A hook that waited for the daemon at all would wait for longer than the test may run.
  const gateway = await rig.boot({ timeoutMs: 3_600_000 });
  await rig.daemon.seen(/gateway.started/);
  rig.daemon.process.kill("SIGSTOP");
  const message = { messageId: "1", content: "Hello?", channel: "telegram", senderId: "7" };
  assert.equal(await gateway.hooks.before_dispatch(message, { sessionKey: "agent:main:chat", conversationId: "7" }), undefined);
  rig.daemon.process.kill("SIGCONT");

  const turn = gateway.turn("r1", { channel: "telegram", channelId: "7", senderId: "7" });
  await turn.prompt("Hello?");
  await turn.end("NO_REPLY");
  assert.equal((await rig.daemon.seen(/commitment.opened/))[0].origin, "request");
});
