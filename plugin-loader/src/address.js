// How each channel wants a chat's address for sending. Kept learns most addresses from an incoming message, which
// spells them so. Those from a command, a session's key or a run that no person began are spelled otherwise.

/**
 * The spellings to try, the likeliest first. All of them name the same chat, or none.
 * @param {string} channel
 * @param {string} to
 * @param {boolean} [direct]
 * @returns {string[]}
 */
export function spellings(channel, to, direct) {
  const id = to.startsWith(`${channel}:`) ? to.slice(channel.length + 1) : to;
  switch (channel) {
    case "discord": {
      // A bare id may be a person's or a channel's, and a direct chat has both. No id is used for two things.
      const either = [`user:${id}`, `channel:${id}`];
      if (/^\d+$/.test(id)) return direct ? either : either.reverse();
      return [withKind(id, direct)];
    }
    case "slack": {
      const inWorkspace = /team:\w+:(user|channel):\w+$/.exec(id);
      return [inWorkspace?.[0] ?? withKind(id, /^[UW]/i.test(id))];
    }
    case "mattermost":
    case "msteams":
      return [withKind(id, direct)];
    case "imessage":
      return [!direct && /^(group:)?\d+$/.test(id) ? `chat_id:${id.replace("group:", "")}` : to];
    case "signal":
      return [/^[\w+/]{43}=$/.test(id) ? `group:${id}` : to];
    default:
      return [to];
  }
}

/**
 * @param {string} id
 * @param {boolean} [isPerson]
 */
function withKind(id, isPerson) {
  if (/^(user|channel|conversation):/.test(id)) return id;
  return id.startsWith("group:") ? id.replace("group:", "channel:") : `${isPerson ? "user" : "channel"}:${id}`;
}
