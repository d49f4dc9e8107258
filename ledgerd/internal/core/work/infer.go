package work

import (
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// maxCandidates is how many commitments a COMMITMENT_AMBIGUOUS lists.
const maxCandidates = 10

// infer finds the commitment that an agent means when it gives no id. It takes the first of these that is not empty: what this
// turn opened, took up, was woken for or got an answer about; what this chat is owed; the turn's own commitment; what was
// escalated; what expired.
//
// There are two exceptions. For reject, block, escalate and delegate, the turn's own commitment comes before what the chat is
// owed, because the agent has no other way to name it. And a done is refused as ambiguous if the turn did work of its own while
// older work is owed.
func infer(s writer.Snapshot, by Caller, want intent) (*commitment.Commitment, error) {
	if candidates := ofTurn(s, by); candidates != nil {
		return only(s, by, candidates)
	}
	if by.Identity == entry.Claimed {
		return inferUnplaced(s, by, want)
	}
	v := by.Viewer(s)
	here := func(c *commitment.Commitment) bool { return v.Chat.Channel == "" || v.Shares(s.State, c) }
	own := listed(s, view.InTurnOf(by.Agent), func(c *commitment.Commitment) bool { return c.ID == by.Turn })
	owed := listed(s, view.OwedIn(by.Place()), here)
	answered := slices.DeleteFunc(v.Questions(s.State), func(c *commitment.Commitment) bool {
		return !c.EscalatedBy(by.Agent) || !mayBeAnswered(s, by, c)
	})
	t := s.Turn(by.Turn)
	switch {
	case len(answered) > 0 && want != leaving:
		return only(s, by, slices.Concat(answered, owed))
	case want == leaving:
		return only(s, by, firstOf(answered, own, owed))
	case want == reporting:
		return only(s, by, firstOf(owed, own))
	case owed != nil && (own != nil || t != nil && t.Work.Ran > 0):
		return nil, ambiguous(s, by, slices.Concat(owed, own))
	}
	return only(s, by, firstOf(owed, own, finishable(s, by, func(c *commitment.Commitment) bool {
		return c.At(by.Place()) && here(c)
	})))
}

// inferUnplaced is [infer] for a call that no gateway announced. Its chat is unknown, so all of the agent's work is searched.
func inferUnplaced(s writer.Snapshot, by Caller, want intent) (*commitment.Commitment, error) {
	every := func(*commitment.Commitment) bool { return true }
	candidates := firstOf(listed(s, view.OwedBy(by.Agent), every), listed(s, view.InTurnOf(by.Agent), every))
	if candidates == nil && want == finishing {
		candidates = finishable(s, by, every)
	}
	return only(s, by, candidates)
}

// finishable is what an agent no longer owes and may still finish: what it escalated, or else let expire lately.
func finishable(s writer.Snapshot, by Caller, keep func(*commitment.Commitment) bool) []*commitment.Commitment {
	const lately = 7 * 24 * time.Hour
	escalated := func(c *commitment.Commitment) bool { return c.EscalatedBy(by.Agent) && keep(c) }
	if found := listed(s, view.AwaitedIn(by.Place()), escalated); found != nil {
		return found
	}
	return firstKept(s.Commitments(view.LapsedBy(by.Agent).Between(s.Now.Add(-lately), s.Now.Add(lately))), keep)
}

// listed returns the commitments of a list that pass keep. It stops after one more than [maxCandidates].
func listed(s writer.Snapshot, list view.List, keep func(*commitment.Commitment) bool) []*commitment.Commitment {
	return firstKept(s.In(list), keep)
}

func firstKept(all iter.Seq[*commitment.Commitment], keep func(*commitment.Commitment) bool) []*commitment.Commitment {
	var found []*commitment.Commitment
	for c := range all {
		if keep(c) {
			found = append(found, c)
		}
		if len(found) > maxCandidates {
			break
		}
	}
	return found
}

func firstOf(choices ...[]*commitment.Commitment) []*commitment.Commitment {
	for _, choice := range choices {
		if len(choice) > 0 {
			return choice
		}
	}
	return nil
}

// ofTurn returns what the caller's turn opened, took up or was woken for, and still owes. If it owes none of that any more,
// ofTurn returns the last one. A repeated done is then refused, and does not close other work by mistake.
func ofTurn(s writer.Snapshot, by Caller) []*commitment.Commitment {
	t := s.Turn(by.Turn)
	if t == nil {
		return nil
	}
	ids := slices.Concat(WokenFor(s, t), t.Answered, t.Committed)
	for _, id := range append(slices.Clip(t.Continued), t.ID) {
		if c := s.Commitment(id); c != nil && c.Wait.On != commitment.InTurn && (id == t.ID || slices.Contains(c.Route.Former, by.Agent)) {
			ids = append(ids, id)
		}
	}
	var holding, last []*commitment.Commitment
	for i, id := range ids {
		c := s.Commitment(id)
		if c.Relaying() { // another agent's work, which this turn only reports to the person
			continue
		}
		last = []*commitment.Commitment{c}
		if c.Live() && c.Holder.Agent == by.Agent && slices.Index(ids, id) == i {
			holding = append(holding, c)
		}
	}
	if holding == nil {
		return last
	}
	return holding
}

// WokenFor returns the commitments that a turn was woken for.
func WokenFor(s writer.Snapshot, t *commitment.Turn) []string {
	if t == nil {
		return nil
	}
	if wake := s.Wake(t.Wake); wake != nil && wake.Agent == t.Agent {
		return wake.Commitments
	}
	return nil
}

func only(s writer.Snapshot, by Caller, candidates []*commitment.Commitment) (*commitment.Commitment, error) {
	switch len(candidates) {
	case 0:
		return nil, refusal.New(refusal.NotFound, "%s has no live commitment here; casehub_status lists what is open", by.Agent)
	case 1:
		return candidates[0], nil
	}
	return nil, ambiguous(s, by, candidates)
}

func ambiguous(s writer.Snapshot, by Caller, candidates []*commitment.Commitment) error {
	var lines []string
	for _, c := range candidates[:min(len(candidates), maxCandidates)] {
		line := fmt.Sprintf("%s (due %s)", c.ID, c.Due.At.Format(time.RFC3339))
		if c.ID == by.Turn && c.Wait.On == commitment.InTurn {
			line += " this turn's own work, which closes by itself when the turn ends"
		} else if by.MaySee(s, c) {
			line += " " + display.Quote(s.Words(c.Terms.Task), 80)
		}
		lines = append(lines, line)
	}
	if len(candidates) > maxCandidates {
		lines = append(lines, "and more, which casehub_status lists")
	}
	return refusal.New(refusal.Ambiguous, "several commitments could be meant; call again with one as commitmentId: %s", strings.Join(lines, "; "))
}
