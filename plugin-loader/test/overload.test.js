// Every hook is in the ledger or counted in a gap, whatever the load and wherever the daemon is.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setUp } from "./harness.js";

const range = (length) => Array.from({ length }, (_, i) => i);
const sum = (gaps) => gaps.reduce((total, { count }) => total + count, 0);

test("a burst of 1,000 hooks into a queue of one is recorded or counted, and closes every commitment", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot({ queueCapacity: 1 });
  await gateway.hooks.session_start({}, gateway.turn("").context);
  await rig.daemon.seen(/session.started/);

  // Each turn is 9 calls of two hooks, one that never returns, and its end.
  await Promise.all(range(50).flatMap((i) => {
    const turn = gateway.turn(`r${i}`);
    const end = { ...turn.context, data: { phase: "end", executionSettled: true } };
    return [...range(9).flatMap((n) => [turn.before(`c${n}`), turn.after(`c${n}`)]), turn.before("last"), gateway.hooks.lifecycle(end)];
  }));
  await gateway.service.stop();
  await rig.boot(); // sends whatever the drain had no time for
  await rig.daemon.seen(/gateway.started/, 2);

  const lost = sum(await rig.daemon.entries(/^gap$/));
  assert.ok(lost > 0, "the burst overflowed nothing");
  assert.equal((await rig.daemon.entries(/^(tool|turn)\./)).length + lost, 1000);
  assert.equal(rig.warnings(/queue is full/).length, 1);
  assert.deepEqual((await rig.daemon.commitments()).map(({ state }) => state), Array(50).fill("FULFILLED"));
});

test("50 overlapping turns lose nothing at the default capacity", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot();
  const turns = range(50).map((i) => gateway.turn(`r${i}`, { sessionKey: `agent:main:chat${i}` }));
  // All 50 act at the same instant, and then wait as they would for their model.
  const together = async (act, kind, count) => {
    await Promise.all(turns.map(act));
    await rig.daemon.seen(kind, count);
  };
  await together((turn) => turn.prompt(), /turn.started/, 50);
  for (const n of range(5)) await together((turn) => turn.before(`c${n}`).then(() => turn.after(`c${n}`)), /^tool\./, 100 * (n + 1));
  await together((turn) => turn.end(), /turn.completed/, 50);
  assert.deepEqual(await rig.daemon.entries(/^gap$/), []);
});

test("turns from two boots without a daemon arrive once and in order", async (t) => {
  const rig = await setUp(t);
  for (const boot of range(2)) {
    const gateway = await rig.boot();
    for (const i of range(5)) await gateway.work(`r${5 * boot + i}`);
    if (boot === 0) await gateway.service.stop();
  }
  await rig.daemon.start();
  const ends = await rig.daemon.seen(/turn.completed/, 10);
  assert.deepEqual(ends.map(({ run }) => run), range(10).map((i) => `r${i}`));
  assert.deepEqual((await rig.daemon.entries(/session.started/)).map(({ generation }) => generation), [1, 2]);
  assert.deepEqual((await rig.daemon.commitments()).map(({ state }) => state), Array(10).fill("FULFILLED"));
  assert.deepEqual(await rig.daemon.entries(/alert|^gap$/), []);
});
