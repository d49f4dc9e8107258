package stories

import (
	"cmp"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/host"
	"kept/ledgerd/internal/core/party"
)

// turn is one run, with the context that OpenClaw gives its hooks.
type turn struct {
	gateway  *loader
	context  object
	chat     string // where its reply would go
	owner    bool
	injected string
	calls    int
	ended    bool
}

// chatContext is what OpenClaw says of a message from=PERSON, which may be in chat=GROUP and thread=N. All direct
// chats share the main session. With no from it came by webchat, in the main session or in=SESSION.
func chatContext(agent string, args map[string]string) (context object, chat string) {
	session := cmp.Or(args["in"], party.Main(agent))
	from, group, thread := args["from"], args["chat"], args["thread"]
	context = object{"agentId": agent, "sessionKey": session, "channel": "webchat", "channelId": session}
	if from == "" {
		return context, session
	}
	address := cmp.Or(group, from)
	if thread != "" {
		address += ":topic:" + thread
	}
	if group != "" && args["in"] == "" {
		context["sessionKey"] = "agent:" + agent + ":telegram:group:" + address
	}
	maps.Copy(context, object{"channel": "telegram", "accountId": "default", "channelId": address, "chatId": cmp.Or(group, from), "senderId": from})
	return context, strings.Replace(address, ":topic:", "/", 1)
}

// startTurn takes NAME AGENT [from= chat= thread= in= trigger= owner=yes says=], or NAME WAKE-UP.
func (l *loader) startTurn(name, who string, args map[string]string) {
	t := &turn{gateway: l, owner: args["owner"] != "" || args["from"] == "owner"}
	run, trigger := uuid.NewString(), cmp.Or(args["trigger"], wire.TriggerUser)
	if wake, woken := l.wakes[who]; woken {
		admitted := l.admit(wake)
		if admitted == nil {
			return
		}
		// OpenClaw gives a wake-up the chat that last wrote in its session.
		t.context, run = object{"agentId": wake.Agent, "sessionKey": admitted.SessionKey}, admitted.IdempotencyKey
		for _, key := range []string{"channel", "accountId", "channelId", "chatId"} {
			t.context[key] = l.routes[admitted.SessionKey][key]
		}
	} else {
		t.context, t.chat = chatContext(who, args)
	}
	session := t.context["sessionKey"].(string)
	switch {
	case trigger != wire.TriggerUser:
		t.context, t.chat = object{"agentId": who, "sessionKey": session}, ""
	case args["from"] != "":
		l.hook(host.Hook{Name: "message_received", Context: object{"sessionKey": session, "accountId": "default"}, Event: object{
			"threadId": args["thread"], "metadata": object{"originatingChannel": "telegram", "originatingTo": fmt.Sprint("telegram:", t.context["channelId"])},
		}})
		l.routes[session] = t.context
	}
	t.context["runId"], t.context["trigger"] = run, trigger
	l.turns[name] = t
	answer := l.hook(host.Hook{Name: "before_prompt_build", Event: object{"prompt": args["says"]}, Context: t.context, Host: object{"owner": args["from"] == "owner"}})
	t.injected = answer.Result.PrependContext
	for _, e := range answer.Events {
		l.turnChats[e.Turn] = t.chat
	}
}

// beforeTool returns the function that completes the call, or nil if the guest blocked it.
func (t *turn) beforeTool(tool string, params object) (announcement *wire.Announcement, complete func(result any)) {
	t.calls++
	event := object{"toolName": tool, "toolCallId": fmt.Sprint("call", t.calls), "params": params}
	context := maps.Clone(t.context)
	context["requester"] = object{"senderIsOwner": t.owner}
	answer := t.gateway.hook(host.Hook{Name: "before_tool_call", Event: event, Context: context})
	if answer.Result != nil {
		t.gateway.say("BLOCKED: %s", answer.Result.BlockReason)
		return nil, nil
	}
	return answer.Announce, func(result any) {
		event["result"] = result
		t.gateway.hook(host.Hook{Name: "after_tool_call", Event: event, Context: t.context})
	}
}

var toolResults = map[string]any{
	"ok":      object{"details": object{"exitCode": 0.0}},
	"failed":  object{"details": object{"exitCode": 1.0}},
	"running": object{"details": object{"status": "running", "sessionId": "job"}},
	"unknown": "a bare string",
}

// exec runs a command with one of those outcomes. Any other never completes. The command is by default a known deed.
func (t *turn) exec(outcome, command string, timeout time.Duration) {
	_, complete := t.beforeTool("exec", object{"command": cmp.Or(command, "git push"), "timeout": timeout.Seconds()})
	if result, completes := toolResults[outcome]; completes && complete != nil {
		complete(result)
	}
}

// sendMessage calls the message tool, which with no target writes to the session's last chat.
func (t *turn) sendMessage(target, text string) {
	if _, complete := t.beforeTool("message", object{"action": "send", "target": target, "message": text}); complete != nil {
		t.gateway.say("CHAT %s, by the message tool: %s", cmp.Or(target, fmt.Sprint(t.context["channelId"])), text)
		complete(object{})
	}
}

func (t *turn) use(model string, tokens, usd float64) {
	usage := object{"input": tokens - 10, "output": 10.0, "total": tokens, "cost": object{"total": usd}}
	t.gateway.hook(host.Hook{Name: "llm_output", Event: object{"provider": "lab", "model": model, "usage": usage}, Context: t.context})
}

// refuses asks, as OpenClaw does before a routine's turn or a heartbeat, whether a budget holds it.
func (l *loader) refuses(context object) bool {
	refused := l.hook(host.Hook{Name: "before_agent_reply", Event: object{}, Context: context}).Result != nil
	if refused {
		l.narrate()
		l.say("a %s turn of %s is refused", context["trigger"], context["agentId"])
	}
	return refused
}

func (t *turn) end(outcome, reply string) {
	t.ended = true
	message := object{"role": "assistant", "content": reply}
	t.gateway.hook(host.Hook{Name: "agent_end", Event: object{"messages": []any{message}}, Context: t.context})
	data := object{"phase": map[bool]string{true: "error", false: "end"}[outcome == "failed"], "executionSettled": true, "aborted": outcome == "aborted"}
	t.gateway.hook(host.Hook{Name: "lifecycle", Event: object{"data": data}, Context: t.context})
}

func (l *loader) answer(which, reply, command string) {
	wakes := []string{which}
	if which == "all" {
		wakes = l.holding
	}
	for _, wake := range wakes {
		l.startTurn(wake, wake, nil)
		if t := l.turns[wake]; t != nil {
			if command != "" {
				t.exec("ok", command, 0)
			}
			t.end("ok", reply)
		}
	}
}
