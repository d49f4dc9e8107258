// A receipt holds a turn's id, its gateway's id and often its run's. They must not give away its session's key.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setUp } from "./harness.js";

/** Plays one run of one session in a gateway whose id is always the same, and returns the turn's id. */
async function turnId(t, secret) {
  const rig = await setUp(t);
  await rig.daemon.start();
  fs.writeFileSync(path.join(rig.dir, "data/gateway.id"), "home");
  fs.writeFileSync(path.join(rig.dir, "data/digest.key"), secret);
  const gateway = await rig.boot();
  await gateway.work("r1", { sessionKey: "agent:main:whatsapp:direct:+15550100777" });
  await gateway.service.stop();
  const [started] = await rig.daemon.seen(/^turn\.started/);
  assert.equal(started.gateway, "home");
  return started.turn;
}

test("a turn's id can be worked out only with the plugin's secret", async (t) => {
  const id = await turnId(t, "one secret");
  assert.equal(await turnId(t, "one secret"), id);
  assert.notEqual(await turnId(t, "another secret"), id);
});
