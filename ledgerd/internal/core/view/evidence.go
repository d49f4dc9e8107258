package view

import (
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// applyToEvidence ties a commitment and the turn that acted on it to each other.
func (s State) applyToEvidence(e *entry.Entry) {
	s.noteCitations(e)
	t := s.Turn(e.Turn)
	if t == nil {
		return
	}
	if t.Note(e) {
		s.Tx.PutValue(store.Turns, store.Key(t.ID), *t)
	}
	key := store.Key(e.Commitment, t.ID)
	switch e.Kind {
	case entry.Opened, entry.Adopted, entry.Acknowledged:
		switch kind := commitment.KindOf(e.Origin); {
		case kind.AskedOfOthers: // asking for work is no part of doing it
		case kind.ChecksClaim: // the challenge is judged on what it does itself
			s.Tx.Put(store.Evidence, key, commitment.EvidenceTurn{Aside: true})
		case kind.IsTurn():
			s.Tx.Put(store.Evidence, key, commitment.EvidenceTurn{})
		case e.Kind == entry.Adopted || s.Tx.Raw(store.Evidence, key) == nil:
			s.Tx.Put(store.Evidence, key, commitment.EvidenceTurn{Before: t.Work, Since: e.Seq})
		}
	case entry.Checkpointed, entry.WakeStarted, entry.GateOpened, entry.Fulfilled:
		s.Tx.Put(store.Evidence, key, commitment.EvidenceTurn{})
	default:
	}
}

// EvidenceTurns returns the turns that count as evidence for a commitment.
func (s State) EvidenceTurns(id string) []commitment.EvidenceTurn {
	var turns []commitment.EvidenceTurn
	prefix := store.Key(id) + "/"
	for key, w := range store.Scan[commitment.EvidenceTurn](s.Tx, store.Evidence, store.Under(prefix)) {
		if w.Turn = s.Turn(strings.TrimPrefix(key, prefix)); w.Turn != nil {
			turns = append(turns, w)
		}
	}
	return turns
}

// ToolsBehind returns, in order, the entries of the tool calls that c's verdict is based on.
func (s State) ToolsBehind(c *commitment.Commitment) (seqs []int64) {
	if c.Evidence == nil {
		return nil
	}
	if c.Evidence.Last > 0 && !s.IsPruned(c.Evidence.Last) {
		seqs = append(seqs, c.Evidence.Last)
	}
	var judged int64
	for e := range s.Chain(c.Last) {
		if e.Evidence != nil {
			judged = e.Seq
			break
		}
	}
	for _, w := range s.EvidenceTurns(c.ID) {
		for e := range s.Chain(w.Turn.Last) {
			if e.Kind == entry.ToolCompleted && (e.Work || e.Effect != "") && e.Seq > w.Since && e.Seq < judged {
				seqs = append(seqs, e.Seq)
			}
		}
	}
	slices.Sort(seqs)
	return slices.Compact(seqs)
}
