// A gateway's identity, when its machine is copied or its ledger is restored.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { setUp, until } from "./harness.js";

const idIn = (root) => fs.readFileSync(path.join(root, "gateway.id"), "utf8").trim();

test("a clone makes its own id, and fails no turn of the original's", async (t) => {
  const world = await setUp(t);
  const { daemon } = world;
  await daemon.start();
  const turn = (await world.boot()).turn("original");
  await turn.prompt();
  await turn.before("c1");
  await until("a ping", async () => JSON.parse(await daemon.run("status", "--json")).producers[0]?.version);

  const [copy, id] = [path.join(world.dir, "copy"), idIn(daemon.dir)];
  fs.mkdirSync(copy);
  for (const file of ["gateway.id", "agent.token"]) fs.copyFileSync(path.join(daemon.dir, file), path.join(copy, file));
  await (await world.boot({ ledgerRoot: copy })).work("cloned");
  await turn.after("c1");
  await turn.end();

  const ends = await daemon.seen(/turn.completed/, 2);
  assert.deepEqual(ends.map(({ outcome }) => outcome), ["ok", "ok"]);
  assert.deepEqual(new Set(ends.map(({ gateway }) => gateway)), new Set([id, idIn(copy)]));
  assert.equal(idIn(daemon.dir), id);
  assert.equal(world.warnings(/same gateway.id/).length, 1);
});

test("a restore under a running gateway leaves a gap, and one elsewhere brings its id", async (t) => {
  const world = await setUp(t);
  const { daemon } = world;
  await daemon.start();
  const turn = (await world.boot()).turn("run");
  await turn.prompt();
  await turn.before("c1");
  await turn.after("c1");
  await daemon.seen(/tool.completed/);
  const backup = path.join(world.dir, "backup");
  await daemon.run("backup", backup);
  await turn.before("c2");
  await turn.after("c2", { details: { status: "completed", exitCode: 1 } });
  await daemon.seen(/tool.completed/, 2);

  await daemon.kill();
  await daemon.run("restore", "--yes", backup);
  await daemon.start();
  await turn.end();
  await daemon.seen(/turn.completed/);
  assert.deepEqual((await daemon.entries(/^gap/)).map(({ cause, count }) => [cause, count]), [["missing", 2]]);
  assert.match(await daemon.run("list", "--all"), /unknown/);

  const elsewhere = { dir: path.join(world.dir, "elsewhere") };
  await daemon.run.call(elsewhere, "restore", backup);
  assert.equal(idIn(elsewhere.dir), idIn(daemon.dir));
});
