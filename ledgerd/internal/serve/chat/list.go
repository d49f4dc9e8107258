package chat

import (
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
)

// maxListed fits a phone's screen or two.
const maxListed = 15

// list puts what needs a person first, and then what is due soonest.
func (from sender) list(s writer.Snapshot) string {
	var open []*commitment.Commitment
	for _, list := range from.lists(s) {
		n := 0
		for c := range s.In(list) {
			listed := slices.ContainsFunc(open, func(other *commitment.Commitment) bool { return other.ID == c.ID })
			if !listed && !c.Turnbound {
				open = append(open, c)
			}
			if n++; n > 2*maxListed {
				break
			}
		}
	}
	if open == nil {
		return "Kept: nothing is open."
	}
	slices.SortStableFunc(open, func(a, b *commitment.Commitment) int { return a.CheckAt.Compare(b.CheckAt) })
	lines := []string{"Kept: open work"}
	for _, c := range open[:min(len(open), maxListed)] {
		lines = append(lines, "• "+line(s, c))
	}
	if len(open) > maxListed {
		lines = append(lines, "…and more: ledgerd list")
	}
	return fmt.Sprintf("%s\nNext: /kept done, cancel or extend, with an id.", strings.Join(lines, "\n"))
}

func (from sender) lists(s writer.Snapshot) []view.List {
	if from.operator {
		return []view.List{view.Attention, view.Timers}
	}
	lists := []view.List{view.OwedIn(from.Place()), view.AwaitedIn(from.Place())}
	for _, agent := range append(roster.Named(s.State), from.Agent) {
		if from.Owner && party.Site(agent) == from.site {
			lists = append(lists, view.OwedBy(agent))
		}
	}
	return lists
}
