package chat

import (
	"kept/guest/when"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// maxSteps is how many of a story's last steps a chat is shown.
const maxSteps = 8

var errOwnersOnly = refusal.New(refusal.Forbidden, "only the owner is shown that, in a direct chat")

// show tells how a commitment stands. Only the owner gets the end of its story, which may speak of other chats.
func (from sender) show(s writer.Snapshot, text string) (wording.Message, error) {
	rows, _, err := from.targets(s, "show", text, neverATime)
	if err != nil {
		return wording.Message{}, err
	}
	if len(rows) > 1 {
		return wording.Message{}, refusal.New(refusal.InvalidArgument, "show takes one at a time")
	}
	story, err := report.Tell(s, rows[0].ID)
	if err != nil {
		return wording.Message{}, err
	}
	c := s.Commitment(story.ID)
	if !from.reaches(s, c) || !from.MaySee(s.State, c) {
		return wording.Message{}, refusal.New(refusal.Unauthorized, "%s does not belong to this chat", display.ShortID(c.ID))
	}
	m := wording.Commitment(s, c, true)
	lines := m.Facts
	if story.Gate != nil && story.Gate.Outcome != "" {
		lines = append(lines, "The agent's report: "+display.Quote(story.Gate.Outcome, 1000))
	}
	if story.Gate != nil && story.Gate.Says != "" {
		lines = append(lines, story.Gate.Says)
	}
	if story.Evidence != nil {
		lines = append(lines, "The agent said that it was done. "+wording.Support(story.Evidence))
	}
	if !from.SeesAll() {
		story.Steps = nil
	}
	for _, step := range story.Steps[max(len(story.Steps)-maxSteps, 0):] {
		line := step.At.In(s.Config.Location).Format("Mon 15:04 ") + wording.Unnamed(s, display.Line(step.Says), c.LastWorker())
		if step.Content != "" && step.Kind != entry.Opened { // the first line has named the work
			line += ": " + display.Quote(step.Content, 100)
		}
		lines = append(lines, line)
	}
	m.Facts = lines
	return m, nil
}

// today reports on the sender's own work since midnight.
func (from sender) today(s writer.Snapshot, _ string) (wording.Message, error) {
	midnight, err := when.Past("today", s.Local(), false)
	r := wording.DayOf(s, midnight, s.Now, func(c *commitment.Commitment) (entry.Ref, bool) {
		return c.Name(), from.reaches(s, c) && from.MaySee(s.State, c)
	})
	if from.operator && from.SeesAll() {
		r.AddForOperator(s)
	}
	return wording.Message{Headline: "Today", Facts: r.Lines()}, err
}

// routines lists those of the sender's gateway, the ones in trouble first.
func (from sender) routines(s writer.Snapshot, _ string) (wording.Message, error) {
	if !from.SeesAll() {
		return wording.Message{}, errOwnersOnly
	}
	var lines []string
	for _, r := range report.Routines(s) {
		if len(lines) == maxListed {
			lines = append(lines, "…and more.")
			break
		}
		if party.Site(r.Agent) == from.site {
			lines = append(lines, wording.Row(s, display.Quote(r.Name, 60)+": "+r.Status, r.Agent))
		}
	}
	if lines == nil {
		return wording.Message{Headline: "There are no routines"}, nil
	}
	return wording.Message{Headline: "Routines", Facts: lines}, nil
}
