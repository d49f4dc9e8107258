package prune

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// A turn's weight is about the room that its removal takes in a transaction, in units of what one entry's does.
const (
	// maxWeight fits in one transaction. A heavier turn, with some 400 tool calls or more, stays.
	maxWeight   = 1200
	turnWeight  = 8
	blockWeight = 21
	// maxSearched bounds the entries that one snapshot is searched through.
	maxSearched = 50_000
)

// oldTurn is a turn that can be pruned, as one snapshot showed it.
type oldTurn struct {
	id, agent string
	ended     time.Time
	// last and ownLast are the latest entries of the turn, and of its own commitment if it has one.
	last, ownLast int64

	seqs     []int64
	leaves   []tlog.Hash // of seqs
	texts    []entry.Ref
	spending []view.Spending
}

// weight is t's own, and that of the blocks which it is the first to add to blocks.
func (t *oldTurn) weight(blocks map[int64]bool) int {
	before := len(blocks)
	for _, seq := range t.seqs {
		blocks[seq/ledger.BlockSize] = true
	}
	return turnWeight + len(t.seqs) + blockWeight*(len(blocks)-before)
}

// finder goes through the log in order. It reads all of it, since a clock that was set back puts old times after new ones.
type finder struct {
	Scope
	hashes bool // it reads the entries' hashes too

	after   int64 // the last entry that it has dealt with
	done    bool
	staying int
}

var turnsEnd = fmt.Appendf(nil, `"kind":%q`, entry.TurnCompleted)

// next returns as many old turns as one transaction can remove.
func (f *finder) next(s writer.Snapshot) (turns []*oldTurn) {
	f.Through = cmp.Or(f.Through, s.Tree().Size)
	weight, blocks, searched := 0, map[int64]bool{}, 0
	for row := range s.Tx.Rows(store.Entries, ledger.After(f.after)) {
		seq, _ := strconv.ParseInt(row.Key, 10, 64) // store.Number wrote it
		if seq > f.Through {
			break
		}
		var t *oldTurn
		if bytes.Contains(row.Value, turnsEnd) {
			s.Isolate("", func() { t = f.endedBy(s, s.Stored(seq)) })
		}
		if t != nil {
			if weight += t.weight(blocks); weight > maxWeight {
				return turns
			}
			turns = append(turns, t)
		}
		f.after = seq
		if searched++; searched == maxSearched {
			return turns
		}
	}
	f.done = true
	return turns
}

// endedBy returns the turn that an entry ends, if it is old and nothing needs it.
func (f *finder) endedBy(s writer.Snapshot, end *entry.Entry) *oldTurn {
	if end.Kind != entry.TurnCompleted || !end.At.Before(f.Before) {
		return nil
	}
	turn, own := s.Turn(end.Turn), s.Commitment(end.Turn)
	t := &oldTurn{id: turn.ID, agent: turn.Agent, ended: end.At, last: turn.Last}
	if own != nil {
		t.ownLast = own.Last
	}
	private := true
	for _, last := range []int64{t.last, t.ownLast} {
		for seq := last; seq > 0 && len(t.seqs) < maxWeight; {
			e := s.Stored(seq)
			if seq > f.Through || !e.At.Before(f.Before) || e.Kind == entry.TurnCompleted && seq > end.Seq {
				return nil // it is not old, or a later end of it will find it
			}
			private = private && view.Private(e, t.id)
			t.add(e)
			seq = e.Prev
		}
	}
	if !private || f.needed(s, turn, own) || t.weight(map[int64]bool{}) > maxWeight {
		f.staying++
		return nil
	}
	if f.hashes {
		t.readLeaves(s)
	}
	return t
}

func (t *oldTurn) add(e *entry.Entry) {
	t.seqs = append(t.seqs, e.Seq)
	if e.Text != "" {
		t.texts = append(t.texts, e.Text)
	}
	if e.Kind == entry.ModelUsed {
		t.spending = append(t.spending, view.SpendingOf(e))
	}
}

// readLeaves takes the hashes from the tree, and not from the entries, which may be damaged.
func (t *oldTurn) readLeaves(s writer.Snapshot) {
	var indexes []int64
	for _, seq := range t.seqs {
		indexes = append(indexes, tlog.StoredHashIndex(0, seq-1))
	}
	var err error
	if t.leaves, err = s.ReadHashes(indexes); err != nil {
		s.Tx.Abandon(err)
	}
}

// needed reports whether a commitment cites the turn, the reader or a job of its own is at work, or its own commitment is more
// than a record: still owed, in the score, or in the inbox.
func (f *finder) needed(s writer.Snapshot, turn *commitment.Turn, own *commitment.Commitment) bool {
	atWork := func(id string) bool {
		j := s.Job(id)
		return !j.Recurs && (j.Pending() || j.Last > f.Through)
	}
	_, unread := working.Readings[json.RawMessage]().Get(s.State, working.ReadingKey(turn.Gateway, turn.ID))
	if unread || s.Cited(turn.ID) || slices.ContainsFunc(turn.Jobs, atWork) {
		return true
	}
	return own != nil && (own.Live() || !own.Kind().IsTurn() || !own.Score.DueBy.IsZero() || own.NeedsReview() ||
		!own.CheckAt.IsZero() || own.Wake.Wanted != "" || own.Told.Notice != 0)
}
