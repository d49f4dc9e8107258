// A plugin and a daemon of different releases lose nothing while they wait for each other.
import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import path from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { PROTOCOL } from "../src/worker/sender.js";
import { setUp, until } from "./harness.js";

const OTHER_DAEMONS = {
  "an older daemon, which would take any batch": { status: 200, answer: { through: 0, protocol: PROTOCOL - 1 }, warning: /another protocol/ },
  "a newer daemon, which refuses": { status: 409, answer: { error: "PROTOCOL_MISMATCH" }, warning: /HTTP 409/ },
};

for (const [name, { status, answer, warning }] of Object.entries(OTHER_DAEMONS)) {
  test(`events wait out ${name}, and then arrive once`, async (t) => {
    const rig = await setUp(t);
    await rig.daemon.start(); // for its token
    await rig.daemon.kill();
    const received = [];
    const other = http.createServer(async (request, response) => {
      received.push(await json(request));
      if (request.url.endsWith("/poll")) response.writeHead(503).end();
      else response.writeHead(status).end(JSON.stringify(answer));
    });
    const close = () => other.close().closeAllConnections();
    rig.cleanUps.push(close);
    await once(other.listen(rig.daemon.port, "127.0.0.1"), "listening");

    await (await rig.boot()).work("r1");
    await until("a ping with the whole turn as its backlog", () => received.some(({ backlog }) => backlog >= 6));
    await until("a warning", () => rig.warnings(warning).length > 0);
    assert.deepEqual(received.flatMap(({ events }) => events ?? []), []);

    close();
    await rig.daemon.start();
    await rig.daemon.seen(/turn.completed/);
    assert.deepEqual(
      (await rig.daemon.entries(/^(gateway|session|turn|tool|gap)/)).map(({ kind }) => kind),
      ["gateway.started", "session.started", "turn.started", "tool.requested", "tool.completed", "turn.completed"],
    );
  });
}

test("the spool of an older plugin, which the daemon refused, is taken whole from this one", async (t) => {
  const rig = await setUp(t);
  const { daemon } = rig;
  const turn = { agent: "main", conversation: "agent:main:main", turn: crypto.randomUUID() };
  const events = [
    { kind: "gateway.started" },
    { kind: "turn.started", trigger: "user", ...turn },
    { kind: "turn.completed", outcome: "ok", replied: true, promise: { sentence: "I'll send the menu in an hour.", when: { seconds: 3600 } }, ...turn },
    { kind: "gateway.stopped" },
  ].map((event, i) => ({ seq: i + 1, at: Date.now(), ...event }));
  fs.writeFileSync(path.join(daemon.dir, "gateway.id"), "g\n");
  fs.writeFileSync(path.join(daemon.dir, "spool.jsonl"), events.map((event) => `${JSON.stringify({ boot: "earlier", event })}\n`).join(""));
  await daemon.start();
  const gateway = async () => JSON.parse(await daemon.run("status", "--json")).producers[0];

  for (const protocol of [undefined, PROTOCOL - 1]) {
    const from = { gateway: "g", boot: "earlier", protocol };
    assert.match((await daemon.post("/v1/plugin/batch", { ...from, events })).error, /^PROTOCOL_MISMATCH/);
    assert.match((await daemon.post("/v1/plugin/poll", { ...from, version: "0.2.0", agents: ["main"], backlog: 4 })).error, /^PROTOCOL_MISMATCH/);
  }
  assert.deepEqual(await daemon.entries(), []);
  assert.equal((await gateway()).mismatched, true);
  assert.match(await daemon.run("status"), /different protocols/);

  await rig.boot();
  await until("this plugin's ping", async () => !(await gateway()).mismatched);
  assert.equal((await gateway()).lacks, undefined);
  assert.deepEqual(
    (await daemon.entries(/^(gateway|turn|gap)/)).map(({ kind }) => kind),
    [...events.map(({ kind }) => kind), "gateway.started"],
  );
  assert.deepEqual((await daemon.commitments()).map(({ task }) => task), ["I'll send the menu in an hour."]);
});
