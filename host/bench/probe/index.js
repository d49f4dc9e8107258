// An OpenClaw plugin that times Kept's hooks inside the gateway and, in the chat "awaiting", their baseline.
import { appendFile } from "node:fs/promises";
import { awaitCommit } from "./baseline.js";
import { startProfile } from "./profile.js";

const { PROBE_SAMPLES = "", PROBE_URL = "", PROBE_TOKEN = "", PROBE_PLUGIN = "" } = process.env;
/** @type {string[]} */
const samples = [];
/** @type {(() => Promise<number>) | undefined} */
let stopProfile;

/**
 * @template T
 * @param {string} name
 * @param {() => Promise<T>} hook
 */
async function timed(name, hook) {
  const start = performance.now();
  const result = await hook();
  samples.push(`${name} ${performance.now() - start}\n`);
  return result;
}

/** Every copy of Kept's plugin hands its hooks to one shared runtime. */
function watchKept() {
  const key = Object.getOwnPropertySymbols(globalThis).find((symbol) => symbol.description?.startsWith("kept.runtime@"));
  const runtime = key && Reflect.get(globalThis, key);
  if (!runtime || Object.hasOwn(runtime, "hook")) return;
  const hook = runtime.hook.bind(runtime);
  runtime.hook = (/** @type {string} */ name, /** @type {object} */ payload) => (stopProfile ? hook(name, payload) : timed(name, () => hook(name, payload)));
}

export default {
  id: "probe",
  /** @param {{on: (hook: string, handler: (event: object, context: {sessionKey?: string}) => Promise<void>) => void}} api */
  register(api) {
    api.on("before_tool_call", async (_, { sessionKey }) => {
      watchKept();
      if (sessionKey?.includes("awaiting")) await timed("http", () => awaitCommit(PROBE_URL, PROBE_TOKEN));
    });
    api.on("before_dispatch", async (_, { sessionKey }) => {
      if (sessionKey?.includes("profile-on")) stopProfile = await startProfile(PROBE_PLUGIN);
      if (sessionKey?.includes("profile-off")) samples.push(`profile ${await stopProfile?.()}\n`);
    });
    setInterval(() => samples.length > 0 && appendFile(PROBE_SAMPLES, samples.splice(0).join("")), 250).unref();
  },
};
