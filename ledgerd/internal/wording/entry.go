package wording

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

var fulfilments = map[string]string{
	entry.CauseTurn:     "its turn ended well",
	entry.CauseAnswer:   "{actor} answered",
	entry.CauseDelivery: "{actor} delivered",
	entry.CauseEarlier:  "{actor} said that the result was given earlier",
	entry.CauseNothing:  "{actor} had nothing to report",
	entry.CauseStands:   "{actor} checked, and stands by it",
	entry.CauseRead:     "the reader found that a reply gave the result",
	entry.CauseJob:      "its job's result reached the person",
	entry.CauseApproval: "{actor}'s done was approved",
	entry.CausePassed:   "{actor}'s done passed its gate",
}

// answers is how a ballot or a broadcast ends, by cause.
var answers = map[string]string{
	entry.CauseVote: "{actor} answered", entry.Approve: "{actor} approved it", entry.Reject: "{actor} rejected it",
}

// Entry puts an entry into words, without its text. A kind from a later release is given by its name.
func Entry(e *entry.Entry) string {
	phrase := cmp.Or(phrasesByCause[e.Kind][e.Cause], phrases[e.Kind], string(e.Kind))
	switch e.Kind {
	case entry.Opened:
		phrase = cmp.Or(phrasesByCause[e.Kind][e.Cause], commitment.KindOf(e.Origin).Opening)
	case entry.Fulfilled:
		phrase = fulfilled(e)
	case entry.VoteCast:
		phrase = answers[e.Cause]
	case entry.GateChecked:
		return checked(e)
	case entry.TurnStarted:
		return turnStarted(e)
	case entry.ToolCompleted:
		return toolCompleted(e)
	case entry.Gap:
		phrase = "the recorder lost " + display.Count(e.Count, "event") + " ({cause})"
		if e.Count == 0 {
			phrase = "the recorder may have lost events ({cause})"
		}
	}
	if e.Again != "" {
		phrase += map[entry.Kind]string{entry.Opened: ", to repeat ", entry.Dismissed: ": "}[e.Kind] + display.ShortID(e.Again)
	}
	if e.Choice > 0 {
		phrase += fmt.Sprint(", with option ", e.Choice)
	}
	if e.Cause == "" {
		phrase = strings.Replace(phrase, " ({cause})", "", 1)
	}
	fields := map[string]string{
		"actor": partyName(e.Actor), "obligor": partyName(e.Obligor), "due": display.Relative(e.Deadline, e.At), "cause": e.Cause, "tool": e.Tool,
		"outcome": string(e.Outcome), "gate": display.ShortID(e.Gate), "case": display.ShortID(e.Case),
		"alert": AlertName(e.Alert), "conversation": e.Conversation, "until": display.Relative(e.Until, e.At),
	}
	if e.Job != nil {
		fields["job"] = e.Job.Noun() + " " + jobStanding(*e.Job, e.At)
		if e.Job.Heard {
			fields["job"] += "; the person has heard"
		}
	}
	if e.Spent != nil {
		fields["spent"] = Usage(e.Spent.Usage)
	}
	if e.Evidence != nil {
		fields["verdict"] = string(e.Evidence.Verdict)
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

func fulfilled(e *entry.Entry) string {
	switch {
	case e.Actor == party.Watchdog && e.Cause == entry.CauseVote:
		return "the answers were counted"
	case answers[e.Cause] != "":
		return answers[e.Cause]
	case e.Cause == entry.CauseOperator || e.Cause == entry.CauseMember:
		return "{actor} marked it done"
	}
	return fmt.Sprintf("%s; the verdict is %s (%s)", cmp.Or(fulfilments[e.Cause], "{actor} said done"), e.Evidence.Verdict, Calls(e.Evidence))
}

var partyNames = map[string]string{party.Operator: "the operator", party.Member: "someone in the chat", party.Watchdog: "Kept"}

// partyName is how a sentence names an agent, a queue or a person.
func partyName(name string) string {
	if queue, queued := party.AsQueue(name); queued {
		return "the queue " + queue
	}
	return cmp.Or(partyNames[name], name)
}

func checked(e *entry.Entry) string {
	switch {
	case e.Cause == entry.CauseUnchecked:
		return "the check could not run"
	case e.Cause == entry.CauseTimeout:
		return fmt.Sprintf("the check, %s, ran out of time", e.Tool)
	case e.Outcome == observed.OK:
		return fmt.Sprintf("the check, %s, passed", e.Tool)
	}
	return fmt.Sprintf("the check, %s, failed with exit code %d", e.Tool, *e.ExitCode)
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

var toolOutcomes = map[observed.Outcome]string{observed.OK: "succeeded", observed.Failed: "failed", observed.Running: "is still running"}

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
