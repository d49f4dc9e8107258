package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/wire"
)

const resourceScheme = "casehub://"

// ownTool returns the bare name of one of Kept's tools, and "" for any other. Whatever the MCP entry "kept" offers is one.
// The table of tools is for an entry that a user has named otherwise.
func ownTool(name string) string {
	if _, bare, found := strings.Cut(name, "kept__casehub_"); found {
		return "casehub_" + bare
	}
	at := strings.LastIndex(name, "casehub_")
	if at < 0 || at > 0 && !strings.ContainsRune("_-.:/", rune(name[at-1])) {
		return ""
	}
	if tool, _ := effect.Lookup(name[at:]); tool.Own {
		return name[at:]
	}
	return ""
}

func ownResource(in *Envelope) bool {
	return strings.Contains(in.Tool, "kept__resources_") ||
		in.URI == resourceScheme && strings.Contains(in.Tool, "resource")
}

// wrapsAnother reports whether a call only finds or carries other calls, which get hooks of their own.
func wrapsAnother(in *Envelope) bool {
	tool, _ := effect.Lookup(in.Tool)
	// Code Mode's wrapper is named exec, and has no kind in after_tool_call.
	return tool.Wraps || in.ToolKind == "code_mode_exec" || in.Tool == effect.Shell && in.HasCode && (in.Hook == "after_tool_call" || in.Command == "")
}

// sends reports whether a call of the message tool puts something in a chat.
func sends(in *Envelope) bool {
	return slices.Contains([]string{"", "send", "reply", "thread-reply", "sendAttachment", "react"}, in.Action)
}

// hasNoTarget reports whether a call is a message to the session's last chat.
func hasNoTarget(in *Envelope) bool {
	return in.Tool == "message" && in.To == "" && !in.ToMany && sends(in)
}

// speaksHere reports whether a call is a message to the turn's own audience.
func (t *turn) speaksHere(in *Envelope) bool {
	if in.Tool != "message" || in.ToMany || !sends(in) {
		return false
	}
	if t.wake != "" {
		target := t.route
		if in.To != "" {
			target = wire.Audience{Channel: strings.ToLower(cmp.Or(in.ToChannel, t.route.Channel)), To: in.To}
		}
		return target.Same(t.audience)
	}
	if in.ToChannel != "" && t.channel != "" && !strings.EqualFold(in.ToChannel, t.channel) {
		return false
	}
	// A target may be spelled with its kind or its channel in front: user:42, telegram:42.
	return in.To == "" || t.chat != "" && (strings.HasSuffix(":"+in.To, ":"+t.chat) || strings.HasSuffix(t.chat, ":"+in.To))
}

func (g *Guest) isWork(t *turn, in *Envelope, class effect.Class) bool {
	answers := t.speaksHere(in) || t.wake != "" && hasNoTarget(in)
	if answers || class.Effect == "" || class.Effect == effect.Plans || ownTool(in.Tool) != "" {
		return false
	}
	for _, glob := range g.excluded {
		if glob.MatchString(in.Tool) || slices.ContainsFunc(otherNames(in), glob.MatchString) {
			return false
		}
	}
	return true
}

func isShell(tool string) bool {
	return effect.Is(tool, effect.Shell)
}

// statedTimeout is the time that a call says it may take, in milliseconds.
func statedTimeout(in *Envelope) int64 {
	return millis(max(in.Timeout, in.TimeoutSeconds*1000, in.TimeoutMs))
}

// millis bounds a number from outside, so that no duration made from it overflows.
func millis(n float64) int64 {
	const year = 365 * 24 * 3600 * 1000
	return int64(min(max(n, 0), year))
}

// toolOutcome claims success only for a structured result that shows no failure.
func toolOutcome(in *Envelope) wire.Outcome {
	if in.Failed || in.ExitCode != nil && *in.ExitCode != 0 || in.Success != nil && !*in.Success {
		return wire.Failed
	}
	switch in.Status {
	case "error", "failed", "timeout", "timed_out", "killed", "aborted", "cancelled", "blocked", "denied",
		"forbidden", "approval-unavailable":
		return wire.Failed
	case "running", "started", "accepted", "yielded", "waiting", "approval-pending":
		return wire.Running
	}
	if !in.Structured {
		return wire.Unknown
	}
	return wire.OK
}
