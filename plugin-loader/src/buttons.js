// Buttons under the daemon's messages, and what becomes of a press. The daemon decides what each one means.

/** @import { Button, ChatReply, CommandContext, Gateway, GatewayConfig, PressContext } from "./types.js" */

/** OpenClaw hands the plugin each press whose value begins with this and a colon. */
export const NAMESPACE = "kept";

/** The channels that have buttons, and how each replaces a message and takes its buttons away. */
const REPLACE = {
  telegram: (/** @type {PressContext} */ press, /** @type {string} */ text) => press.respond.editMessage({ text, buttons: [] }),
  slack: (/** @type {PressContext} */ press, /** @type {string} */ text) => press.respond.editMessage({ text, blocks: [] }),
  discord: (/** @type {PressContext} */ press, /** @type {string} */ text) => press.respond.editMessage({ text, components: [] }),
};

export const BUTTON_CHANNELS = Object.keys(REPLACE);

/**
 * Whether buttons work in a direct chat. Telegram's can be turned off, for the channel or for one account.
 * @param {GatewayConfig} config
 * @param {string} [channel]
 */
export function hasButtons(config, channel = "") {
  if (channel !== "telegram") return BUTTON_CHANNELS.includes(channel);
  const telegram = config.channels?.telegram;
  return [telegram, ...Object.values(telegram?.accounts ?? {})].every((account) => {
    const capabilities = account?.capabilities;
    if (!Array.isArray(capabilities)) return !/^(off|group)$/i.test(capabilities?.inlineButtons ?? "");
    return capabilities.length === 0 || capabilities.some((name) => /^inlineButtons$/i.test(name));
  });
}

/**
 * Rows of buttons as OpenClaw takes them in a payload.
 * @param {Button[][]} [rows]
 */
export function presentationOf(rows) {
  const button = (/** @type {Button} */ { label, press }) => ({ label, reusable: true, action: { type: "callback", value: `${NAMESPACE}:${press}` } });
  return rows && { blocks: rows.map((row) => ({ type: "buttons", buttons: row.map(button) })) };
}

/**
 * A press as the /kept that its sender might have typed in that chat.
 * @param {PressContext} press
 * @returns {CommandContext}
 */
export function asCommand({ channel, accountId, senderId, conversationId, auth, callback, interaction }) {
  // Slack names a direct chat by an id of its own, which begins with D.
  const from = channel === "slack" && conversationId.startsWith("D") ? `user:${senderId}` : conversationId;
  return { channel, accountId, senderId, from, isAuthorizedSender: auth.isAuthorizedSender, press: (callback ?? interaction)?.payload };
}

/**
 * Shows the result in the message's place, or else to the sender alone.
 * @param {PressContext} press
 * @param {ChatReply} reply
 * @param {Gateway} [gateway]
 */
export async function answerPress(press, { text, replaces }, gateway) {
  const { channel, accountId, senderId, callback } = press;
  if (replaces) await REPLACE[channel](press, text);
  // Slack and Discord show a reply only to whoever pressed. Telegram shows it to the whole chat.
  else if (channel !== "telegram" || callback?.chatId === senderId) await press.respond.reply({ text });
  else await gateway?.send({ channel, accountId, to: senderId }, text, "");
}
