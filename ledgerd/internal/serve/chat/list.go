package chat

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

// maxListed fits a phone's screen or two.
const maxListed = 15

// maxSearched is how many rows of one list are read to find those that the sender may see.
const maxSearched = 500

// list numbers its rows, and remembers the numbers for this sender.
func (from sender) list(tx *writer.Tx) wording.Message {
	open := from.open(tx.Snapshot)
	shown := open[:min(len(open), maxListed)]
	from.number(tx, shown)
	return wording.OpenWork(tx.Snapshot, shown, len(open) > maxListed, from.Chat.Owner)
}

// open returns what the sender is shown: what needs a person, then what is due soonest, then what needs review.
func (from sender) open(s writer.Snapshot) (open []*commitment.Commitment) {
	for _, list := range from.lists(s) {
		searched, before := 0, len(open)
		for c := range s.In(list) {
			listed := slices.ContainsFunc(open, func(other *commitment.Commitment) bool { return other.ID == c.ID })
			// A turn at work, and a claim that Kept is having checked, are nothing that a person was promised.
			promised := c.Live() && c.Wait.On != commitment.InTurn && (!c.Kind().ChecksClaim || c.Wait.On == commitment.OnPerson)
			needsSomething := c.Gate.ID != "" || promised || c.NeedsReview()
			s.Isolate(c.ID, func() {
				if !listed && needsSomething && !c.Kind().IsBallot() && from.reaches(s, c) && from.MaySee(s.State, c) {
					open = append(open, c)
				}
			})
			searched++
			if searched == maxSearched || len(open)-before > maxListed {
				break
			}
		}
	}
	slices.SortStableFunc(open, func(a, b *commitment.Commitment) int { return urgency(a).Compare(urgency(b)) })
	return open
}

// urgency is the zero time for work that waits on a person.
func urgency(c *commitment.Commitment) time.Time {
	if c.Ticking() || c.Wait.On == commitment.OnJob {
		return c.Due.At
	}
	if c.NeedsReview() {
		return c.End.At.AddDate(100, 0, 0)
	}
	return time.Time{}
}

func (from sender) lists(s writer.Snapshot) []view.List {
	if !from.SeesAll() {
		return []view.List{view.OwedIn(from.Place), view.AwaitedIn(from.Place)}
	}
	lists := []view.List{view.Attention, view.Stuck("checking"), view.Questions, view.Timers, view.Review}
	for _, agent := range append(roster.Named(s.State), from.Agent) { // in a fleet, other gateways' work crowds those
		if party.Site(agent) == from.site {
			lists = append(lists, view.OwedBy(agent))
		}
	}
	return lists
}
