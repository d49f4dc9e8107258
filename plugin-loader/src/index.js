// Kept's OpenClaw plugin. It carries hooks to the guest, and the guest's answers to the gateway and the
// daemon. No fault of its own fails a turn, and only a gate stops a tool.
import manifest from "../openclaw.plugin.json" with { type: "json" };
import { BUTTON_CHANNELS, NAMESPACE } from "./buttons.js";
import { gatewayOf } from "./gateway.js";
import { withoutTags } from "./history.js";
import { Runtime } from "./runtime.js";
import { readSettings, version } from "./settings.js";

/** @import { Api, CommandContext, Gateway, PressContext, ServiceContext } from "./types.js" */

// Never add reply_payload_sending, message_sending or before_agent_finalize. While any plugin has one of them, OpenClaw
// shows no live previews, or holds back streamed blocks, in every chat.
const HOOKS = [
  "session_start",
  "before_prompt_build",
  "before_tool_call",
  "after_tool_call",
  "llm_output",
  "agent_end",
  "session_end",
  "subagent_spawned",
  "subagent_ended",
  "cron_changed",
  "message_received",
  "before_dispatch",
  "message_sent",
];

// One process evaluates this module several times, and again at each reload. All copies share one runtime.
const SHARED = Symbol.for(`kept.runtime@${version}`);
const shared = /** @type {{[SHARED]?: Runtime}} */ (globalThis);

export default {
  id: manifest.id,
  name: manifest.name,
  // `openclaw plugins validate` compares this with the manifest. Kept's tools come by MCP.
  [Symbol.for("openclaw.plugin-sdk.tool-plugin.metadata")]: { ...manifest, tools: [] },

  /** @param {Api} api */
  register(api) {
    const runtime = (shared[SHARED] ??= new Runtime());
    const settings = readSettings(api);
    /** @type {Gateway | undefined} */
    let gateway;
    runtime.offer(settings);

    for (const hook of HOOKS) api.on(hook, (event, context) => runtime.hook(hook, { event, context }));
    api.on("before_agent_reply", (event, context) => runtime.refusal({ event, context }), { eligibleTriggers: ["cron", "heartbeat"] });
    api.on("before_message_write", withoutTags);
    api.agent.events.registerAgentEventSubscription({
      id: "kept",
      streams: ["lifecycle", "tool", "plan"],
      handle(/** @type {unknown} */ event) {
        const hook = hookOfStream(event);
        return hook && runtime.hook(hook, { event, context: undefined });
      },
    });
    api.registerService({
      id: "kept",
      start: (/** @type {ServiceContext} */ service) => runtime.start(settings, (gateway = gatewayOf(api, service))),
      stop: () => runtime.stop(gateway),
    });
    api.registerCommand({
      name: "kept",
      description: "Show what is owed or late, and answer, approve or close it",
      acceptsArgs: true,
      requireAuth: true,
      handler: async (/** @type {CommandContext} */ context) => ({ text: (await runtime.command(context)).text }),
    });
    for (const channel of BUTTON_CHANNELS) {
      api.registerInteractiveHandler({ channel, namespace: NAMESPACE, handler: (/** @type {PressContext} */ press) => runtime.press(press) });
    }
  },
};

/** @param {any} event */
function hookOfStream(event) {
  try {
    if (event.stream === "plan") return "plan";
    if (event.stream !== "tool") return "lifecycle";
    // Only Codex, whose events have an itemId, says more here than in a tool's own hook.
    return event.data.phase === "result" && event.data.itemId ? "tool_result" : undefined;
  } catch {
    return undefined; // What cannot be read is no event.
  }
}
