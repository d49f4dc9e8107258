package wording

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Lines says the report in sentences: the counts, then any other lines, then the tasks, with what matters most first.
func (d Day) Lines(others ...string) []string {
	agents := map[bool]string{true: "the agent", false: "the agents"}[d.OneAgent]
	made := "no new promise"
	if d.Promised > 0 {
		made = display.Count(d.Promised, "promise")
	}
	lines := []string{fmt.Sprintf("Since %s, %s made %s.%s", d.Since.Format("Mon 2 Jan 15:04"), agents, made, d.outcome())}
	if d.Spent != (entry.Usage{}) {
		lines = append(lines, capital(agents)+" used "+Usage(d.Spent)+".")
	}
	if d.Reader != "" {
		lines = append(lines, d.Reader)
	}
	return slices.Concat(lines, others,
		d.section("Waiting for a person", d.Waiting), d.section("Broken", d.Broken), d.section("False claims", d.FalseClaims),
		d.section("Not settled", d.Unsettled), d.section("Answered, not confirmed", d.Unconfirmed),
		d.section("Set aside", d.SetAside), d.section("Still owed", d.Owed), d.section("Promises kept", d.Kept))
}

// outcome is a sentence of the counts that are not zero, after a space.
func (d Day) outcome() string {
	var how []string
	if d.AfterWake > 0 {
		how = append(how, fmt.Sprint(d.AfterWake, " only when prompted"))
	}
	if d.Late > 0 {
		how = append(how, fmt.Sprint(d.Late, " late"))
	}
	var counts []string
	if d.Kept.Count > 0 {
		counts = append(counts, strings.TrimSuffix(fmt.Sprintf("%d kept (%s)", d.Kept.Count, strings.Join(how, ", ")), " ()"))
	}
	if d.Broken.Count > 0 {
		counts = append(counts, fmt.Sprint(d.Broken.Count, " broken"))
	}
	if d.Unconfirmed.Count > 0 {
		counts = append(counts, fmt.Sprint(d.Unconfirmed.Count, " answered but not confirmed"))
	}
	if counts == nil {
		return ""
	}
	return " Of those that ended: " + strings.Join(counts, ", ") + "."
}

func (d Day) section(title string, s DaySection) (lines []string) {
	for _, item := range s.Items {
		who := display.Cut(item.Agent, 40)
		if d.OneAgent && party.IsAgent(item.Agent) {
			who = map[bool]string{true: "the agent"}[item.How != ""]
		}
		lead := strings.TrimPrefix(strings.TrimSpace(who+" "+item.How)+": ", ": ")
		lines = append(lines, fmt.Sprintf("- %s%s (%s)", lead, cmp.Or(item.KnownAs, display.Quote(item.Task, dayTaskRoom)), display.ShortID(item.ID)))
	}
	if more := s.Count - s.DealtWith - len(s.Items); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
	}
	if s.DealtWith > 0 {
		lines = append(lines, fmt.Sprintf("- %d that you have dealt with", s.DealtWith))
	}
	if lines == nil {
		return nil
	}
	return append([]string{title + ":"}, lines...)
}

var endings = map[string]string{
	entry.CauseWithdrawn:  "says that it was withdrawn, or was no promise",
	entry.CauseUnanswered: "had no answer to its question for a week",
	entry.CauseRemoved:    "had its job removed",
	entry.CauseStalled:    "only put it off, twice",
	entry.CauseLapsed:     "never came back to it",
}

func howEnded(c *commitment.Commitment) string {
	switch {
	case c.End.ResolvedLate && c.End.Cause != entry.CauseReminded:
		return "finished it only after its time had run out"
	case endings[c.End.Cause] != "":
		return endings[c.End.Cause]
	case c.State() == commitment.Expired:
		return "did not do it in time"
	case c.State() == commitment.Failed:
		return "could not do it"
	case c.State() == commitment.Declined:
		return "declined it"
	case c.State() == commitment.Cancelled:
		return "had it cancelled by a person"
	}
	return "had it marked done by a person"
}

func howClaimEnded(c *commitment.Commitment) string {
	switch c.State() {
	case commitment.Fulfilled:
		return "put it right"
	case commitment.Expired:
		return "never showed that it is true"
	default:
		return "confessed that it was not so"
	}
}
