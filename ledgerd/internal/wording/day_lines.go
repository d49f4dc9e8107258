package wording

import (
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Lines says the report in sentences: the counts, then any other lines, then the tasks, with what matters most first.
func (d Day) Lines(others ...string) []string {
	since := "Since " + d.Since.Format("Mon 2 Jan 15:04")
	lines := []string{fmt.Sprintf("%s, agents made %s. %s", since, display.Count(d.Promised, "promise"), d.outcome())}
	if d.Spent != (entry.Usage{}) {
		lines = append(lines, "They used "+Usage(d.Spent)+".")
	}
	if d.Reader != "" {
		lines = append(lines, d.Reader)
	}
	return slices.Concat(lines, others,
		d.Waiting.lines("Waiting for a person"), d.Broken.lines("Broken"), d.FalseClaims.lines("False claims"),
		d.Unsettled.lines("Not settled"), d.Unconfirmed.lines("Answered, not confirmed"),
		d.SetAside.lines("Set aside"), d.Owed.lines("Still owed"), d.Kept.lines("Kept"))
}

func (d Day) outcome() string {
	var how []string
	if d.AfterWake > 0 {
		how = append(how, fmt.Sprint(d.AfterWake, " only after a wake-up"))
	}
	if d.Late > 0 {
		how = append(how, fmt.Sprint(d.Late, " late"))
	}
	kept := fmt.Sprint("They kept ", d.Kept.Count)
	if how != nil {
		kept += " (" + strings.Join(how, ", ") + ")"
	}
	outcome := fmt.Sprintf("%s and broke %d.", kept, d.Broken.Count)
	if d.Unconfirmed.Count > 0 {
		outcome += fmt.Sprintf(" They answered %d more, which nothing confirms.", d.Unconfirmed.Count)
	}
	return outcome
}

func (s DaySection) lines(title string) (lines []string) {
	for _, item := range s.Items {
		who := strings.TrimSpace(display.Cut(item.Agent, 40) + " " + item.How)
		lines = append(lines, fmt.Sprintf("- %s: %s (%s)", who, display.Quote(item.Task, dayTaskRoom), display.ShortID(item.ID)))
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
	entry.CauseLapsed:     "let it lapse",
}

func howEnded(c *commitment.Commitment) string {
	switch {
	case c.End.ResolvedLate:
		return "finished it only after it had expired"
	case endings[c.End.Cause] != "":
		return endings[c.End.Cause]
	case c.State() == commitment.Expired:
		return "let it expire"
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
		return "left it unsettled, and no call bore it out"
	default:
		return "confessed that it was not so"
	}
}
