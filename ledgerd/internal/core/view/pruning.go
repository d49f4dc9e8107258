package view

import (
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// A turn can be pruned if its entries have changed no row but its own, and totals. [State.DropTurn] deletes those rows, and
// the [entry.Pruned] has the totals, so a replay of what is left gives the same views.

const (
	citedRows      = "#cited/"
	prunedCounter  = "#pruned"
	prunedFromList = "#pruned/"
)

// noteCitations marks the turns that an entry of a commitment refers to, other than that commitment's own.
func (s State) noteCitations(e *entry.Entry) {
	for _, turn := range append(slices.Clip(e.JobTurns), e.Turn) {
		if turn != "" && turn != e.Commitment {
			s.Tx.Put(store.Evidence, citedRows+store.Key(turn), true)
		}
	}
}

// Cited reports whether a commitment other than the turn's own refers to it.
func (s State) Cited(turn string) bool {
	return s.Tx.Raw(store.Evidence, citedRows+store.Key(turn)) != nil
}

// Private reports whether an entry of a turn, or of its own commitment, matters to nothing else. An alert, a channel's message
// or a gate does, and an erasure accounts for what it erased.
func Private(e *entry.Entry, turn string) bool {
	shared := []entry.Kind{entry.AlertRaised, entry.Linked, entry.Erased}
	if e.Commitment != "" && (e.Wake != "" || e.Gate != "") {
		return false
	}
	return !slices.Contains(shared, e.Kind) && (e.Turn == "" || e.Turn == turn) &&
		e.Post == nil && e.JobTurns == nil && e.Case+e.Again+e.Ballot == ""
}

// DropTurn deletes the rows of a turn and of its own commitment, which may be nil, and counts them in record.
func (s State) DropTurn(id string, own *commitment.Commitment, record *entry.Pruning) {
	record.Turns++
	s.Tx.Delete(store.Turns, store.Key(id))
	if own == nil {
		return
	}
	s.Tx.Delete(store.Commitments, store.Key(id))
	s.Tx.Delete(store.Evidence, store.Key(id, id))
	s.relist(id, listings(own), nil)
	record.States[string(own.State())]++
	if own.Evidence != nil {
		record.Verdicts[string(own.Evidence.Verdict)]++
	}
}

// SumSpending adds up the rows that are of one agent, model, purpose and time.
func SumSpending(rows []Spending) (sums []Spending) {
	places := map[string]int{}
	for _, row := range rows {
		if i, known := places[spendingKey(row)]; known {
			sums[i].Usage = sums[i].Plus(row.Usage)
		} else {
			places[spendingKey(row)], sums = len(sums), append(sums, row)
		}
	}
	return sums
}

func (s State) applyToPruned(e *entry.Entry) {
	if e.Pruning == nil {
		return
	}
	s.count(prunedCounter, e.Pruning.Entries())
	for state, n := range e.Pruning.States {
		s.count(prunedFromList+string(ClosedAs(commitment.State(state))), int64(n))
	}
	for verdict, n := range e.Pruning.Verdicts {
		s.count(prunedFromList+string(Judged(entry.Verdict(verdict))), int64(n))
	}
}

// replayPruned adds what the pruned entries had added. Only a replay needs that: the views that saw them have it.
func (s State) replayPruned(p *entry.Pruning) {
	for _, row := range p.Spending {
		s.addSpending(row)
	}
	if p.Digest.Notes != nil {
		s.Tx.Put(store.Alerts, digestKey, p.Digest)
	}
}

// PrunedEntries is how many entries were ever pruned.
func (s State) PrunedEntries() int64 {
	return s.counter(prunedCounter)
}

// Total is the length of a [ClosedAs] or [Judged] list, with the commitments that were pruned from it.
func (s State) Total(l List) int {
	return s.Len(l) + int(s.counter(prunedFromList+string(l)))
}
