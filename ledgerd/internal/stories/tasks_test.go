package stories

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/host"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
)

// task is a job that a turn leaves running, as the gateway lists it.
type task struct {
	kind, ref string
	by        *turn
	listed    object
}

// startTask takes TURN command|subagent|media|agent NAME.
func (t *turn) startTask(kind, name string) {
	k := &task{kind: kind, by: t, listed: object{"status": "running"}}
	var tool string
	var details object
	switch kind {
	case "command":
		k.ref, tool, details = "exec:"+name, "exec", object{"status": "running", "sessionId": name}
	case "subagent":
		k.ref = fmt.Sprintf("agent:%s:subagent:%s", t.context["agentId"], name)
		tool, details = "sessions_spawn", object{"status": "accepted", "childSessionKey": k.ref}
	case "media":
		k.ref, tool, details = name, "image_generate", object{"status": "started", "taskId": name}
	default:
		k.ref, tool, details = name, "sessions_send", object{"status": "accepted", "runId": name, "sessionKey": "agent:ops:main"}
	}
	t.gateway.tasks[name] = k
	_, complete := t.beforeTool(tool, object{"label": name})
	complete(object{"details": details})
}

// endTask takes NAME ok|failed [says=]. With says, OpenClaw starts a turn to report on it.
func (l *loader) endTask(name, outcome, says string) {
	k := l.tasks[name]
	if k == nil {
		l.say("there is no task %s", name)
		return
	}
	agent, code := k.by.context["agentId"].(string), map[bool]int{true: 0, false: 3}[outcome == "ok"]
	k.listed = object{"status": "succeeded", "endedAt": millis(l.clock())}
	if outcome != "ok" {
		k.listed["status"], k.listed["error"] = "failed", "Command failed (exit code 3)"
	}
	context := maps.Clone(k.by.context)
	delete(context, "senderId")
	switch k.kind {
	case "command":
		if says != "" {
			prompt := fmt.Sprintf("System: Exec completed (%.8s, code %d) :: output", name, code)
			l.ownTurn(l.heartbeat(agent, "exec"), prompt, "ok", says)
		}
	case "subagent":
		child := l.beginOwnTurn(object{"agentId": agent, "sessionKey": k.ref}, "")
		child.exec(outcome, "", 0)
		child.end(outcome, "The child's result.")
		context["runId"], context["inputProvenance"] = "announce:v1:"+k.ref+":1", object{"sourceTool": "subagent_announce"}
		l.ownTurn(context, "", "ok", cmp.Or(says, "NO_REPLY"))
		status := map[bool]string{true: "ok", false: "error"}[outcome == "ok"]
		l.hook(host.Hook{Name: "subagent_ended", Event: object{"targetSessionKey": k.ref, "outcome": status}})
	case "media":
		context["runId"] = fmt.Sprintf("image_generate:%s:%s:agent-loop", name, map[bool]string{true: "ok", false: "error"}[outcome == "ok"])
		context["inputProvenance"] = object{"sourceTool": "image_generate"}
		l.ownTurn(context, "", "ok", cmp.Or(says, "NO_REPLY"))
	default:
		l.beginOwnTurn(object{"agentId": "ops", "sessionKey": "agent:ops:main", "runId": name}, "").end(outcome, "An answer.")
	}
}

// heartbeat is the context of a heartbeat, which speaks to whoever wrote last in the main session.
func (l *loader) heartbeat(agent, source string) object {
	context := object{"agentId": agent, "sessionKey": party.Main(agent), "trigger": "heartbeat", "inputProvenance": object{"sourceTool": source}}
	for _, key := range []string{"channel", "accountId", "channelId"} {
		context[key] = l.routes[party.Main(agent)][key]
	}
	return context
}

func (l *loader) beginOwnTurn(context object, prompt string) *turn {
	if context["runId"] == nil {
		context["runId"] = uuid.NewString()
	}
	l.hook(host.Hook{Name: "before_prompt_build", Event: object{"prompt": prompt}, Context: context})
	return &turn{gateway: l, context: context}
}

// ownTurn plays a turn that OpenClaw starts by itself, and sends its reply.
func (l *loader) ownTurn(context object, prompt, outcome, reply string) {
	l.skew += replyTime // the last reply is long gone
	l.beginOwnTurn(context, prompt).end(outcome, reply)
	if reply == "" || reply == "NO_REPLY" {
		return
	}
	l.narrate()
	l.say("CHAT %s, by OpenClaw: %s", context["channelId"], reply)
	l.hook(host.Hook{
		Name: "message_sent", Event: object{"success": true, "to": fmt.Sprint("telegram:", context["channelId"])},
		Context: object{"sessionKey": context["sessionKey"], "channelId": "telegram"},
	})
}

// readLists does what the daemon's watch asks for.
func (l *loader) readLists() {
	var watch wire.Watch
	l.Look(l.t, func(s writer.Snapshot) { watch = recorder.Watch(s, "gw") })
	if watch.Scheduler && l.Now().Sub(l.listedAt) > listTime {
		l.list("")
	}
	for _, watched := range watch.Tasks {
		for _, k := range l.tasks {
			if k.ref == watched.Ref && k.listed["endedAt"] != nil {
				event := object{"id": watched.ID, "kind": watched.Kind, "ref": watched.Ref, "session": watched.Session, "task": k.listed}
				l.hook(host.Hook{Name: "task", Event: event})
			}
		}
	}
}
