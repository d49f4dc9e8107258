// Stands in for OpenClaw's plugin API, around the real loader, guest, worker and daemon.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import plugin from "../src/index.js";
import { version } from "../src/settings.js";

export const DIST = path.resolve(import.meta.dirname, "../../dist/plugin");
const LEDGERD = path.join(DIST, "bin/ledgerd");
/** All of the environment that ledgerd gets. In an agent's shell the rest would give it an agent's rights. */
const env = { PATH: process.env.PATH, TMPDIR: os.tmpdir() };

/** Returns the first truthy value of check. Only a failing test uses up the patience. */
export async function until(what, check) {
  for (const end = Date.now() + 120_000; Date.now() < end; await sleep(25)) {
    const value = await check();
    if (value) return value;
  }
  throw new Error(`waited in vain for ${what}`);
}

/** One test's data directory, daemon and stderr. Whatever it starts ends with the test, last first. */
export async function setUp(t) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "kept-loader-"));
  const cleanUps = [() => fs.rmSync(dir, { recursive: true })];
  t.after(async () => {
    for (const cleanUp of cleanUps.reverse()) await cleanUp();
  });
  const stderr = [];
  t.mock.method(process.stderr, "write", (text) => stderr.push(String(text)));
  const daemon = new Daemon(path.join(dir, "data"), await freePort());
  cleanUps.push(() => daemon.kill());

  return {
    dir,
    daemon,
    cleanUps,
    warnings: (pattern) => stderr.filter((line) => pattern.test(line)),
    /** Starts the plugin as a new process would. */
    async boot(config = {}, options = {}) {
      delete globalThis[Symbol.for(`kept.runtime@${version}`)];
      return this.load(config, options);
    },
    /** Starts another copy of the plugin in the same process. */
    async load(config = {}, options = {}) {
      // A generous wait, so that a loaded machine does not pass for a daemon that hangs.
      const base = { ledgerRoot: daemon.dir, logRoot: path.join(dir, "logs"), baseUrl: daemon.url, timeoutMs: 10_000 };
      const gateway = new Gateway({ ...base, ...config }, options);
      cleanUps.push(() => gateway.service.stop());
      await gateway.service.start();
      return gateway;
    },
    /** A copy of the plugin's files that a test may damage. */
    copyOfPlugin() {
      const root = path.join(dir, "plugin");
      fs.cpSync(DIST, root, { recursive: true, filter: (file) => file !== path.join(DIST, "bin") });
      return root;
    },
  };
}

async function freePort() {
  const server = net.createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await promisify(server.close.bind(server))();
  return port;
}

class Daemon {
  constructor(dir, port) {
    Object.assign(this, { dir, port, url: `http://127.0.0.1:${port}` });
    fs.mkdirSync(dir, { mode: 0o700 });
    fs.writeFileSync(path.join(dir, "ledgerd.toml"), `listen = "127.0.0.1:${port}"\n`);
  }

  async start(...flags) {
    this.process = spawn(LEDGERD, ["serve", "--data", this.dir, ...flags], { env, stdio: "ignore" });
    this.exited = once(this.process, "exit");
    await until("the daemon", () => fetch(`${this.url}/healthz`).then(({ ok }) => ok, () => false));
  }

  async kill() {
    this.process?.kill("SIGKILL");
    await this.exited;
  }

  async run(...args) {
    return (await promisify(execFile)(LEDGERD, [...args, "--data", this.dir], { env, maxBuffer: 1 << 28 })).stdout;
  }

  async post(route, body) {
    const authorization = `Bearer ${fs.readFileSync(path.join(this.dir, "agent.token"), "utf8").trim()}`;
    const headers = { authorization, "content-type": "application/json", accept: "application/json, text/event-stream" };
    return (await fetch(this.url + route, { method: "POST", headers, body: JSON.stringify(body) })).json();
  }

  async tool(name, args) {
    const { result } = await this.post("/mcp", { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name, arguments: args } });
    return result.structuredContent ?? result;
  }

  async commitments() {
    return JSON.parse(await this.run("list", "--json", "--all"));
  }

  async entries(kind = /./) {
    const lines = (await this.run("log", "--json", "--all")).split("\n").filter(Boolean);
    return lines.map((line) => JSON.parse(line)).filter((entry) => kind.test(entry.kind));
  }

  /** Waits until the ledger holds count entries of a kind. */
  seen(kind, count = 1) {
    return until(`${count} of ${kind}`, async () => {
      const entries = await this.entries(kind);
      return entries.length >= count && entries;
    });
  }
}

export const RESULT = { content: [{ type: "text", text: "hi" }], details: { status: "completed", exitCode: 0 } };

export class Gateway {
  hooks = {};
  /** The wake-ups that were asked for. */
  runs = [];

  constructor(pluginConfig, { root = DIST, config = {}, run } = {}) {
    plugin.register({
      rootDir: root,
      pluginConfig: { reader: false, ...pluginConfig }, // this gateway has no model
      config: { plugins: { entries: { kept: { hooks: { allowConversationAccess: true } } } }, ...config },
      runtime: { version: "2026.9.6", subagent: { run: async (params) => this.runs.push(params) && run?.(params) } },
      agent: { events: { registerAgentEventSubscription: ({ handle }) => (this.hooks.lifecycle = handle) } },
      on: (hook, handler) => (this.hooks[hook] = handler),
      registerService: (service) => (this.service = service),
      registerInteractiveHandler: ({ handler }) => (this.press = handler),
      registerCommand: ({ handler }) => (this.command = handler),
    });
  }

  /** The hooks of one run. */
  turn(runId, more = {}) {
    const context = { agentId: "main", sessionKey: "agent:main:chat", runId, trigger: "user", ...more };
    const { hooks } = this;
    return {
      context,
      prompt: (prompt = "hello") => hooks.before_prompt_build({ prompt, messages: [] }, context),
      before: (toolCallId, params = { command: "ls" }, toolName = "exec") => hooks.before_tool_call({ toolName, toolCallId, params }, context),
      after: (toolCallId, result = RESULT, toolName = "exec", params = undefined) => hooks.after_tool_call({ toolName, toolCallId, result, params }, context),
      async end(reply = "Done.") {
        await hooks.agent_end({ success: true, messages: [{ role: "assistant", content: [{ type: "text", text: reply }] }] }, context);
        await hooks.lifecycle({ ...context, data: { phase: "end", executionSettled: true } });
      },
    };
  }

  /** Plays a whole turn with one tool, and returns what the hooks answered. */
  async work(runId, more) {
    const turn = this.turn(runId, more);
    return { prompt: await turn.prompt(), before: await turn.before("c1"), after: await turn.after("c1"), end: await turn.end() };
  }
}
