package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/wire"
)

const resourceScheme = "casehub://"

// callIDs names a tool call.
type callIDs struct {
	runIDs
	Tool    string `from:"event.toolName context.toolName" max:"key"`
	Call    string `from:"event.toolCallId context.toolCallId" max:"key"`
	spelled string // Tool as the runtime has it; see [Guest.translate]
}

// toolCall is what tells a work tool from the others. The hooks before and after a call both have it, since either may come alone.
type toolCall struct {
	callIDs
	ToolKind string `from:"event.toolKind context.toolKind" max:"word"`
	HasCode  bool   `from:"event.params.code"`
	Command  string `from:"event.params.command event.params.cmd" max:"command"`
	Action   string `from:"event.params.action" max:"word"`
	URI      string `from:"event.params.uri" json:"uri" max:"scheme"`

	// A message's target and text.
	ToChannel string `from:"event.params.channel" max:"word"`
	To        string `from:"event.params.target event.params.to event.params.channelId" max:"id"`
	ToMany    bool   `from:"event.params.targets"`
	Reply     string `from:"event.params.message event.params.caption" max:"text" if:"conversation"`

	after bool // the hook is after_tool_call
}

// class gives no effect to a call that only wraps another, or only reads Kept's record.
func (in *toolCall) class() effect.Class {
	switch own := effect.OwnTool(in.Tool); {
	case own != "":
		tool, _ := effect.Lookup(own)
		return tool.Class
	case in.wrapsAnother() || in.readsOwnResource():
		return effect.Class{}
	case isShell(in.Tool):
		return effect.OfCommand(in.Command)
	}
	return effect.OfTool(in.Tool, in.Action)
}

func (in *toolCall) readsOwnResource() bool {
	return strings.Contains(in.Tool, "kept__resources_") ||
		in.URI == resourceScheme && strings.Contains(in.Tool, "resource")
}

// wrapsAnother reports whether a call only finds or makes other calls, which get hooks of their own.
func (in *toolCall) wrapsAnother() bool {
	tool, _ := effect.Lookup(in.Tool)
	// Code Mode's wrapper is named exec, and has no kind in after_tool_call.
	return tool.Wraps || in.ToolKind == "code_mode_exec" || in.Tool == effect.Shell && in.HasCode && (in.after || in.Command == "")
}

// isMessage reports whether the call puts something in a chat.
func (in *toolCall) isMessage() bool {
	return in.Tool == "message" && slices.Contains([]string{"", "send", "reply", "thread-reply", "sendAttachment", "react"}, in.Action)
}

// hasNoTarget reports whether a call is a message to the session's last chat.
func (in *toolCall) hasNoTarget() bool {
	return in.isMessage() && in.To == "" && !in.ToMany
}

// speaksHere reports whether a call is a message to the turn's own audience.
func (t *turn) speaksHere(in *toolCall) bool {
	if !in.isMessage() || in.ToMany {
		return false
	}
	if t.IsWake() {
		target := t.lastChat
		if in.To != "" {
			target = wire.Audience{Channel: strings.ToLower(cmp.Or(in.ToChannel, t.lastChat.Channel)), To: in.To}
		}
		return target.Same(t.Audience)
	}
	if in.ToChannel != "" && t.channel != "" && !strings.EqualFold(in.ToChannel, t.channel) {
		return false
	}
	// A target may be spelled with its kind or its channel in front: user:42, telegram:42.
	return in.To == "" || t.chat != "" && (strings.HasSuffix(":"+in.To, ":"+t.chat) || strings.HasSuffix(t.chat, ":"+in.To))
}

func isShell(tool string) bool {
	return effect.Is(tool, effect.Shell)
}
