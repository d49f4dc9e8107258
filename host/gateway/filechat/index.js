// A chat channel made of files under FILECHAT_DIR. Each file in inbox/ is a message from a person, and is
// moved to handled/ once OpenClaw is done with it, where it holds how long that took. Whatever OpenClaw
// sends is a line of sent.jsonl.
import { randomUUID } from "node:crypto";
import { appendFileSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const channel = "filechat";
const dir = process.env.FILECHAT_DIR ?? ".";

/**
 * @param {string} address a chat, with or without the channel's prefix
 * @param {string} text
 */
function send(address, text) {
  const to = address.replace(`${channel}:`, "");
  if (to.startsWith("unreachable")) throw new Error(`${to} cannot be reached`);
  appendFileSync(join(dir, "sent.jsonl"), JSON.stringify({ to, text }) + "\n");
  return { channel, messageId: randomUUID() };
}

/**
 * Hands one message to OpenClaw the way that its own channels do.
 * @param {any} runtime OpenClaw's api.runtime.channel
 * @param {any} cfg
 * @param {{from: string, group: string, session: string, text: string}} message
 */
async function receive(runtime, cfg, { from, group, session, text }) {
  const agentId = session.split(":")[1];
  const chat = group || from;
  await runtime.inbound.dispatchReply({
    cfg,
    channel,
    agentId,
    routeSessionKey: session,
    storePath: runtime.session.resolveStorePath(cfg.session?.store, { agentId }),
    ctxPayload: runtime.reply.finalizeInboundContext({
      Body: text,
      CommandBody: text,
      CommandAuthorized: true,
      CommandSource: text.startsWith("/") ? "text" : undefined,
      SessionKey: session,
      MessageSid: randomUUID(),
      SenderId: from,
      From: `${channel}:${chat}`,
      To: chat,
      ChatType: group ? "group" : "direct",
      WasMentioned: true,
      Provider: channel,
      Surface: channel,
      OriginatingChannel: channel,
      OriginatingTo: chat,
    }),
    recordInboundSession: runtime.session.recordInboundSession,
    dispatchReplyWithBufferedBlockDispatcher: runtime.reply.dispatchReplyWithBufferedBlockDispatcher,
    replyOptions: { sourceReplyDeliveryMode: "automatic" },
    delivery: {
      observeMessageSent: true,
      deliver: async (/** @type {{text: string}} */ reply) => ({ messageIds: [send(chat, reply.text).messageId] }),
    },
  });
}

/**
 * Watches the inbox until OpenClaw stops the channel.
 * @param {any} api
 * @param {AbortSignal} stopped
 */
function watchInbox(api, stopped) {
  const timer = setInterval(() => {
    for (const name of readdirSync(join(dir, "inbox"))) {
      const taken = join(dir, name);
      renameSync(join(dir, "inbox", name), taken);
      const start = performance.now();
      receive(api.runtime.channel, api.runtime.config.current(), JSON.parse(readFileSync(taken, "utf8")))
        .catch((error) => api.logger.error(`${channel}: ${error}`))
        .finally(() => {
          writeFileSync(taken, `${(performance.now() - start).toFixed(3)}ms`);
          renameSync(taken, join(dir, "handled", name));
        });
    }
  }, 25);
  return new Promise((resolve) => stopped.addEventListener("abort", () => resolve(clearInterval(timer))));
}

export default {
  id: channel,
  /** @param {any} api */
  register(api) {
    api.registerChannel({
      plugin: {
        id: channel,
        meta: { id: channel, label: "File chat", selectionLabel: "File chat", docsPath: "/", blurb: "For tests" },
        capabilities: { chatTypes: ["direct", "group"] },
        config: {
          listAccountIds: () => ["default"],
          resolveAccount: () => ({ accountId: "default", enabled: true }),
          isConfigured: () => true,
          // Slack lowers the case of a sender's id, and WhatsApp drops its plus.
          formatAllowFrom: (/** @type {{allowFrom: string[]}} */ { allowFrom }) => allowFrom.map((id) => id.toLowerCase().replace("+", "")),
        },
        messaging: { targetResolver: { looksLikeId: () => true } },
        gateway: { startAccount: (/** @type {any} */ account) => watchInbox(api, account.abortSignal) },
        outbound: { deliveryMode: "direct", sendText: async (/** @type {any} */ { to, text }) => send(to, text) },
      },
    });
  },
};
