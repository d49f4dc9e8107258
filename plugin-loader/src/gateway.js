// What the running service can do in its gateway.
import { presentationOf } from "./buttons.js";

/** @import { Api, Gateway, ServiceContext } from "./types.js" */

/**
 * @param {Api} api
 * @param {ServiceContext} [service]
 * @returns {Gateway}
 */
export function gatewayOf(api, service) {
  const config = () => api.runtime.config?.current?.() ?? api.config;
  /** @type {Promise<typeof import("openclaw/plugin-sdk/command-auth-native")> | undefined} */
  let authorization;
  return {
    config,
    loadedByRequest: import("openclaw/plugin-sdk/plugin-runtime")
      .then((sdk) => Boolean(sdk.getPluginRuntimeGatewayRequestScope()?.client))
      .catch(() => false), // An OpenClaw without this loads no plugin on request.
    run: (params) => api.runtime.subagent.run(params),
    complete: (params) => api.runtime.llm.complete(params),
    completeAsAgent: (params) => api.runtime.subagent.complete(params),
    directories: (agent) => ({
      agentDir: api.runtime.agent.resolveAgentDir(config(), agent),
      workspace: api.runtime.agent.resolveAgentWorkspaceDir(config(), agent),
    }),
    scheduledJobs: async () => service?.getCron?.()?.list({ includeDisabled: true }),
    tasks: async (sessionKey) => api.runtime.tasks?.async?.runs.bindSession({ sessionKey }).list(),

    async watchMessages(listener, signal) {
      const { onInternalDiagnosticEvent } = await import("openclaw/plugin-sdk/diagnostic-runtime");
      if (signal.aborted) return;
      // The filter spares the gateway a copy of every other event. An older OpenClaw ignores it.
      const stop = onInternalDiagnosticEvent((event) => event.type === "message.processed" && listener(event), { include: ["message.processed"] });
      signal.addEventListener("abort", stop);
    },

    async isOwner({ channel, accountId, senderId, gatewayClientScopes }) {
      authorization ??= import("openclaw/plugin-sdk/command-auth-native"); // each import() takes a millisecond, even of a loaded module
      const { resolveCommandAuthorization } = await authorization;
      const ctx = { Provider: channel, AccountId: accountId, SenderId: senderId, GatewayClientScopes: gatewayClientScopes };
      return resolveCommandAuthorization({ ctx, cfg: config(), commandAuthorized: false }).senderIsOwner;
    },

    async send(chat, text, agentId, buttons) {
      const { buildOutboundSessionContext, sendDurableMessageBatch } = await import("openclaw/plugin-sdk/channel-outbound");
      const cfg = config();
      // The agent decides which files a reply may attach. Left to itself, OpenClaw would send again after each failure.
      const session = agentId ? buildOutboundSessionContext({ cfg, agentId }) : undefined;
      const payloads = [{ text, presentation: presentationOf(buttons) }];
      const { status, error } = await sendDurableMessageBatch({ cfg, ...chat, session, payloads, deliveryRetryOwner: "caller" });
      if (status === "sent") return;
      throw Object.assign(new Error(error?.message ?? `the channel's answer was ${status}`), { unsent: status === "failed" });
    },

    async append(agentId, sessionKey, text) {
      const { appendAssistantMirrorMessageByIdentity } = await import("openclaw/plugin-sdk/session-transcript-runtime");
      const sessionId = api.runtime.agent.session.getSessionEntry({ agentId, sessionKey })?.sessionId;
      const result = await appendAssistantMirrorMessageByIdentity({ config: config(), agentId, sessionKey, sessionId, text });
      if (!result.ok) throw new Error(result.reason);
    },
  };
}
