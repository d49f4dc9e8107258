package chat

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
)

// maxListed fits a phone's screen or two.
const maxListed = 15

// maxLooked bounds the search of one list for what the sender may see.
const maxLooked = 500

// list puts what needs a person first, and then what is due soonest.
func (from sender) list(s writer.Snapshot) string {
	var open []*commitment.Commitment
	for _, list := range from.lists(s) {
		looked, before := 0, len(open)
		for c := range s.In(list) {
			listed := slices.ContainsFunc(open, func(other *commitment.Commitment) bool { return other.ID == c.ID })
			needsSomething := c.Gate != "" || c.Live() && c.Phase != commitment.InTurn
			if !listed && needsSomething && from.reaches(s, c) && from.MaySee(s.State, c) {
				open = append(open, c)
			}
			looked++
			if looked == maxLooked || len(open)-before > maxListed {
				break
			}
		}
	}
	if open == nil {
		return "Kept: nothing is open."
	}
	slices.SortStableFunc(open, func(a, b *commitment.Commitment) int { return urgency(a).Compare(urgency(b)) })
	lines := []string{"Kept: open work"}
	for _, c := range open[:min(len(open), maxListed)] {
		lines = append(lines, "• "+from.line(s, c))
	}
	if len(open) > maxListed {
		lines = append(lines, "…and more: ledgerd list")
	}
	return fmt.Sprintf("%s\nNext: /kept done, cancel or extend, with an id.", strings.Join(lines, "\n"))
}

// urgency is the zero time for work that waits on a person.
func urgency(c *commitment.Commitment) time.Time {
	if c.Ticking() || c.Phase == commitment.Carried {
		return c.Deadline
	}
	return time.Time{}
}

func (from sender) lists(s writer.Snapshot) []view.List {
	if !from.SeesAll() {
		return []view.List{view.OwedIn(from.Place), view.AwaitedIn(from.Place)}
	}
	lists := []view.List{view.Attention, view.Questions, view.Timers}
	for _, agent := range append(roster.Named(s.State), from.Agent) { // in a fleet, other gateways' work crowds those
		if party.Site(agent) == from.site {
			lists = append(lists, view.OwedBy(agent))
		}
	}
	return lists
}
