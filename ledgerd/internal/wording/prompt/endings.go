package prompt

import (
	"fmt"
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// offer is one ending, by its tag and by its tool.
type offer struct{ when, tag, tool string }

// onlyReminds reports whether all the work is reminders.
func (m Message) onlyReminds() bool {
	return !slices.ContainsFunc(m.About, func(c *commitment.Commitment) bool { return !c.IsReminder(m.Words(c.Terms.Task)) })
}

// offers returns the endings that can be true of the work.
func (m Message) offers(c *commitment.Commitment) []offer {
	quietly := "casehub_done, and " + m.silence()
	offers := []offer{{when: "your reply gives the result", tag: "done", tool: "casehub_done"}}
	if m.MayBeGiven {
		offers = append(offers, offer{when: "you gave them the result earlier", tag: "earlier", tool: quietly})
	}
	if c.MayHaveNoNews() {
		offers = append(offers, offer{when: "you were to speak only if something happened, and it did not", tag: "nothing", tool: quietly})
	}
	offers = append(offers,
		offer{when: "it is no longer wanted, or was no promise", tag: "withdrawn", tool: `casehub_reject with as "withdrawn"`},
		offer{when: "you could not do it, or cannot tell how it went; say why", tag: "failed", tool: `casehub_reject with as "failed"`},
		offer{when: "you need longer; say how long", tag: "later 2h", tool: "casehub_block, or casehub_checkpoint"},
	)
	if m.onlyReminds() { // which is given, also if it is put as a question
		return offers
	}
	return append(offers, offer{when: "you must ask them first; ask", tag: "waiting", tool: `casehub_block with blockedUntil "reply"`})
}

func (m Message) endings(c *commitment.Commitment) []string {
	lines := []string{"Say how it ends with one tool call:"}
	if m.Tags {
		lines[0] = endWithTag
	}
	for _, o := range m.offers(c) {
		how := o.tool
		if m.Tags {
			how = "[[kept: " + o.tag + "]]"
		}
		lines = append(lines, fmt.Sprintf("%s if %s", how, o.when))
	}
	if m.Tags && len(m.About) > 1 {
		lines = append(lines, fmt.Sprintf("Give each its own tag, as in [[kept: done %s]]. What you pass over is still owed.", display.ShortID(c.ID)))
	}
	if m.Reason == entry.WakeNew {
		lines = append(lines, fmt.Sprintf("You can also take it up with casehub_commit and channelId %q, "+
			"or call casehub_delegate or casehub_reject.", c.Route.Channel))
	}
	return lines
}
