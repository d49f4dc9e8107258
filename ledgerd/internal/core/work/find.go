package work

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/text/display"
)

// maxCandidates is how many commitments a COMMITMENT_AMBIGUOUS lists.
const maxCandidates = 10

// Find returns the commitment that an id, or a unique prefix of one, names.
func Find(s writer.Snapshot, id string) (*commitment.Commitment, error) {
	switch ids := s.Matching(store.Commitments, id); len(ids) {
	case 0:
		return nil, refusal.New(refusal.NotFound, "no commitment has the id %s; give its id or the first %d characters of it",
			display.Quote(id, 80), view.MinPrefix)
	case 1:
		return s.Commitment(ids[0]), nil
	default:
		return nil, refusal.New(refusal.Ambiguous, "%s begins several ids; give one in full: %s", display.Quote(id, 80), strings.Join(ids, ", "))
	}
}

// intent is what an agent means to do, which bears on the commitment that it means.
type intent int

const (
	finishing intent = iota // done
	reporting               // checkpoint
	leaving                 // reject, block, escalate, delegate
)

// held returns the commitment that an agent's call is about, which may be closed. With no id it infers one.
func held(tx *writer.Tx, by Caller, id string, want intent) (c *commitment.Commitment, err error) {
	if id == "" {
		c, err = infer(tx.Snapshot, by, want)
	} else {
		c, err = Find(tx.Snapshot, id)
	}
	if err != nil {
		return nil, err
	}
	ClaimIfWoken(tx, by, c)
	if err := c.Permit(by.Agent, want == finishing); err != nil {
		return nil, err
	}
	if c.Live() && commandMissing(tx.Snapshot, c) {
		return nil, refusal.New(refusal.CommandNotFound, "the COMMAND that opened %s is missing, so nothing can reply to it; ask the operator to run ledgerd verify", c.ID)
	}
	return c, nil
}

// workable is [held] for an act that needs a live commitment with no gate pending.
func workable(tx *writer.Tx, by Caller, id string, want intent) (*commitment.Commitment, error) {
	c, err := held(tx, by, id, want)
	if err != nil {
		return nil, err
	}
	return c, needUngated(c)
}

func needUngated(c *commitment.Commitment) error {
	if c.Gate != "" {
		return refusal.New(refusal.InvalidArgument, "%s was reported done and waits for the operator to decide gate %s; nothing else can happen to it until then", c.ID, c.Gate)
	}
	return c.NeedLive()
}

// infer takes the first of these that is not empty: what this turn made, claimed or was woken for; what the
// conversation owes; the turn's own commitment; what was escalated; what expired.
//
// The turn's own goes before the conversation's for an agent that is leaving work, since it has no other
// way to name it. For done and checkpoint it goes after, since the turn's end closes it anyway.
func infer(s writer.Snapshot, by Caller, want intent) (*commitment.Commitment, error) {
	owed, turnbound := view.OwedIn(by.Place()), view.TurnboundOf(by.Agent)
	here := func(c *commitment.Commitment) bool { return c.Conversation == by.Conversation }
	own := func(c *commitment.Commitment) bool { return c.ID == by.Turn }
	every := func(*commitment.Commitment) bool { return true }
	if by.Identity == entry.Claimed {
		owed, here, own = view.OwedBy(by.Agent), every, every
	}
	type source struct {
		list view.List
		keep func(*commitment.Commitment) bool
	}
	sources := []source{{owed, every}, {turnbound, own}}
	if want == leaving && by.Turn != "" {
		slices.Reverse(sources)
	}
	if want == finishing {
		sources = append(sources,
			source{view.AwaitedIn(by.Place()), func(c *commitment.Commitment) bool { return c.Escalator == by.Agent }},
			source{view.LapsedBy(by.Agent), func(c *commitment.Commitment) bool { return here(c) && s.Now.Sub(c.ClosedAt) < 7*24*time.Hour }})
	}

	candidates := ofTurn(s, by)
	for _, from := range sources {
		if len(candidates) > 0 {
			break
		}
		for c := range s.In(from.list) {
			if from.keep(c) {
				candidates = append(candidates, c)
			}
			if len(candidates) > maxCandidates {
				break
			}
		}
	}
	return only(s, by, candidates)
}

// ofTurn returns what the caller's turn made, claimed or was woken for, and still holds. If it holds none
// of that any more it returns the last, so that a repeated call is refused and closes nothing else.
func ofTurn(s writer.Snapshot, by Caller) []*commitment.Commitment {
	t := s.Turn(by.Turn)
	if t == nil {
		return nil
	}
	ids := slices.Concat(WokenFor(s, t), t.Committed)
	for _, id := range append(slices.Clip(t.Continued), t.ID) {
		if c := s.Commitment(id); c != nil && !c.Turnbound && (id == t.ID || slices.Contains(c.Former, by.Agent)) {
			ids = append(ids, id)
		}
	}
	var holding, last []*commitment.Commitment
	for i, id := range ids {
		c := s.Commitment(id)
		last = []*commitment.Commitment{c}
		if c.Live() && c.Obligor == by.Agent && slices.Index(ids, id) == i {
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
	var listed []string
	for _, c := range candidates[:min(len(candidates), maxCandidates)] {
		line := fmt.Sprintf("%s (due %s)", c.ID, c.Deadline.Format(time.RFC3339))
		if by.MaySee(c) {
			line += " " + display.Quote(s.Words(c.Task), 80)
		}
		listed = append(listed, line)
	}
	if len(candidates) > maxCandidates {
		listed = append(listed, "and more, which casehub_status lists")
	}
	return nil, refusal.New(refusal.Ambiguous, "several commitments could be meant; call again with one as commitmentId: %s", strings.Join(listed, "; "))
}
