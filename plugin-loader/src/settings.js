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
  const home = path.join(absolute(process.env.OPENCLAW_STATE_DIR?.trim() || "~/.openclaw"), "kept");
  return /** @type {Settings} */ ({
    ...defaults,
    // A copy, because what the gateway hands over may be a proxy that cannot be sent to a worker.
    ...JSON.parse(JSON.stringify(given)),
    ledgerRoot: absolute(given.ledgerRoot?.trim() || home),
    logRoot: absolute(given.logRoot?.trim() || home),
    root: api.rootDir,
    version,
    openclaw: api.runtime?.version ?? "",
    mainKey: api.config?.session?.mainKey ?? "",
    globalScope: api.config?.session?.scope === "global",
    toolOnlyChats: hasToolOnlyChats(api.config),
    conversationAccess: api.config?.plugins?.entries?.kept?.hooks?.allowConversationAccess === true,
  });
}

/** @param {GatewayConfig | undefined} config */
function hasToolOnlyChats(config) {
  const { visibleReplies, groupChat } = config?.messages ?? {};
  return [visibleReplies, groupChat?.visibleReplies].includes("message_tool") || groupChat?.unmentionedInbound === "room_event";
}

/** @param {string} directory */
function absolute(directory) {
  return path.resolve(directory.replace(/^~(?=$|\/)/, () => os.homedir()));
}
