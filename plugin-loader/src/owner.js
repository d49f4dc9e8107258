// Where the gateway's owner is reached, going by commands.ownerAllowFrom.
import { spellings } from "./address.js";

/** @import { Gateway, GatewayConfig } from "./types.js" */

/** Wildcards, and how the channels spell groups, rooms and roles. */
const NOT_A_PERSON = /\*|^[-#!]|^(group|channel|room|role|conversation|chat_id|chat_guid):|@(g\.us|newsletter|broadcast)$/i;

/** @param {GatewayConfig | undefined} config */
function owners(config) {
  return (config?.commands?.ownerAllowFrom ?? []).map((entry) => String(entry).trim());
}

/**
 * The owner's direct chat. An entry that could be a group is never one.
 * @param {GatewayConfig} config
 */
export function ownerChat(config) {
  for (const entry of owners(config)) {
    const [, name, id] = /^([\w-]+):(.+)$/.exec(entry) ?? [];
    const channel = name?.toLowerCase();
    if (!channel || NOT_A_PERSON.test(id) || !config.channels?.[channel] || config.channels[channel].enabled === false) continue;
    return { channel, to: spellings(channel, id, true)[0] };
  }
  return undefined;
}

/**
 * Whether a scheduled job delivers to an owner's direct chat.
 * @param {Gateway} gateway
 * @param {{channel?: string, accountId?: string, to?: string}} [delivery]
 */
export async function isOwnersChat(gateway, { channel, accountId, to = "" } = {}) {
  const id = to.replace(`${channel}:`, "").replace(/^user:/, "");
  return id !== "" && !NOT_A_PERSON.test(id) && gateway.isOwner({ channel, accountId, senderId: id });
}
