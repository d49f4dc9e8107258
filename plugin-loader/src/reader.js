// Puts a reply to the model that wrote it. No turn waits for this, and after any fault the guest is given no text.
import { reason } from "./warn.js";
import { within } from "./within.js";

/** @import { Gateway, GatewayConfig, Payload, Read, Warn } from "./types.js" */

const READ_MS = 20_000;

/**
 * Never rejects.
 * @param {Gateway | undefined} gateway
 * @param {Read} read
 * @param {(hook: string, payload: Payload) => Promise<unknown>} hook
 * @param {Warn} warn
 */
export async function askReader(gateway, { agent, model, instructions, message, sessionKey, runId }, hook, warn) {
  let text;
  try {
    // A session may have used another model than its agent's. OpenClaw refuses that one unless the operator has allowed it,
    // so the words never reach a provider that has not seen them.
    const other = gateway && model !== usualModel(gateway.config(), agent) ? { model } : {};
    const completion = gateway?.complete({ agentId: agent, message, extraSystemPrompt: instructions, timeoutMs: READ_MS, ...other });
    text = completion && (await within(READ_MS, completion))?.text;
  } catch (error) {
    warn("reader", `the reader failed, so grammar read the reply: ${reason(error)}`);
  }
  await hook("reading", { event: { sessionKey, runId, text }, context: undefined });
}

/**
 * @param {GatewayConfig} config
 * @param {string} agent
 * @returns {string | undefined} provider/model
 */
function usualModel({ agents }, agent) {
  const own = agents?.entries?.[agent] ?? agents?.list?.find(({ id }) => id === agent);
  const [named] = [own?.model, agents?.defaults?.model].flatMap((model) => (typeof model === "string" ? model : (model?.primary ?? [])));
  return Object.entries(agents?.defaults?.models ?? {}).find(([, { alias }]) => alias === named)?.[0] ?? named;
}
