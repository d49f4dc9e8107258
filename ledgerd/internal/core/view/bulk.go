package view

import (
	"iter"
	"slices"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Bulk says how to read many commitments. Their ids are random, so a list's order is far from that of their rows.
type Bulk struct {
	// Chunk is how many are read at a time, in the order of their rows. They are held in memory meanwhile.
	Chunk int
	// Turns says that [State.Delivery] will be asked of each.
	Turns bool
}

// InBulk returns s for a caller that will go through many commitments, and read their texts.
func (s State) InBulk(b Bulk) State {
	s.bulk = b
	return s
}

// inChunks is [State.commitmentsOf] in bulk.
func (s State) inChunks(ids iter.Seq[string]) iter.Seq[*commitment.Commitment] {
	return func(yield func(*commitment.Commitment) bool) {
		var chunk []string
		flush := func() bool {
			for _, c := range s.readChunk(chunk) {
				if !yield(c) {
					return false
				}
			}
			chunk = chunk[:0]
			return true
		}
		for id := range ids {
			if chunk = append(chunk, id); len(chunk) == s.bulk.Chunk && !flush() {
				return
			}
		}
		flush()
	}
}

func (s State) readChunk(ids []string) []*commitment.Commitment {
	s.Tx.ReadAhead(store.Commitments, ids)
	chunk := slices.Collect(s.InBulk(Bulk{}).commitmentsOf(slices.Values(ids)))
	s.Tx.ReadAhead(store.Commitments, nil)
	var texts, turns []string
	for _, c := range chunk {
		for _, ref := range []entry.Ref{c.Terms.Task, c.End.Outcome, c.Notes.Request, c.Notes.Reply, c.Notes.Latest} {
			if ref != "" {
				texts = append(texts, string(ref))
			}
		}
		if s.bulk.Turns && c.End.Turn != "" {
			turns = append(turns, c.End.Turn)
		}
	}
	s.Tx.ReadAhead(store.Texts, texts)
	s.Tx.ReadAhead(store.Turns, turns)
	return chunk
}

// Delivery returns how a turn's reply fared, if that is known. It decodes nothing else of the turn.
func (s State) Delivery(turn string) observed.Outcome {
	if t := get[struct{ Delivery observed.Outcome }](s, store.Turns, turn); t != nil {
		return t.Delivery
	}
	return ""
}
