// Calls the built plugin's hooks in a loop, and prints figures. Usage: loop.mjs time|memory PLUGIN DATA URL
import { once } from "node:events";
import fs from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { RESULT, Gateway } from "../../plugin-loader/test/harness.js";
import { awaitCommit } from "./probe/baseline.js";

const COLLECT = "collect garbage";
const [part, root, ledgerRoot, baseUrl] = process.argv.slice(2);
const gateway = new Gateway({ ledgerRoot, logRoot: ledgerRoot, baseUrl }, { root: part === "memory" ? withCollectableWorker(root) : root });
const token = fs.readFileSync(`${ledgerRoot}/agent.token`, "utf8").trim();

/** @type {Record<string, number[]>} milliseconds */
let samples = {};
let turns = 0;

/** @type {(name: string, hook: () => unknown) => Promise<void>} */
let timed = async (name, hook) => {
  const start = performance.now();
  await hook();
  (samples[name] ??= []).push(performance.now() - start);
};

/** @param {number} length */
const transcript = (length) =>
  Array.from({ length }, (_, i) => ({ role: (length - i) % 2 ? "assistant" : "user", content: [{ type: "text", text: "The disk has room. ".repeat(10) }] }));
const transcripts = { short: transcript(5), long: transcript(5000) };

/** A five-tool turn is this many hooks. */
const HOOKS = 13;

/** @param {string} session */
async function playTurn(session) {
  const turn = gateway.turn(`run-${++turns}`, { sessionKey: `agent:main:${session}` });
  await turn.prompt(); // which waits for the daemon, so that the loop does not outrun the worker
  for (let call = 0; call < 5; call++) {
    await timed("hook", () => turn.before(`call-${call}`, { command: `ls -l /var/log/${turns}` }));
    await timed("hook", () => turn.after(`call-${call}`, RESULT));
  }
  const size = turns % 2 ? "short" : "long";
  await timed(size, () => gateway.hooks.agent_end({ success: true, messages: transcripts[size] }, turn.context));
  await gateway.hooks.lifecycle({ ...turn.context, data: { phase: "end", executionSettled: true } });
}

async function time() {
  for (let round = 0; round < 22; round++) {
    if (round === 2) samples = {};
    for (let n = 0; n < 100; n++) await playTurn("chat");
    await sleep(200);
    for (let n = 0; n < 200; n++) await timed("http", () => awaitCommit(baseUrl, token));
  }
  return Object.fromEntries(Object.entries(samples).map(([name, all]) => [name, all.sort((a, b) => a - b)[all.length >> 1]]));
}

/**
 * Copies the plugin, with a worker that also collects its garbage when asked. That garbage comes and goes by 12 MB.
 * @param {string} plugin
 */
function withCollectableWorker(plugin) {
  const copy = `${ledgerRoot}-plugin`;
  fs.cpSync(plugin, copy, { recursive: true });
  fs.appendFileSync(`${copy}/worker.js`, `new BroadcastChannel("${COLLECT}").onmessage = ({ target }) => (gc(), gc(), target.postMessage("done"));\n`);
  return copy;
}

async function memory() {
  timed = async (_, hook) => void (await hook());
  /** @param {number} hooks */
  const after = async (hooks) => {
    while (turns * HOOKS < hooks) await playTurn(`chat-${turns}`);
    await sleep(2000);
    const workers = new BroadcastChannel(COLLECT);
    workers.postMessage("now");
    await once(workers, "message");
    workers.close();
    globalThis.gc?.();
    await sleep(500);
    return (Number(/RssAnon:\s+(\d+)/.exec(fs.readFileSync("/proc/self/status", "utf8"))?.[1]) * 1024) / 1e6;
  };
  return { early: await after(100_000), late: await after(1_000_000) };
}

const alive = setInterval(() => {}, 1000); // the plugin keeps no process alive by itself
await gateway.service.start();
const figures = await (part === "time" ? time() : memory());
await gateway.service.stop();
clearInterval(alive);
console.log(JSON.stringify({ ...figures, turns }));
