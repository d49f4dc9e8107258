// The plugin's settings. OpenClaw has checked them against the manifest, which also holds the defaults.
import os from "node:os";
import path from "node:path";
import manifest from "../openclaw.plugin.json" with { type: "json" };
import pack from "../package.json" with { type: "json" };

/** @import { Api, GatewayConfig, Settings } from "./types.js" */

export const version = pack.version;

const defaults = Object.fromEntries(
  Object.entries(manifest.configSchema.properties).flatMap(([key, schema]) => ("default" in schema ? [[key, schema.default]] : [])),
);

/**
 * @param {Api} api
 * @returns {Settings}
 */
export function readSettings(api) {
  const given = api.pluginConfig ?? {};
  const stateDir = absolute(process.env.OPENCLAW_STATE_DIR?.trim() || "~/.openclaw");
  const dataDir = path.join(stateDir, "kept");
  return /** @type {Settings} */ ({
    ...defaults,
    // A copy, because what the gateway hands over may be a proxy that cannot be sent to a worker.
    ...JSON.parse(JSON.stringify(given)),
    ledgerRoot: absolute(given.ledgerRoot?.trim() || dataDir),
    logRoot: absolute(given.logRoot?.trim() || dataDir),
    home: os.homedir(),
    stateDir,
    workspaces: workspaces(api.config, stateDir),
    root: api.rootDir,
    version,
    openclaw: api.runtime?.version ?? "",
    mainKey: api.config?.session?.mainKey ?? "",
    globalScope: api.config?.session?.scope === "global",
    toolOnlyChats: hasToolOnlyChats(api.config),
    quietGroups: quietGroups(api.config),
    conversationAccess: api.config?.plugins?.entries?.kept?.hooks?.allowConversationAccess === true,
  });
}

/** @param {GatewayConfig | undefined} config */
function hasToolOnlyChats(config) {
  const { visibleReplies, groupChat } = config?.messages ?? {};
  return [visibleReplies, groupChat?.visibleReplies].includes("message_tool") || groupChat?.unmentionedInbound === "room_event";
}

/**
 * Whether a message in a group may go unanswered, by channel. The key "" stands for the channels that are not listed.
 * @param {GatewayConfig | undefined} config
 * @returns {Record<string, boolean>}
 */
function quietGroups(config) {
  // No hook tells a room's chatter from a message that names the agent.
  if (config?.messages?.groupChat?.unmentionedInbound === "room_event") return { "": true };
  const policies = Object.entries({ ...config?.surfaces, "": config?.agents?.defaults });
  return Object.fromEntries(policies.flatMap(([channel, of]) => (of?.silentReply?.group ? [[channel, of.silentReply.group === "allow"]] : [])));
}

/**
 * Where each agent's relative paths start. The key "" stands for the agents that are not listed.
 * @param {GatewayConfig | undefined} config
 * @param {string} stateDir
 * @returns {Record<string, string>}
 */
function workspaces(config, stateDir) {
  const { list = [], entries = {}, defaults: common = {} } = config?.agents ?? {};
  const first = absolute(common.cwd || common.workspace || process.env.OPENCLAW_WORKSPACE_DIR || path.join(stateDir, "workspace"));
  const agents = [...list, ...Object.entries(entries).map(([id, agent]) => ({ ...agent, id }))];
  const own = agents.map(({ id, cwd, workspace }) => {
    const usual = common.workspace ? path.join(common.workspace, id) : path.join(stateDir, `workspace-${id}`);
    return [id.toLowerCase(), absolute(cwd || common.cwd || workspace || (id === "main" || agents.length === 1 ? first : usual))];
  });
  return { "": first, ...Object.fromEntries(own) };
}

/** @param {string} directory */
function absolute(directory) {
  return path.resolve(directory.replace(/^~(?=$|\/)/, () => os.homedir()));
}
