// Package prune removes old turns that no other commitment cites, with their own commitments and their texts.
//
// It finds them outside the writer, and removes them in small transactions. Each leaves a whole ledger, with an entry that
// names what it removed, so a prune may be killed at any point. No total changes, and every proof still holds.
package prune

import (
	"context"
	"errors"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Scope says which turns are old.
type Scope struct {
	Before time.Time `json:"before"`
	// Through leaves out a turn that has changed since the ledger had so many entries. So no more goes than was listed, or
	// archived. 0 is the ledger's present size.
	Through int64 `json:"through,omitempty"`
}

// Amount is a number of turns, with what belongs to them.
type Amount struct {
	Turns       int   `json:"turns"`
	Commitments int   `json:"commitments"`
	Entries     int64 `json:"entries"`
	// From and To are the times at which the first and the last of them ended.
	From time.Time `json:"from,omitzero"`
	To   time.Time `json:"to,omitzero"`
}

func (a Amount) plus(t *oldTurn) Amount {
	a.Turns, a.Entries = a.Turns+1, a.Entries+int64(len(t.seqs))
	if t.ownLast != 0 {
		a.Commitments++
	}
	if a.From.IsZero() || t.ended.Before(a.From) {
		a.From = t.ended
	}
	if t.ended.After(a.To) {
		a.To = t.ended
	}
	return a
}

// Summary is what a prune removed, or would.
type Summary struct {
	Scope
	Amount
	Agents map[string]Amount `json:"agents"`
	// Staying counts the old turns that something still needs.
	Staying int `json:"staying"`
}

func (s *Summary) add(turns []*oldTurn) {
	for _, t := range turns {
		s.Amount, s.Agents[t.agent] = s.plus(t), s.Agents[t.agent].plus(t)
	}
}

// Plan returns what [Prune] would remove, and changes nothing. progress is told how far it is, from 0 to 1.
func Plan(ctx context.Context, w *writer.Writer, scope Scope, progress func(float64)) (Summary, error) {
	return walk(ctx, w, &finder{Scope: scope}, progress, func(turns []*oldTurn) ([]*oldTurn, error) { return turns, nil })
}

// Going returns the entries that [Prune] would remove.
func Going(s writer.Snapshot, scope Scope) (seqs ledger.Set) {
	for f := (&finder{Scope: scope}); !f.done; {
		for _, t := range f.next(s) {
			for _, seq := range t.seqs {
				seqs.Add(seq)
			}
		}
	}
	return seqs
}

// Prune removes the old turns, at the operator's word, and gives their room back.
func Prune(ctx context.Context, w *writer.Writer, scope Scope, progress func(float64)) (Summary, error) {
	removed, err := removeAll(ctx, w, scope, 0, progress)
	if err != nil {
		return removed, err
	}
	return removed, finish(ctx, w)
}

var errRetainChanged = errors.New("retain was changed")

// removeAll removes the old turns. retain is the setting that asks for that, or 0 if the operator does. Once the setting has
// another value, no more turns go.
func removeAll(ctx context.Context, w *writer.Writer, scope Scope, retain time.Duration, progress func(float64)) (Summary, error) {
	if err := w.Inspect(ctx); err != nil {
		return Summary{}, err
	}
	asked := retain == 0
	return walk(ctx, w, &finder{Scope: scope, hashes: true}, progress, func(turns []*oldTurn) ([]*oldTurn, error) {
		return writer.Do(ctx, w, func(tx *writer.Tx) ([]*oldTurn, error) {
			if !asked && tx.Config.Retain != retain {
				return nil, errRetainChanged
			}
			return remove(tx, turns, asked), nil
		})
	})
}

// walk gives take the old turns, batch by batch, and sums up those that it returns.
func walk(ctx context.Context, w *writer.Writer, f *finder, progress func(float64), take func([]*oldTurn) ([]*oldTurn, error)) (Summary, error) {
	sum := Summary{Agents: map[string]Amount{}}
	for !f.done {
		turns, err := writer.Read(ctx, w, func(s writer.Snapshot) ([]*oldTurn, error) { return f.next(s), ctx.Err() })
		if err == nil && turns != nil {
			turns, err = take(turns)
		}
		if err != nil {
			return sum, err
		}
		sum.add(turns)
		progress(float64(f.after) / float64(max(f.Through, 1)))
	}
	sum.Scope, sum.Staying = f.Scope, f.staying
	return sum, nil
}

// remove removes the turns that are still as they were found, and returns them. asked says that the operator asked for it.
func remove(tx *writer.Tx, turns []*oldTurn, asked bool) (removed []*oldTurn) {
	record := &entry.Pruning{States: map[string]int{}, Verdicts: map[string]int{}, Digest: tx.Digest()}
	leaves := map[int64]tlog.Hash{}
	for _, t := range turns {
		turn, own := tx.Turn(t.id), tx.Commitment(t.id)
		if turn == nil || turn.Last != t.last || own != nil && own.Last != t.ownLast || tx.Cited(t.id) {
			continue
		}
		tx.DropTurn(t.id, own, record)
		audience.Forget(tx.State, t.id)
		for _, ref := range t.texts {
			tx.Tx.Delete(store.Texts, string(ref))
		}
		for i, seq := range t.seqs {
			leaves[seq] = t.leaves[i]
		}
		record.Spending, removed = append(record.Spending, t.spending...), append(removed, t)
	}
	if removed != nil {
		by := work.Watchdog
		if asked {
			by = work.Operator
		}
		noteRemoval(tx, len(leaves), asked)
		e := by.Entry(entry.Pruned, "")
		record.Runs, record.Spending, e.Pruning = tx.Prune(leaves), view.SumSpending(record.Spending), record
		tx.Append(e)
	}
	return removed
}
