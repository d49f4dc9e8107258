// The block on Kept's data directory, which must be answered at once while other calls may wait.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { setUp } from "./harness.js";

test("with no daemon, a call into the data directory is blocked, and its neighbours are not", async (t) => {
  const world = await setUp(t);
  const agents = { defaults: { workspace: path.join(world.dir, "work") }, entries: { main: {}, ops: {}, far: { workspace: "/srv/far" } } };
  const gateway = await world.boot({}, { config: { agents } });
  const token = path.join(world.daemon.dir, "operator.token");
  const patch = (file) => ({ input: `*** Begin Patch\n*** Add File: ${file}\n+${token}\n*** End Patch` });

  const calls = [
    [true, "main", "read", { path: token }],
    [true, "main", "edit", { path: "../data/ledgerd.toml" }],
    [true, "main", "exec", { command: `cat ${world.dir}/*/operator.token` }],
    [true, "main", "exec", { command: "ls", workdir: world.daemon.dir }],
    [true, "main", "apply_patch", patch(token)],
    [true, "main", "files__read_many", { paths: ["a", token] }],
    [true, "ops", "read", { path: "../../data/operator.token" }],
    [false, "far", "read", { path: "../data/operator.token" }],
    [false, "main", "read", { path: `${world.daemon.dir}-old/a` }],
    [false, "main", "apply_patch", patch("notes.md")],
    [false, "main", "write", { path: "data/notes.md", content: token }],
  ];
  for (const [i, [blocked, agentId, tool, params]] of calls.entries()) {
    const result = await gateway.turn(`run${i}`, { agentId, sessionKey: `agent:${agentId}:chat` }).before("c1", params, tool);
    assert.equal(result?.block ?? false, blocked, `${agentId} ${tool} ${JSON.stringify(params)}`);
  }
});
