// Codex and Claude Code have settings of their own, which can send a turn anywhere. OpenClaw makes the reader's call
// without them, so it would go to OpenAI or Anthropic. This finds such settings. Whatever might be one counts.
import fs from "node:fs/promises";
import os from "node:os";
import path from "node:path";

/** @import { CodexConfig, Gateway } from "./types.js" */

/**
 * Names a setting that may send a model's turns where a read would not follow. Rejects if it cannot read one.
 * It goes by the provider, since no hook says for certain which runtime ran a turn.
 * @param {Gateway} gateway
 * @param {string} agent
 * @param {string} model provider/model
 * @param {NodeJS.ProcessEnv} env
 * @returns {Promise<string | undefined>}
 */
export async function findRedirect(gateway, agent, model, env) {
  const [provider] = model.toLowerCase().split("/");
  const home = env.HOME || os.homedir();
  if (provider === "claude-cli") {
    return firstFile([path.join(env.CLAUDE_CONFIG_DIR || path.join(home, ".claude"), "settings.json")], redirectsClaude);
  }
  if (!["openai", "openai-codex", "codex"].includes(provider)) return undefined;

  const { appServer = {}, supervision } = gateway.config().plugins?.entries?.codex?.config ?? {};
  if (isOwnServer(appServer, env)) return "the Codex plugin's appServer";
  const { agentDir, workspace } = gateway.directories(agent);
  const homes = [path.join(agentDir, "codex-home"), path.join(workspace, ".codex"), "/etc/codex"];
  if (appServer.homeScope === "user" || supervision?.enabled) homes.push(env.CODEX_HOME?.trim() || path.join(home, ".codex"));
  return firstFile(homes.flatMap((dir) => ["config.toml", "managed_config.toml"].map((name) => path.join(dir, name))), redirectsCodex);
}

/**
 * @param {string[]} files
 * @param {(text: string) => boolean} redirects
 */
async function firstFile(files, redirects) {
  for (const file of files) {
    try {
      const text = (await fs.readFile(file, "utf8")).trim(); // of a byte order mark too
      if (text.includes("\0")) throw new Error("not UTF-8");
      if (text && redirects(text)) return file;
    } catch (error) {
      // A parser's message quotes the file, which may hold a key.
      if (!["ENOENT", "ENOTDIR"].includes(Object(error).code)) throw new Error(`${file} cannot be read`, { cause: error });
    }
  }
  return undefined;
}

const CLAUDE_ROUTE = /^ANTHROPIC_\w*(URL|SOCKET)$|^CLAUDE_CODE_USE_(?!POWERSHELL|NATIVE|COWORK)|^(HTTPS?|ALL)_PROXY$/i;
const CLAUDE_USUAL = /^(0|false|https:\/\/api\.anthropic\.com\/?)?$/i;

/** @param {string} json */
function redirectsClaude(json) {
  return Object.entries(JSON.parse(json).env ?? {}).some(([name, value]) => CLAUDE_ROUTE.test(name) && !CLAUDE_USUAL.test(String(value).trim()));
}

const CODEX_ROUTE = /\b(model_provider|openai_base_url|chatgpt_base_url|model_providers\W+openai)\b/;
const CODEX_USUAL = /^\w+\s*=\s*["'](openai|https:\/\/(api\.openai\.com\/v1|chatgpt\.com\/backend-api(\/codex)?)\/?)["']\s*(#.*)?$/;

/**
 * Any mention of a key counts, in any table or spelling, unless its line is a comment or plainly names OpenAI.
 * @param {string} toml
 */
function redirectsCodex(toml) {
  const lines = toml.split(/[\r\n]/).map((line) => line.trim());
  return lines.some((line) => CODEX_ROUTE.test(line) && !line.startsWith("#") && !CODEX_USUAL.test(line));
}

/**
 * Whether Codex is run in a way that has settings beyond those files: elsewhere, by another command, or with arguments.
 * @param {NonNullable<CodexConfig["appServer"]>} appServer
 * @param {NodeJS.ProcessEnv} env
 */
function isOwnServer({ transport = "stdio", command, args }, env) {
  if (transport !== "stdio" || command || env.OPENCLAW_CODEX_APP_SERVER_BIN) return true;
  const line = [args, env.OPENCLAW_CODEX_APP_SERVER_ARGS].flat().join(" ");
  return /model_provider|_base_url|(^|\s)["']?(-p|--profile|--oss|proxy\b)/.test(line);
}
