package hooks

import (
	"maps"
	"slices"

	"kept/guest/wire"
)

// Manifest names, for each hook, the fields that a host copies into its [Envelope]. Nothing else of a
// hook enters the guest.
type Manifest map[string][]Field

// Field is one value to copy. It is left out if no path leads to a value of its shape.
type Field struct {
	Name string `json:"name"`
	// From lists dotted paths into {event, context, host}; the first that fits is taken. host is what the host
	// itself knows: whether the sender is the owner. The step "@assistant" takes
	// a list's last assistant message, looking back no further than a user message or [MaxLookback].
	From []string `json:"from"`
	As   Shape    `json:"as"`
	// Max bounds a text in UTF-16 units.
	Max int `json:"max,omitempty"`
	// Urgent is a regular expression. A host may put off a hook about a tool or a run's progress, and answer nothing,
	// unless one of its texts matches its field's.
	Urgent string `json:"urgent,omitempty"`
}

// Shape says which values fit a [Field], and what is copied of them.
type Shape string

// The shapes.
const (
	AsText    Shape = "text"    // a string that is not empty, cut to Max
	AsContent Shape = "content" // the same, or the text blocks of a list joined by line breaks
	AsNumber  Shape = "number"  // a finite number
	AsBool    Shape = "bool"    // a boolean
	AsTruthy  Shape = "truthy"  // true for anything but null, false, 0 and ""
	AsObject  Shape = "object"  // true for an object that is not a list
	AsTexts   Shape = "texts"   // [Texts], breadth first and by sorted key; each value costs its length plus [ValueCost]
)

// Bounds on a host's work.
const (
	MaxLookback = 1000
	ValueCost   = 16
)

const (
	maxKey       = 2048
	maxWord      = 64
	maxName      = 200
	maxPrompt    = 4 << 10
	maxReply     = 64 << 10
	maxArguments = 256 << 10
)

func manifest(s Settings) Manifest {
	session := []Field{
		text("agent", maxKey, "context.agentId", "event.agentId"),
		text("session", maxKey, "context.sessionKey", "event.sessionKey"),
		text("sid", maxWord, "event.sessionId", "context.sessionId"),
	}
	run := with(session, text("run", maxKey, "context.runId", "event.runId"))
	// Of a message that it may not read, the guest takes one character, which tells OpenClaw's notices from answers.
	sentText := 2
	if s.ConversationAccess {
		sentText = maxReply
	}

	m := Manifest{
		"session_start": session,
		"before_dispatch": with(session,
			text("channel", maxWord, "event.channel"),
			text("sender", wire.MaxID, "event.senderId"),
			field("isGroup", AsTruthy, "event.isGroup")),
		"session_end": with(session, text("reason", maxWord, "event.reason")),
		"before_prompt_build": with(run,
			text("trigger", maxWord, "context.trigger"),
			text("provider", maxWord, "context.modelProviderId"),
			text("model", maxKey, "context.modelId"),
			text("channel", maxWord, "context.channel", "context.messageProvider"),
			text("chat", wire.MaxID, "context.chatId", "context.channelId"),
			text("address", wire.MaxID, "context.channelId"),
			text("account", wire.MaxID, "context.accountId"),
			text("sender", wire.MaxID, "context.senderId"),
			text("source", maxWord, "context.inputProvenance.sourceTool"),
			text("sourceSession", maxKey, "context.inputProvenance.sourceSessionKey"),
			text("prompt", maxPrompt, "event.currentUserMessage", "event.prompt"),
			field("harnessed", AsTruthy, "event.currentUserMessage", "event.currentUserMessageId"),
			field("owner", AsBool, "host.owner")),
		"message_received": with(session,
			text("channel", maxWord, "event.metadata.originatingChannel", "context.channelId"),
			text("account", wire.MaxID, "context.accountId"),
			text("chat", wire.MaxID, "event.metadata.originatingTo", "context.conversationId"),
			text("from", wire.MaxID, "event.from"),
			text("sender", wire.MaxID, "event.senderId", "event.metadata.senderId"),
			text("thread", wire.MaxID, "event.threadId"),
			field("threadNumber", AsNumber, "event.threadId")),
		withheldHook: run,
		reminderHook: run,
		"llm_output": with(run,
			text("provider", maxWord, "event.provider"),
			text("model", maxKey, "event.model"),
			field("input", AsNumber, "event.usage.input"),
			field("output", AsNumber, "event.usage.output"),
			field("cacheRead", AsNumber, "event.usage.cacheRead"),
			field("cacheWrite", AsNumber, "event.usage.cacheWrite"),
			field("total", AsNumber, "event.usage.total"),
			field("usd", AsNumber, "event.usage.cost.total")),
		"holds": {{Name: "arguments", As: AsTexts, Max: maxArguments, From: []string{"event.agents"}}},
		"before_agent_reply": with(session,
			text("trigger", maxWord, "context.trigger"),
			text("scheduled", wire.MaxID, "context.jobId"),
			text("prompt", maxPrompt, "event.cleanedBody")),
		"agent_end": with(run,
			text("stopReason", maxWord, "event.messages.@assistant.stopReason"),
			Field{Name: "reply", As: AsContent, Max: maxReply, From: []string{"event.messages.@assistant.content"}}),
		"lifecycle": with(run,
			text("phase", maxWord, "event.data.phase"),
			text("provider", maxWord, "event.data.provider"),
			text("model", maxKey, "event.data.model"),
			field("settled", AsTruthy, "event.data.executionSettled"),
			field("aborted", AsTruthy, "event.data.aborted"),
			text("stopReason", maxWord, "event.data.stopReason"),
			field("withheld", AsTruthy, "event.data.terminalReply.code"),
			text("disposition", maxWord, "event.data.terminalReply.disposition")),
		"subagent_spawned": {
			text("session", maxKey, "context.requesterSessionKey"),
			text("child", maxKey, "event.childSessionKey", "context.childSessionKey"),
		},
		"message_sent": with(run,
			field("success", AsBool, "event.success"),
			text("channel", maxWord, "context.channelId"),
			text("account", wire.MaxID, "context.accountId"),
			text("chat", wire.MaxID, "event.to"),
			text("reply", sentText, "event.content")),
		"wake": {
			text("wake", maxWord, "event.id"),
			text("agent", maxKey, "event.agent"),
			text("session", maxKey, "event.conversation"),
			field("newWork", AsTruthy, "event.newWork"),
			field("mayBeGiven", AsTruthy, "event.mayBeGiven"),
			field("afterJob", AsTruthy, "event.afterJob"),
			field("mayBeQuiet", AsTruthy, "event.mayBeQuiet"),
			field("challenge", AsTruthy, "event.challenge"),
			field("dropped", AsTruthy, "event.dropped"),
			field("urgent", AsTruthy, "event.urgent"),
			text("channel", maxWord, "event.audience.channel"),
			text("account", wire.MaxID, "event.audience.account"),
			text("chat", wire.MaxID, "event.audience.to"),
			text("thread", wire.MaxID, "event.audience.thread"),
			field("direct", AsTruthy, "event.audience.direct"),
			field("owner", AsBool, "event.audience.owner"),
		},
		"reading":  with(run, text("reply", maxReply, "event.text")),
		"delivery": with(run, text("notice", maxWord, "event.notice"), field("success", AsBool, "event.success")),
		"command": with(session,
			text("args", wire.MaxText, "context.args"),
			text("channel", maxWord, "context.channel"),
			text("account", wire.MaxID, "context.accountId"),
			text("chat", wire.MaxID, "context.from", "context.to"),
			text("to", wire.MaxID, "context.to"),
			text("thread", wire.MaxID, "context.messageThreadId"),
			field("threadNumber", AsNumber, "context.messageThreadId"),
			text("sender", wire.MaxID, "context.senderId"),
			field("owner", AsBool, "event.owner")),
	}
	maps.Copy(m, toolHooks(run, s))
	maps.Copy(m, jobHooks())
	m.urgent("lifecycle", "phase", "^(end|error)$")
	// The gateway hands this text to any plugin, but the operator's permission is what counts.
	if s.ConversationAccess {
		m["lifecycle"] = append(m["lifecycle"], text("reply", maxReply, "event.data.terminalReply.text"))
		m["llm_output"] = append(m["llm_output"], Field{Name: "answers", As: AsTexts, Max: maxArguments, From: []string{"event.assistantTexts"}})
	}
	return m
}

// jobHooks is the hooks about jobs. The scheduler's own hook and its list both have the job at event.job.
func jobHooks() Manifest {
	job := []Field{
		text("scheduled", wire.MaxID, "event.jobId", "event.job.id"),
		text("agent", maxKey, "event.job.agentId", "event.agentId"),
		text("label", maxName, "event.job.name"),
		text("schedule", maxWord, "event.job.schedule.kind"),
		text("scheduledAt", maxWord, "event.job.schedule.at"),
		text("expression", maxName, "event.job.schedule.expr"),
		field("everyMs", AsNumber, "event.job.schedule.everyMs"),
		text("target", maxWord, "event.job.sessionTarget"),
		field("enabled", AsTruthy, "event.job.enabled"),
		field("gaveUp", AsTruthy, "event.job.state.autoDisabled"),
		field("running", AsTruthy, "event.job.state.runningAtMs", "event.job.state.queuedAtMs"),
		field("nextAt", AsNumber, "event.job.state.nextRunAtMs"),
		field("ranAt", AsNumber, "event.runAtMs", "event.job.state.lastRunAtMs"),
		field("ms", AsNumber, "event.durationMs", "event.job.state.lastDurationMs"),
		text("status", maxWord, "event.status", "event.job.state.lastRunStatus"),
		text("delivery", maxWord, "event.deliveryStatus", "event.job.state.lastDeliveryStatus"),
		field("suppressed", AsTruthy, "event.deliverySuppressionReason", "event.job.state.deliverySuppressionReason"),
		text("warning", maxWord, "event.job.state.lastFailureNotificationDeliveryStatus"),
	}
	listedAt := field("listedAt", AsNumber, "event.listedAt")
	return Manifest{
		"cron_changed": with(job, text("action", maxWord, "event.action")),
		"schedule": with(job, listedAt,
			field("whole", AsTruthy, "event.whole"),
			field("declared", AsTruthy, "event.job.declarationKey"),
			text("session", maxKey, "event.job.owner.sessionKey", "event.job.sessionKey"),
			text("payload", maxWord, "event.job.payload.kind"),
			text("mode", maxWord, "event.job.delivery.mode"),
			text("channel", maxWord, "event.job.delivery.channel"),
			text("account", wire.MaxID, "event.job.delivery.accountId"),
			text("chat", wire.MaxID, "event.job.delivery.to"),
			text("thread", wire.MaxID, "event.job.delivery.threadId"),
			field("threadNumber", AsNumber, "event.job.delivery.threadId"),
			field("owner", AsBool, "host.owner")),
		"schedule_end": {listedAt},
		"subagent_ended": {
			text("child", maxKey, "event.targetSessionKey"),
			text("status", maxWord, "event.outcome"),
		},
		"task": {
			text("job", maxWord, "event.id"),
			text("jobKind", maxWord, "event.kind"),
			text("ref", wire.MaxID, "event.ref"),
			text("session", maxKey, "event.session"),
			text("status", maxWord, "event.task.status"),
			text("delivery", maxWord, "event.task.deliveryStatus"),
			text("reason", maxName, "event.task.error"),
			field("endedAt", AsNumber, "event.task.endedAt"),
		},
	}
}

func (m Manifest) urgent(hook, name, pattern string) {
	m[hook][slices.IndexFunc(m[hook], func(f Field) bool { return f.Name == name })].Urgent = pattern
}

func text(name string, limit int, from ...string) Field {
	return Field{Name: name, As: AsText, Max: limit, From: from}
}

func field(name string, as Shape, from ...string) Field {
	return Field{Name: name, As: as, From: from}
}

func with(base []Field, more ...Field) []Field {
	return slices.Concat(base, more)
}
