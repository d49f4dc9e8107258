package chat

import (
	"fmt"
	"strings"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// maxSteps is how many of a story's last steps a chat is shown.
const maxSteps = 8

var errOwnersOnly = refusal.New(refusal.Forbidden, "only the owner is shown that, in a direct chat")

// show tells the end of a commitment's story, which may speak of other chats.
func (from sender) show(s writer.Snapshot, id string) (string, error) {
	if !from.SeesAll() {
		return "", errOwnersOnly
	}
	story, err := report.Tell(s, id)
	if err != nil {
		return "", err
	}
	c := s.Commitment(story.ID)
	if !from.reaches(s, c) || !from.MaySee(s.State, c) {
		return "", refusal.New(refusal.Unauthorized, "%s does not belong to this chat", display.ShortID(c.ID))
	}
	lines := []string{"Kept: " + from.line(s, c)}
	for _, step := range story.Steps[max(len(story.Steps)-maxSteps, 0):] {
		line := step.At.In(s.Config.Location).Format("Mon 15:04 ") + display.Line(step.Says)
		if step.Content != "" {
			line += ": " + display.Quote(step.Content, 100)
		}
		lines = append(lines, line)
	}
	return display.Unlinked(strings.Join(lines, "\n")), nil
}

// routines lists those of the sender's gateway, the ones in trouble first.
func (from sender) routines(s writer.Snapshot) (string, error) {
	if !from.SeesAll() {
		return "", errOwnersOnly
	}
	lines := []string{"Kept: routines"}
	for _, r := range report.Routines(s) {
		if len(lines) > maxListed {
			lines = append(lines, "…and more: ledgerd routines")
			break
		}
		if party.Site(r.Agent) == from.site {
			lines = append(lines, fmt.Sprintf("• %s of %s: %s", display.Quote(r.Name, 60), r.Agent, r.Status))
		}
	}
	if len(lines) == 1 {
		return "Kept: there are no routines.", nil
	}
	return display.Unlinked(strings.Join(lines, "\n")), nil
}
