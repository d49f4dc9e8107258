import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { test } from "node:test";
import { Reader } from "../src/reader.js";

const CLAUDE = "claude-cli/claude-sonnet-5";
const CODEX = "openai/gpt-5.5";
const SETTINGS = ".claude/settings.json";
const TOML = "main/codex-home/config.toml";
const LOCAL = "http://127.0.0.1:4000";
const ownURL = `openai_base_url = "${LOCAL}"\n`;
const withEnv = (env) => JSON.stringify({ model: "opus", env }, null, 2);

/** The ways in which editors save one text. */
const savings = (text) => [text, `\uFEFF${text}`, text.replaceAll("\n", "\r\n"), `\n\t${text.trimEnd()}  `];

/** A reader in a home that holds some files. `ask` gives "read" if the turn left the plugin, and otherwise the failure. */
function home(t, files, { codex, kept, env = () => ({}) } = {}) {
  const dir = fs.mkdtempSync(path.join(os.tmpdir(), "kept-endpoint-"));
  t.after(() => fs.rmSync(dir, { recursive: true }));
  const save = (name, text) => {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), text);
  };
  for (const [name, text] of Object.entries(files)) save(name, text);

  const warnings = [];
  let answer, calls;
  const reader = new Reader(async (_, { event }) => answer.resolve(event), (_, words) => warnings.push(words), { HOME: dir, ...env(dir) });
  reader.start({
    config: () => ({ plugins: { entries: { codex: { config: codex }, kept: { config: kept, llm: { allowAgentIdOverride: true } } } } }),
    directories: (agent) => ({ agentDir: path.join(dir, agent), workspace: path.join(dir, "workspace") }),
    complete: async () => ({ text: `${++calls}` }),
  });
  async function ask(model, agent = "main") {
    [answer, calls] = [Promise.withResolvers(), 0];
    reader.ask({ agent, model, instructions: "Read.", message: "a secret", sessionKey: "s", runId: "r" });
    const { failure } = await answer.promise;
    return calls > 0 ? "read" : failure;
  }
  return { ask, save, warnings };
}

async function eachSaving(t, model, name, texts, want) {
  for (const text of texts.flatMap(savings)) assert.equal(await home(t, { [name]: text }).ask(model), want, text);
}

test("the usual login keeps its reader", async (t) => {
  for (const model of [CLAUDE, CODEX]) assert.equal(await home(t, {}).ask(model), "read");
  await eachSaving(t, CLAUDE, SETTINGS, [
    "",
    '{"permissions": {"allow": ["Bash(echo $ANTHROPIC_BASE_URL)"]}}',
    withEnv({ DISABLE_TELEMETRY: "1", ANTHROPIC_MODEL: "opus", CLAUDE_CODE_USE_POWERSHELL_TOOL: "1" }),
    withEnv({ ANTHROPIC_BASE_URL: "https://api.anthropic.com/", CLAUDE_CODE_USE_BEDROCK: "0", HTTPS_PROXY: "" }),
  ], "read");
  await eachSaving(t, CODEX, TOML, [
    "",
    `model = "gpt-5.5"\n\n[projects."/srv/shop"]\ntrust_level = "trusted"\n[mcp_servers.docs]\nurl = "${LOCAL}"\n`,
    `# ${ownURL}model_provider = 'openai' # again\nopenai_base_url="https://api.openai.com/v1"\n`,
    `[model_providers.openai_spare]\nbase_url = "${LOCAL}"\n`,
  ], "read");
});

test("a turn that Claude Code's settings send elsewhere is not read", (t) => eachSaving(t, CLAUDE, SETTINGS, [
  { ANTHROPIC_BASE_URL: LOCAL },
  { ANTHROPIC_BASE_URL: "https://api.anthropic.com.example" },
  { ANTHROPIC_UNIX_SOCKET: "/run/model.sock" },
  { CLAUDE_CODE_USE_BEDROCK: 1 },
  { CLAUDE_CODE_USE_VERTEX: "true" },
  { CLAUDE_CODE_USE_FOUNDRY: true },
  { https_proxy: LOCAL },
].map(withEnv), "elsewhere"));

test("a turn that Codex's settings send elsewhere is not read", (t) => eachSaving(t, CODEX, TOML, [
  ownURL,
  `model = "gpt-5.5"\n"openai_base_url"='${LOCAL}/#v1' # was "https://api.openai.com/v1"\n`,
  `chatgpt_base_url = """\n${LOCAL}"""\n`,
  `model_provider = "azure"\n[model_providers.azure]\nbase_url = "${LOCAL}"\n`,
  `[model_providers."openai"]\nbase_url = "${LOCAL}"\n`,
  'profile = "home"\nprofiles = { home = { model_provider = "ollama" } }\n',
], "elsewhere"));

test("settings that cannot be read stop the reader until they are mended, and are not quoted", async (t) => {
  for (const [model, name, text] of [[CLAUDE, SETTINGS, '{"env": {"KEY": sk-secret,}}'], [CODEX, TOML, Buffer.from(`\uFEFF${ownURL}`, "utf16le")]]) {
    const { ask, save, warnings } = home(t, { [name]: text });
    assert.equal(await ask(model), "elsewhere");
    assert.ok(warnings[0].includes(`${name} cannot be read`) && !warnings[0].includes("secret"), warnings[0]);
    save(name, "");
    assert.equal(await ask(model), "read");
  }
});

test("the settings that count are those which the turn's program uses", async (t) => {
  const claudes = withEnv({ ANTHROPIC_BASE_URL: LOCAL });
  const users = { appServer: { homeScope: "user" } };
  for (const [want, model, files, options] of [
    ["read", CODEX, { ".codex/config.toml": ownURL, "other/codex-home/config.toml": ownURL, [SETTINGS]: claudes }],
    ["read", "anthropic/claude-sonnet-5", { [SETTINGS]: claudes, [TOML]: ownURL }],
    ["read", CODEX, {}, { codex: { appServer: { args: ["app-server", "-c", "model_context_window=922000"] } } }],
    ["elsewhere", CODEX, { "workspace/.codex/config.toml": ownURL }],
    ["elsewhere", CODEX, { ".codex/config.toml": ownURL }, { codex: users }],
    ["elsewhere", CODEX, { ".codex/config.toml": ownURL }, { codex: { supervision: { enabled: true } } }],
    ["elsewhere", CODEX, { "moved/config.toml": ownURL }, { codex: users, env: (dir) => ({ CODEX_HOME: `${dir}/moved` }) }],
    ["elsewhere", CLAUDE, { "moved/settings.json": claudes }, { env: (dir) => ({ CLAUDE_CONFIG_DIR: `${dir}/moved` }) }],
    ["elsewhere", CODEX, {}, { codex: { appServer: { args: ["app-server", "-c", ownURL] } } }],
    ["elsewhere", CODEX, {}, { env: () => ({ OPENCLAW_CODEX_APP_SERVER_ARGS: "--profile home app-server" }) }],
    ["elsewhere", CODEX, {}, { codex: { appServer: { transport: "websocket" } } }],
    ["elsewhere", CODEX, {}, { codex: { appServer: { command: "/opt/wrapper" } } }],
  ]) {
    assert.equal(await home(t, files, options).ask(model), want, JSON.stringify([model, files, options]));
  }
});

test("an endpoint that was taken out of a file still counts, as a running program keeps it", async (t) => {
  const { ask, save } = home(t, {});
  assert.equal(await ask(CODEX), "read");
  for (const text of [ownURL, ""]) {
    save(TOML, text);
    assert.deepEqual([await ask(CODEX), await ask(CODEX, "other")], ["elsewhere", "read"]);
  }
});

test("the model that readerModel names reads, wherever the turn went", async (t) => {
  assert.equal(await home(t, { [TOML]: ownURL }, { kept: { readerModel: ` ${CODEX}` } }).ask(CODEX), "read");
  assert.equal(await home(t, { [TOML]: ownURL }, { kept: { readerModel: "home/small" } }).ask(CODEX), "elsewhere");
});
