package day

import (
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/news"
)

// Lines says the report in sentences: the counts, then any other lines, then the tasks, with what matters most first.
func (r Report) Lines(others ...string) []string {
	since := "Since " + r.Since.Format("Mon 2 Jan 15:04")
	lines := []string{fmt.Sprintf("%s, agents made %s. %s", since, display.Count(r.Promised, "promise"), r.outcome())}
	if r.Spent != (entry.Usage{}) {
		lines = append(lines, "They used "+news.Usage(r.Spent)+".")
	}
	return slices.Concat(lines, others,
		r.Waiting.lines("Waiting for a person"), r.Broken.lines("Broken"), r.Unsettled.lines("Not settled"),
		r.SetAside.lines("Set aside"), r.Owed.lines("Still owed"), r.Kept.lines("Kept"))
}

func (r Report) outcome() string {
	var how []string
	if r.AfterWake > 0 {
		how = append(how, fmt.Sprint(r.AfterWake, " only after a wake-up"))
	}
	if r.Late > 0 {
		how = append(how, fmt.Sprint(r.Late, " late"))
	}
	kept := fmt.Sprint("They kept ", r.Kept.Count)
	if how != nil {
		kept += " (" + strings.Join(how, ", ") + ")"
	}
	return fmt.Sprintf("%s and broke %d.", kept, r.Broken.Count)
}

func (s Section) lines(title string) (lines []string) {
	for _, item := range s.Items {
		who := strings.TrimSpace(display.Cut(item.Agent, 40) + " " + item.How)
		lines = append(lines, fmt.Sprintf("- %s: %s (%s)", who, display.Quote(item.Task, taskRoom), display.ShortID(item.ID)))
	}
	if more := s.Count - len(s.Items); more > 0 {
		lines = append(lines, fmt.Sprintf("- and %d more", more))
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
