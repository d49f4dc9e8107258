package hooks

import (
	"cmp"
	"encoding/json"
	"math"
	"strings"

	"kept/guest/effect"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

type toolResult struct {
	toolCall

	// A few more of the call's arguments.
	Label        string `from:"event.params.label" max:"name"`     // a sub-agent's
	Outcome      string `from:"event.params.outcome" max:"prompt"` // of a done
	ProcessAsked string `from:"event.params.sessionId" max:"word"`
	Attaches     bool   `from:"event.params.media event.params.mediaUrl event.params.path event.params.filePath event.params.buffer event.params.attachments"`

	// How it ended.
	Structured bool     `from:"event.result" as:"object"`
	Failed     bool     `from:"event.error event.result.isError event.result.details.timedOut"`
	Success    *bool    `from:"event.result.details.ok event.result.details.success"`
	Status     string   `from:"event.result.details.status" max:"word"`
	ExitCode   *float64 `from:"event.result.details.exitCode"`
	Ms         float64  `from:"event.durationMs"`

	// What the reader is shown of it.
	Params json.RawMessage `from:"event.params" max:"argument" if:"reader"`
	Output string          `from:"event.result.content event.result event.error" as:"content" max:"result" if:"reader"`

	// What it has started.
	Process     string `from:"event.result.details.sessionId" max:"word"`
	Child       string `from:"event.result.details.childSessionKey" max:"key"`
	Task        string `from:"event.result.details.taskId" max:"id"`
	TaskRun     string `from:"event.result.details.runId" max:"id"`
	TaskSession string `from:"event.result.details.sessionKey" max:"key"`
	Scheduled   string `from:"event.result.details.id event.result.details.job.id" max:"id"`
}

func (g *Guest) afterTool(in *toolResult) {
	in.after = true
	if g.translate(&in.callIDs).marksFailures {
		in.Structured = true
	}
	g.addStreamed(in)
	t := g.toolTurn(&in.callIDs)
	if t != nil {
		g.noteMissedStart(t)
	}
	if g.tracker.HasGates() {
		if gated := g.gatedTurn(&in.callIDs); gated != nil {
			g.tracker.CloseGate(gated.Turn, g.call(gated, &in.toolCall).Call, !in.Failed)
		}
	}
	if t != nil {
		g.endCall(t, g.call(t, &in.toolCall), in)
	}
}

func (g *Guest) endCall(t *turn, c *call, in *toolResult) {
	if c.Ended() {
		return
	}
	speaksHere := t.speaksHere(&in.toolCall)
	result := tracker.Result{Outcome: in.outcome(), DurationMs: millis(in.Ms), OnlyWords: speaksHere && !in.Attaches, Summary: in.Outcome}
	result.Arguments, result.Output = string(in.Params), in.Output
	if in.ExitCode != nil {
		result.ExitCode = new(int(min(max(*in.ExitCode, math.MinInt32), math.MaxInt32)))
		result.EndOf = g.commandAsked(in)
	}
	outcome := g.tracker.CallEnded(t.Turn, c.Call, result)

	if in.Tool == effect.Spawn {
		g.adopt(in.Child, t)
		if g.spawning == t {
			g.spawning = nil
		}
	}
	t.Request.Reacted = t.Request.Reacted || outcome == observed.OK && speaksHere && in.Action == "react"
	if outcome == observed.OK && in.isMessage() && in.Action != "react" {
		chat := wire.Audience{Channel: strings.ToLower(cmp.Or(in.ToChannel, t.channel)), To: in.To}
		if speaksHere {
			chat = t.Audience
			t.Said(withoutMarkup(in.Reply))
		}
		t.messagedTo = bounded.Append(t.messagedTo, chat, tracker.MaxJobs)
	}
	if !g.endSetting(t, in, outcome) {
		g.noteJob(t, c, in)
	}
}

// millis bounds a number from outside, so that no duration made from it overflows.
func millis(n float64) int64 {
	const year = 365 * 24 * 3600 * 1000
	return int64(min(max(n, 0), year))
}

// outcome gives success only for a structured result that shows no failure.
func (in *toolResult) outcome() observed.Outcome {
	if in.Failed || in.ExitCode != nil && *in.ExitCode != 0 || in.Success != nil && !*in.Success {
		return observed.Failed
	}
	switch in.Status {
	case "error", "failed", "timeout", "timed_out", "killed", "aborted", "cancelled", "blocked", "denied",
		"forbidden", "approval-unavailable":
		return observed.Failed
	case "running", "started", "accepted", "yielded", "waiting", "approval-pending":
		return observed.Running
	}
	if !in.Structured {
		return observed.Unknown
	}
	return observed.OK
}
