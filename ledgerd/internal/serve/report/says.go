package report

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// phrases words each kind of entry. A word in braces stands for one of its fields; a text follows it.
var phrases = map[entry.Kind]string{
	entry.Adopted:      "{actor} made the turn's work a promise, due {due}",
	entry.Acknowledged: "{actor} took it up",
	entry.Checkpointed: "{actor} reported progress, due {due}",
	entry.Blocked:      "{actor} is blocked, and will look again {due}",
	entry.Extended:     "now due {due} ({cause})",
	entry.Escalated:    "{actor} escalated it to {obligor}",
	entry.Delegated:    "{actor} delegated it to {obligor}",
	entry.Assigned:     "{actor} assigned it to {obligor}",
	entry.Overdue:      "its deadline passed",
	entry.Declined:     "{actor} declined it",
	entry.Failed:       "it failed ({cause})",
	entry.Cancelled:    "it was cancelled ({cause})",
	entry.Expired:      "it expired ({cause})",
	entry.Erased:       "{actor} erased its texts",
	entry.Status:       "STATUS from {actor} ({cause})",

	entry.WakeSent:      "a wake-up went to {obligor} ({cause})",
	entry.WakeWithheld:  "no wake-up was left to send",
	entry.WakeStarted:   "{actor} woke",
	entry.WakeEnded:     "the wake-up ended: {outcome}",
	entry.GraceExtended: "its grace was extended ({cause})",
	entry.GateOpened:    "{actor} said done, and gate {gate} holds it ({cause})",
	entry.GateApproved:  "{actor} approved gate {gate}",
	entry.GateDenied:    "{actor} denied gate {gate}",

	entry.CaseOpened:      "{actor} opened case {case}",
	entry.CaseStalled:     "case {case} stalled",
	entry.CaseCompleted:   "case {case} is complete",
	entry.CaseCancelled:   "case {case} was cancelled",
	entry.AlertRaised:     "a person is alerted: {alert}",
	entry.GatewaySilent:   "the gateway went silent",
	entry.GatewayReturned: "the gateway is back",
	entry.Restored:        "the ledger was restored ({cause})",

	entry.SessionStarted: "a session of {actor} started: {conversation}",
	entry.SessionEnded:   "a session of {actor} ended: {conversation}",
	entry.ToolRequested:  "{actor} called {tool}",
	entry.TurnCompleted:  "the turn ended: {outcome} ({cause})",
	entry.ReplyDelivered: "delivery of the reply: {outcome}",
	entry.ActionGated:    "a gate held {tool} ({cause})",
	entry.ActionDecided:  "{tool} was {outcome}",
	entry.GatewayStarted: "the gateway started",
	entry.GatewayStopped: "the gateway stopped, or reloaded the plugin",
}

var openings = map[entry.Origin]string{
	entry.FromTurn:    "{actor} began work in a turn",
	entry.FromSelf:    "{actor} committed, due {due}",
	entry.FromCommand: "{actor} asked {obligor}, due {due}",
	entry.FromSpeech:  "{actor} promised in a reply, due {due}",
}

var fulfilments = map[string]string{
	entry.CauseTurn:     "its turn ended well",
	entry.CauseAnswer:   "{actor} answered",
	entry.CauseDelivery: "{actor} delivered",
	entry.CauseApproval: "{actor}'s done was approved",
}

// Says puts an entry into words, without its text.
func Says(e *entry.Entry) string {
	var phrase string
	switch e.Kind {
	case entry.Opened:
		phrase = openings[e.Origin]
	case entry.Fulfilled:
		phrase = fmt.Sprintf("%s: %s, %s", cmp.Or(fulfilments[e.Cause], "{actor} said done"), e.Evidence.Verdict, e.Evidence.Counts())
	case entry.TurnStarted:
		return turnStarted(e)
	case entry.ToolCompleted:
		return toolCompleted(e)
	case entry.Gap:
		phrase = "the recorder lost " + display.Count(e.Count, "event") + " ({cause})"
	default:
		phrase = cmp.Or(phrases[e.Kind], string(e.Kind))
	}
	if e.Cause == "" {
		phrase = strings.Replace(phrase, " ({cause})", "", 1)
	}
	fields := map[string]string{
		"actor": e.Actor, "obligor": e.Obligor, "due": display.Relative(e.Deadline, e.At), "cause": e.Cause, "tool": e.Tool,
		"outcome": string(e.Outcome), "gate": display.ShortID(e.Gate), "case": display.ShortID(e.Case),
		"alert": string(e.Alert), "conversation": e.Conversation,
	}
	var b strings.Builder
	for phrase != "" {
		before, rest, _ := strings.Cut(phrase, "{")
		field, after, _ := strings.Cut(rest, "}")
		b.WriteString(before + fields[field])
		phrase = after
	}
	return b.String()
}

func turnStarted(e *entry.Entry) string {
	text := fmt.Sprintf("a turn of %s started (%s", e.Actor, cmp.Or(e.Trigger, "trigger unknown"))
	if e.Model != "" {
		text += ", " + e.Model
	}
	text += ")"
	switch shown := e.Shown; {
	case shown == nil:
	case shown.Skipped:
		text += "; it was shown nothing, as the daemon did not answer"
	case len(shown.Commitments)+len(shown.Messages) > 0:
		ids := make([]string, len(shown.Commitments))
		for i, id := range shown.Commitments {
			ids[i] = display.ShortID(id)
		}
		text += fmt.Sprintf("; it was shown %s %v and %s", display.Count(len(ids), "commitment"), ids, display.Count(len(shown.Messages), "message"))
	}
	return text
}

var toolOutcomes = map[wire.Outcome]string{wire.OK: "succeeded", wire.Failed: "failed", wire.Running: "is still running"}

func toolCompleted(e *entry.Entry) string {
	text := e.Tool + " " + cmp.Or(toolOutcomes[e.Outcome], "ended, outcome unknown")
	if e.ExitCode != nil && *e.ExitCode != 0 {
		text += fmt.Sprintf(" with exit code %d", *e.ExitCode)
	}
	if e.DurationMs > 0 {
		text += fmt.Sprintf(" (%v)", time.Duration(e.DurationMs)*time.Millisecond)
	}
	return text
}
