// What the loader carries between a gateway and the daemon when nothing is wrong.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { RESULT, setUp, until } from "./harness.js";

const MAIN = { sessionKey: "agent:main:main" };
const states = async (daemon) => (await daemon.commitments()).map(({ state }) => state);

test("a turn is its events in order, with digests in place of its texts", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot({ debug: true });
  const turn = gateway.turn("r1");
  await turn.prompt("MARKER prompt");
  await turn.before("c1", { command: "MARKER", nested: { runId: "MARKER" } });
  await turn.after("c1", { content: [{ type: "text", text: "MARKER" }], details: { error: "MARKER" } });
  await turn.end("MARKER reply");
  await gateway.service.stop();

  const events = await rig.daemon.entries(/^(gateway\.st|session|turn|tool)/);
  assert.deepEqual(
    events.map(({ kind, digests = {} }) => [kind, ...Object.keys(digests)].join(" ")),
    ["gateway.started", "session.started", "turn.started prompt", "tool.requested arguments", "tool.completed result", "turn.completed", "gateway.stopped"],
  );
  assert.deepEqual(await states(rig.daemon), ["FULFILLED"]);
  for (const name of ["logs/debug.jsonl", "logs/boot.jsonl", "data/spool.jsonl", "data/plugin-memory.json", "data/digest.key", "data/gateway.id"]) {
    const file = path.join(rig.dir, name);
    assert.doesNotMatch(fs.readFileSync(file, "utf8"), /MARKER/, name);
    assert.equal(fs.statSync(file).mode & 0o777, 0o600, name);
  }
});

test("a call of Kept's tools is placed in its turn, and the next prompt carries the commitment", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot();
  const turn = gateway.turn("r1");
  const args = { task: "send the invoice", agentId: "somebody", deadline: "tomorrow" };
  await turn.prompt();
  await turn.before("c1", args, "kept__casehub_commit");
  await rig.daemon.tool("casehub_commit", args);
  await turn.after("c1", RESULT, "kept__casehub_commit", args);
  await turn.end("I'll remind you tomorrow.");

  assert.match((await gateway.turn("r2").prompt()).prependContext, /"send the invoice"/);
  assert.deepEqual((await rig.daemon.commitments()).map(({ obligor, state }) => [obligor, state]), [["main", "OPEN"]]);
});

test("a bare string as a tool's result is never a success", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const turn = (await rig.boot()).turn("r1");
  await turn.before("c1", { command: "deploy" });
  await turn.after("c1", "sh: no such command");
  await turn.end();
  await rig.daemon.seen(/turn.completed/);
  assert.equal((await rig.daemon.entries(/tool.completed/))[0].outcome, "unknown");
  assert.equal((await rig.daemon.commitments())[0].verdict, "unknown");
});

test("48 idle heartbeats after a done add no commitment, alert or injection", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot();
  await gateway.work("r0", MAIN);
  for (let i = 0; i < 48; i++) {
    const beat = gateway.turn(`beat${i}`, { ...MAIN, trigger: "heartbeat" });
    assert.deepEqual(Object.keys(await beat.prompt()), ["appendSystemContext"]);
    await beat.end("HEARTBEAT_OK");
  }
  await rig.daemon.seen(/turn.completed/, 49);
  assert.deepEqual(await states(rig.daemon), ["FULFILLED"]);
  assert.deepEqual(await rig.daemon.entries(/alert/), []);
});

test("a repeated call asks once, and its id in a new run inherits no approval", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const gateway = await rig.boot({ gates: [{ tool: "exec" }] });
  const turn = gateway.turn("r1");
  const [first, second] = await Promise.all([turn.before("c1"), turn.before("c1")]);
  assert.equal(second.block, true);
  first.requireApproval.onResolution("allow-once");
  assert.equal(await turn.before("c1"), undefined);
  assert.ok((await gateway.turn("r2").before("c1")).requireApproval);
  await gateway.service.stop();
  assert.deepEqual(
    (await rig.daemon.entries(/^(tool|action)/)).map(({ kind }) => kind),
    ["tool.requested", "action.gated", "action.decided", "tool.requested", "action.gated"],
  );
});

test("a reload leaves one worker, doubles no event and loses no turn", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const workers = new Set();
  const track = (worker) => workers.add(worker.on("exit", () => workers.delete(worker)));
  process.on("worker", track);
  t.after(() => process.off("worker", track));

  const old = await rig.boot();
  await old.turn("r1").before("c1");
  await old.service.stop();
  await old.turn("r1").after("c1");
  const next = await rig.load({ excludeTools: ["exec"] });
  await old.service.stop();
  await Promise.all([old, next].map((copy) => copy.turn("r1").end()));
  await next.work("r2");

  await rig.daemon.seen(/turn.completed/, 2);
  assert.equal(workers.size, 1);
  assert.deepEqual(await states(rig.daemon), ["FULFILLED"]);
  assert.equal((await rig.daemon.entries(/^(gateway.started|tool|turn.completed)/)).length, 7);
});

test("new work wakes the agent's real main session, and its message comes once", async (t) => {
  const rig = await setUp(t);
  await rig.daemon.start();
  const home = { sessionKey: "agent:main:home" };
  const options = { config: { session: { mainKey: "home" } } };
  const gateway = await rig.boot({}, options);
  await rig.daemon.run("ask", "main", "count the chairs");
  const { sessionKey, idempotencyKey, deliver } = await until("the wake-up", () => gateway.runs[0]);
  assert.deepEqual([sessionKey, deliver], [home.sessionKey, false]);

  const woken = gateway.turn(idempotencyKey, home);
  assert.match((await woken.prompt()).prependContext, /COMMAND .*"count the chairs"/);
  await woken.end("There are twelve.");
  await gateway.service.stop();
  assert.deepEqual(await states(rig.daemon), ["FULFILLED"]);
  const restarted = await rig.boot({}, options);
  assert.doesNotMatch((await restarted.turn("r2", home).prompt()).prependContext ?? "", /count the chairs/);
});

test("only the owner's /kept can decide a gate", async (t) => {
  const rig = await setUp(t);
  fs.appendFileSync(path.join(rig.daemon.dir, "ledgerd.toml"), '[[gate]]\npattern = "refund"\n');
  await rig.daemon.start();
  let gateway = await rig.boot();
  const { commitmentId } = await rig.daemon.tool("casehub_commit", { agentId: "main", task: "refund the order" });
  const { gateId } = await rig.daemon.tool("casehub_done", { agentId: "main", commitmentId });
  const approve = (senderId) =>
    gateway.command({ ...MAIN, channel: "telegram", senderId, senderIsOwner: senderId === "1", isAuthorizedSender: true, args: `approve ${gateId}` });

  // The operator's token is never sent to a baseUrl.
  assert.match((await approve("1")).text, /use Kept's dashboard/);
  gateway = await rig.load({ baseUrl: undefined });
  await approve("2");
  assert.deepEqual(await states(rig.daemon), ["OPEN"]);
  await approve("1");
  assert.deepEqual(await states(rig.daemon), ["FULFILLED"]);
});

test("a budget refuses a heartbeat only while the daemon says so and the guest works", async (t) => {
  const rig = await setUp(t);
  fs.appendFileSync(path.join(rig.daemon.dir, "ledgerd.toml"), '[[budget]]\ntokens = 10\naction = "hold"\n');
  await rig.daemon.start();
  const root = rig.copyOfPlugin();
  let gateway = await rig.boot({}, { root });
  const ask = (trigger) => gateway.hooks.before_agent_reply({ cleanedBody: "" }, { ...MAIN, trigger });
  assert.equal(await ask("heartbeat"), undefined);
  await gateway.hooks.llm_output({ usage: { input: 20 } }, gateway.turn("r1").context);
  assert.deepEqual(await until("the hold", () => ask("heartbeat")), { handled: true });
  assert.equal(await ask("user"), undefined);

  await rig.daemon.kill();
  await until("the hold to end", () => ask("heartbeat") === undefined);

  await gateway.service.stop();
  await rig.daemon.start();
  fs.writeFileSync(path.join(root, "guest.wasm"), "broken");
  gateway = await rig.boot({}, { root });
  await until("the daemon's word to meet the guest", () => rig.warnings(/cannot start/).length > 0);
  assert.equal(ask("heartbeat"), undefined);
});

test("without baseUrl the plugin starts the packaged daemon and finds it", async (t) => {
  const rig = await setUp(t);
  rig.cleanUps.push(() => rig.daemon.run("stop"));
  const gateway = await rig.boot({ baseUrl: undefined });
  await gateway.work("r1");
  await until("the daemon's address", () => fs.existsSync(path.join(rig.daemon.dir, "ledgerd.json")));
  await rig.daemon.seen(/turn.completed/);
  assert.deepEqual(await states(rig.daemon), ["FULFILLED"]);
});
