package hooks

import (
	"kept/guest/effect"
	"kept/guest/wire"
)

// maxScript bounds the command or the patch that is searched for paths.
const maxScript = 64 << 10

// ToolCall is the part of an [Envelope] that the hooks about tool calls fill.
type ToolCall struct {
	// A tool call and a few of its arguments.
	Tool           string  `json:"tool"`
	spelled        string  // Tool as the runtime has it
	Call           string  `json:"call"`
	ToolKind       string  `json:"toolKind"`
	HasCode        bool    `json:"hasCode"`
	Action         string  `json:"action"`
	URI            string  `json:"uri"`
	ToChannel      string  `json:"toChannel"`
	To             string  `json:"to"`
	ToMany         bool    `json:"toMany"`
	Attaches       bool    `json:"attaches"`
	Commitment     string  `json:"commitment"`
	Timeout        float64 `json:"timeout"`
	TimeoutSeconds float64 `json:"timeoutSeconds"`
	TimeoutMs      float64 `json:"timeoutMs"`
	Command        string  `json:"command"`
	Patch          string  `json:"patch"`
	Path           string  `json:"path"`
	Media          string  `json:"media"`
	Paths          Texts   `json:"paths"`
	Workdir        string  `json:"workdir"`
	Label          string  `json:"label"`   // a sub-agent's, or a scheduled job's name
	Outcome        string  `json:"outcome"` // of a done
	ProcessAsked   string  `json:"processAsked"`
	Arguments      Texts   `json:"arguments"`
	Decision       string  `json:"decision"`

	// A tool's result.
	Structured bool     `json:"structured"`
	Failed     bool     `json:"failed"`
	Success    *bool    `json:"success"`
	Status     string   `json:"status"`
	ExitCode   *float64 `json:"exitCode"`
	Process    string   `json:"process"`
	DurationMs float64  `json:"ms"`

	// What a tool's result says that it has started.
	Task        string `json:"task"`
	TaskRun     string `json:"taskRun"`
	TaskSession string `json:"taskSession"`
}

// toolHooks is the hooks about tool calls. run is the fields that name a run.
func toolHooks(run []Field, s Settings) Manifest {
	call := with(run,
		text("tool", maxKey, "event.toolName", "context.toolName"),
		text("call", maxKey, "event.toolCallId", "context.toolCallId"))
	// Either tool hook may come alone, so both carry what tells a work tool from the others.
	tool := with(call,
		text("toolKind", maxWord, "event.toolKind", "context.toolKind"),
		field("hasCode", AsTruthy, "event.params.code"),
		text("action", maxWord, "event.params.action"),
		text("uri", len(resourceScheme), "event.params.uri"),
		text("toChannel", maxWord, "event.params.channel"),
		text("to", wire.MaxID, "event.params.target", "event.params.to", "event.params.channelId"),
		field("toMany", AsTruthy, "event.params.targets"))

	m := Manifest{
		"before_tool_call": with(with(tool, pathFields(s.LedgerRoot)...),
			text("chat", wire.MaxID, "context.channelId"),
			text("channel", maxWord, "context.requester.channel"),
			text("account", wire.MaxID, "context.requester.accountId"),
			text("sender", wire.MaxID, "context.requester.senderId"),
			field("owner", AsBool, "context.requester.senderIsOwner"),
			field("timeout", AsNumber, "event.params.timeout"),
			field("timeoutSeconds", AsNumber, "event.params.timeoutSeconds"),
			field("timeoutMs", AsNumber, "event.params.timeoutMs")),
		"approval": with(call, text("decision", maxWord, "event.decision")),
		"after_tool_call": with(tool,
			text("command", effect.MaxCommand, "event.params.command", "event.params.cmd"),
			text("commitment", maxWord, "event.params.commitmentId"),
			field("structured", AsObject, "event.result"),
			field("failed", AsTruthy, "event.error", "event.result.isError", "event.result.details.timedOut"),
			field("success", AsBool, "event.result.details.ok", "event.result.details.success"),
			text("status", maxWord, "event.result.details.status"),
			field("exitCode", AsNumber, "event.result.details.exitCode"),
			text("process", maxWord, "event.result.details.sessionId"),
			text("child", maxKey, "event.result.details.childSessionKey"),
			text("label", maxName, "event.params.label"),
			text("outcome", maxPrompt, "event.params.outcome"),
			field("attaches", AsTruthy, "event.params.media", "event.params.mediaUrl", "event.params.path", "event.params.filePath",
				"event.params.buffer", "event.params.attachments"),
			text("processAsked", maxWord, "event.params.sessionId"),
			text("task", wire.MaxID, "event.result.details.taskId"),
			text("taskRun", wire.MaxID, "event.result.details.runId"),
			text("taskSession", maxKey, "event.result.details.sessionKey"),
			text("scheduled", wire.MaxID, "event.result.details.id", "event.result.details.job.id"),
			field("ms", AsNumber, "event.durationMs")),
		"tool_result": with(run,
			text("call", maxKey, "event.data.toolCallId"),
			field("failed", AsTruthy, "event.data.isError"),
			field("exitCode", AsNumber, "event.data.result.exitCode")),
	}
	m.urgent("before_tool_call", "run", "^"+wakePrefix)
	m.urgent("before_tool_call", "tool", "casehub_|(message|spawn|agent|task)$")
	if len(s.Gates) > 0 {
		m["before_tool_call"] = append(m["before_tool_call"],
			Field{Name: "arguments", As: AsTexts, Max: maxArguments, From: []string{"event.params"}})
	}
	if s.ConversationAccess {
		for _, hook := range []string{"before_tool_call", "after_tool_call"} {
			m[hook] = append(m[hook], text("reply", wire.MaxText, "event.params.message", "event.params.caption"))
		}
	}
	return m
}
