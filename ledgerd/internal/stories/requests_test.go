package stories

import (
	"cmp"
	"fmt"
	"maps"
	"strconv"
	"strings"

	"kept/host"
)

// requestCommands play what OpenClaw does around a person's message. NAME is the message's id, and that of its turn.
var requestCommands = map[string]func(l *loader, name string, c command){
	"write": (*loader).admitMessage, // NAME from= says= [chat= in=]: OpenClaw admits a message, and starts no turn yet
	"ask": func(l *loader, name string, c command) { // as write, and its turn starts
		l.admitMessage(name, c)
		l.startTurn(name, "main", c.args)
	},
	"processed": (*loader).processed, // NAME from= [chat= in= reason=]: its dispatch is over
	"resume": func(l *loader, name string, c command) { // NAME from=: OpenClaw goes on with a turn that a restart ended
		context, chat := chatContext("main", c.args)
		maps.Copy(context, object{"runId": name, "senderId": "", "inputProvenance": object{"sourceTool": "main_session_restart_recovery"}})
		l.turns[name] = &turn{gateway: l, context: context, chat: chat}
		l.hook(host.Hook{Name: "before_prompt_build", Event: object{}, Context: context})
	},
	"plan": (*loader).plan, // TURN DONE/TOTAL [next=]: next is the words of the first step left, which is in progress
	"yield": func(l *loader, name string, _ command) { // TURN: it ends by sessions_yield
		data := object{"phase": "end", "executionSettled": true, "yielded": true}
		l.hook(host.Hook{Name: "lifecycle", Event: object{"data": data}, Context: l.turns[name].context})
	},
	"react": func(l *loader, name string, _ command) { // TURN
		_, complete := l.turns[name].beforeTool("message", object{"action": "react"})
		complete(object{})
	},
	"sent":       (*loader).reportSend, // TURN TEXT [error=]: OpenClaw reports a send for it, perhaps in a later boot
	"remembered": (*loader).remembered, // WAKE-UP: what the plugin adds to its message
	"sweep":      func(l *loader, _ string, _ command) { l.hook(host.Hook{Name: "sweep", Event: object{}}) },
}

func (l *loader) admitMessage(name string, c command) {
	turn, _ := chatContext("main", c.args)
	context := object{"sessionKey": turn["sessionKey"], "accountId": "default", "conversationId": turn["channelId"]}
	l.hook(host.Hook{Name: "before_dispatch", Context: context, Event: object{
		"messageId": name, "content": c.args["says"], "channel": turn["channel"], "senderId": c.args["from"], "isGroup": c.args["chat"] != "",
	}})
}

func (l *loader) processed(name string, c command) {
	turn, _ := chatContext("main", c.args)
	l.hook(host.Hook{Name: "message_processed", Event: object{
		"sessionKey": turn["sessionKey"], "messageId": name, "channel": turn["channel"], "chatId": turn["chatId"],
		"outcome": "completed", "reason": c.args["reason"],
	}})
}

func (l *loader) plan(name string, c command) {
	finished, all, _ := strings.Cut(c.words[2], "/")
	done, _ := strconv.Atoi(finished)
	total, _ := strconv.Atoi(all)
	steps := []any{}
	for i := range total {
		steps = append(steps, object{"step": fmt.Sprint("step ", i+1), "status": map[bool]string{true: "completed", false: "pending"}[i < done]})
	}
	if next := c.args["next"]; next != "" {
		steps[done] = object{"step": next, "status": "in_progress"}
	}
	l.hook(host.Hook{Name: "plan", Event: object{"runId": l.turns[name].context["runId"], "data": object{"steps": steps}}})
}

// reportSend does not wait out the moment before a resend.
func (l *loader) reportSend(name string, c command) {
	t, fault := l.turns[name], c.args["error"]
	context := object{"sessionKey": t.context["sessionKey"], "runId": t.context["runId"], "channelId": "telegram"}
	event := object{"success": fault == "", "content": c.words[2], "error": fault, "to": t.context["channelId"]}
	if next := l.hook(host.Hook{Name: "message_sent", Event: event, Context: context}).Await; next != nil && next.Hook == "resend" {
		l.hook(host.Hook{Name: next.Hook, Event: object{"sessionKey": next.Session, "runId": next.Run}})
	}
}

func (l *loader) remembered(id string, _ command) {
	var turns []any
	for _, turn := range l.wakes[id].Turns {
		turns = append(turns, turn)
	}
	event := object{"id": id, "conversation": l.wakes[id].Conversation, "turns": turns, "urgent": true}
	recalled := l.hook(host.Hook{Name: "wake", Event: event}).Run.Recalled
	l.say("| %s", strings.ReplaceAll(cmp.Or(recalled, "nothing"), "\n", "\n| "))
	event["dropped"] = true
	l.hook(host.Hook{Name: "wake", Event: event})
}
