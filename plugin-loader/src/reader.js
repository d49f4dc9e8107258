// Puts a turn to the reader. No turn waits for this, and after any fault the guest is told that there is no answer.
import { findRedirect } from "./endpoint.js";
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { Completion, Gateway, GatewayConfig, Payload, Read, Warn } from "./types.js" */

const READ_MS = 20_000;

export class Reader {
  /** @type {Gateway | undefined} */
  #gateway;
  /** @type {Map<AbortController, Promise<unknown>>} the reads under way */
  #reads = new Map();
  /** @type {Map<string, string>} by agent and provider, since a running program keeps a setting that has left its file */
  #redirects = new Map();
  #env;
  #hook;
  #warn;

  /**
   * @param {(hook: string, payload: Payload) => Promise<unknown>} hook
   * @param {Warn} warn
   * @param {NodeJS.ProcessEnv} [env]
   */
  constructor(hook, warn, env = process.env) {
    this.#env = env;
    this.#hook = hook;
    this.#warn = warn;
  }

  /** @param {Gateway} gateway */
  start(gateway) {
    this.#gateway = gateway;
  }

  /** Gives up the reads under way, so that grammar's readings stand and no wake-up's answer is left unsent. */
  async stop() {
    this.#gateway = undefined;
    for (const read of this.#reads.keys()) read.abort();
    await Promise.all(this.#reads.values());
  }

  /** @param {Read} read */
  ask(read) {
    const giveUp = new AbortController();
    const { sessionKey, runId } = read;
    const answered = this.#answer(read, giveUp).then((answer) => this.#hook("reading", { event: { ...answer, sessionKey, runId }, context: undefined }));
    this.#reads.set(giveUp, answered.finally(() => this.#reads.delete(giveUp)));
  }

  /**
   * Never rejects. A failure is a word of guest/observed.ReadFailure.
   * @param {Read} read
   * @param {AbortController} giveUp
   * @returns {Promise<Completion | {failure: string}>}
   */
  async #answer(read, giveUp) {
    const { signal } = giveUp;
    if (!this.#gateway || !read.model) return { failure: "error" };
    try {
      const stopped = new Promise((resolve) => signal.addEventListener("abort", () => resolve(undefined)));
      return (await within(READ_MS, Promise.race([stopped, this.#read(this.#gateway, read, signal)]))) ?? { failure: "timeout" };
    } catch (error) {
      // A provider's message may quote the request, so only OpenClaw's own refusal is logged in words.
      const { code = "" } = Object(error);
      const refused = code === REFUSED;
      this.#warn("reader", `the reader failed, so grammar read the reply: ${refused ? reason(error) : `${read.model} gave an error ${code}`}`);
      return { failure: refused ? "refused" : "error" };
    } finally {
      giveUp.abort();
    }
  }

  /**
   * @param {Gateway} gateway
   * @param {Read} read
   * @param {AbortSignal} signal
   * @returns {Promise<Completion | {failure: string}>}
   */
  async #read(gateway, read, signal) {
    const doubt = await this.#doubt(gateway, read).catch(reason);
    if (doubt !== undefined) {
      this.#warn("reader", `grammar read the reply, since a read might not go where the turn went: ${doubt}. Set readerModel`);
      return { failure: "elsewhere" };
    }
    signal.throwIfAborted();
    const { text, usage } = await complete(gateway, read, signal);
    return { text, usage };
  }

  /**
   * Says why a read might reach a provider that did not see the turn, and that the operator has not named.
   * @param {Gateway} gateway
   * @param {Read} read
   */
  async #doubt(gateway, { agent, model }) {
    if (gateway.config().plugins?.entries?.kept?.config?.readerModel?.trim() === model) return undefined;
    const key = `${agent}/${model.split("/")[0]}`;
    const setting = this.#redirects.get(key) ?? (await findRedirect(gateway, agent, model, this.#env));
    if (setting === undefined) return undefined;
    this.#redirects.set(key, setting);
    return `${setting} may name another endpoint`;
  }
}

const REFUSED = "LLM_COMPLETION_NOT_AUTHORIZED";

/**
 * Asks the one model that the guest has named. OpenClaw tries no fallback model in either call.
 * @param {Gateway} gateway
 * @param {Read} read
 * @param {AbortSignal} signal
 * @returns {Promise<Completion>}
 */
async function complete(gateway, { agent: agentId, model, instructions, message }, signal) {
  const config = gateway.config();
  const other = isUsualModel(config, agentId, model) ? {} : { model };
  const timeoutMs = 2 * READ_MS; // the signal ends it sooner
  if (config.plugins?.entries?.kept?.llm?.allowAgentIdOverride) {
    const execution = { mode: "isolated-agent-runtime", timeoutMs };
    const messages = [{ role: "user", content: message }];
    return gateway.complete({ agentId, ...other, systemPrompt: instructions, messages, execution, signal, purpose: "kept.reader" });
  }
  // Where `ledgerd connect` has not granted that, an agent's usual model can still be asked, but reports no usage.
  if (other.model !== undefined) {
    throw Object.assign(new Error(`Kept may not use ${model}; run ledgerd connect`), { code: REFUSED });
  }
  return gateway.completeAsAgent({ agentId, message, extraSystemPrompt: instructions, timeoutMs, signal });
}

/**
 * @param {GatewayConfig} config
 * @param {string} agent
 * @param {string} model provider/model, where the provider may be the runtime that the settings choose for that model
 */
function isUsualModel({ agents }, agent, model) {
  const own = agents?.entries?.[agent] ?? agents?.list?.find(({ id }) => id === agent);
  const [named = ""] = [own?.model, agents?.defaults?.model].flatMap((given) => (typeof given === "string" ? given : (given?.primary ?? [])));
  const models = agents?.defaults?.models ?? {};
  const usual = Object.keys(models).find((name) => models[name].alias === named) ?? named;
  const runtime = models[usual]?.agentRuntime?.id;
  return model === usual || (runtime !== undefined && model === usual.replace(/^[^/]*/, runtime));
}
