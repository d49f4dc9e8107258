package wording

import (
	"fmt"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// deeds says, for each effect, what the agent claimed and what a call must do to back that claim.
var deeds = map[effect.Effect]struct{ claimed, call string }{
	effect.Sends:     {claimed: "something was sent", call: "sends"},
	effect.Writes:    {claimed: "something was saved or changed", call: "writes"},
	effect.Tests:     {claimed: "tests were run or passed", call: "tests"},
	effect.Schedules: {claimed: "something was scheduled", call: "schedules"},
	effect.Other:     {claimed: "something was done", call: "changes anything"},
}

// Verdict gives a verdict with the counts of the calls behind it.
func Verdict(ev *entry.Evidence) string {
	if ev.Ran == 0 {
		return fmt.Sprintf("%s (%s)", ev.Verdict, Calls(ev))
	}
	return fmt.Sprintf("%s (%s)", ev.Verdict, ev.Counts())
}

// Calls says in a phrase what was seen of the work: "2 tool calls, 1 failed".
func Calls(ev *entry.Evidence) string {
	switch {
	case ev.Tool == commitment.ReplyTool:
		return "no tool needed" + ev.Passed()
	case ev.Ran == 0 && ev.Unseen == commitment.UnseenRunning:
		return "no tool call finished" + ev.Passed()
	case ev.Ran == 0:
		return "no tool call seen" + ev.Passed()
	case ev.Failed == 0:
		return display.Count(ev.Ran, "tool call") + ev.Passed()
	}
	return fmt.Sprintf("%s, %d failed%s", display.Count(ev.Ran, "tool call"), ev.Failed, ev.Passed())
}

// Why gives the reason for a verdict.
func Why(ev *entry.Evidence) string {
	ended := map[entry.Verdict]string{entry.Backed: "succeeded", entry.Doubtful: "failed"}[ev.Verdict]
	deed := deeds[effect.Effect(ev.Claim)]
	switch {
	case ev.Verdict == entry.Unknown:
		return ev.Unseen
	case ev.Faults != nil:
		return faultsOf(ev)
	case ev.Read:
		return fmt.Sprintf("the reader saw the call of %s, and found nothing wrong (entry %d)", ev.Tool, ev.Last)
	case ev.Tool == commitment.ReplyTool:
		return "the work is only words, and they reached the person"
	case ev.Tool == commitment.JobTool && ev.Verdict == entry.Backed:
		return fmt.Sprintf("its job ended well (entry %d)", ev.Last)
	case ev.Tool == commitment.JobTool:
		return fmt.Sprintf("the job that it left did not do its work (entry %d)", ev.Last)
	case effect.Effect(ev.Claim) == claim.Unmade:
		return "a tool call was written out as text, and never made"
	case effect.Effect(ev.Claim) == effect.Tests && ev.Verdict == entry.Unbacked && ev.Last != 0:
		return fmt.Sprintf("it says that tests passed, but the source was edited after their last run (entry %d)", ev.Last)
	case ev.Claim != "" && ev.Verdict == entry.Unbacked:
		return fmt.Sprintf("it says that %s, but no call that %s succeeded", deed.claimed, deed.call)
	case ev.Claim != "" && ev.Last == 0:
		return fmt.Sprintf("it says that %s, and the earlier call that would have done it %s", deed.claimed, ended)
	case ev.Claim != "":
		return fmt.Sprintf("it says that %s, and the last call that fits, %s, %s (entry %d)", deed.claimed, ev.Tool, ended, ev.Last)
	case ev.Looked:
		return "it only looked, and claims nothing more"
	case ev.Verdict == entry.Backed:
		return fmt.Sprintf("the last work tool, %s, succeeded (entry %d)", ev.Tool, ev.Last)
	case ev.Verdict == entry.Doubtful:
		return fmt.Sprintf("done was said, but the last work tool, %s, failed (entry %d)", ev.Tool, ev.Last)
	}
	return "the recorder was watching, and no work tool ran"
}

var referrals = map[string]string{
	entry.CauseCheck:      "It was given back twice, and now its check has failed",
	entry.CauseRejected:   "It was given back twice, and now a reviewer has rejected it",
	entry.CauseUnchecked:  "Its check could not run",
	entry.CauseUnreviewed: "Too few reviewers answered",
}

// GateProgress says what the check and the reviewers have made so far of the done at c's gate. It is empty if the gate has neither.
func GateProgress(s writer.Snapshot, c *commitment.Commitment) string {
	switch {
	case c.Gate.ID == "" || !c.Gate.HasJudges():
		return ""
	case c.Gate.Step == commitment.AtCheck:
		return "Its check is running."
	case c.Gate.Step == commitment.AtReview:
		return "It waits for the review of " + strings.Join(work.Count(s, c).Silent, ", ") + "."
	}
	for e := range s.Chain(c.Last) {
		switch {
		case e.Kind != entry.GateReferred:
		case e.Cause == "":
			return "It has passed all else that its gate asks."
		case e.Cause == entry.CauseUnreviewed || s.Entry(e.Prev).Text == "":
			return referrals[e.Cause] + "."
		default:
			return referrals[e.Cause] + ": " + display.Quote(s.Words(s.Entry(e.Prev).Text), taskRoom)
		}
	}
	return ""
}
