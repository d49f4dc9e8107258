package writer

import (
	"bytes"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// rewoundKey holds when a loss was last recorded, so that a fleet records each once.
const rewoundKey = "rewound"

// ledgerEnd is the ledger's end as a transaction of this daemon's left it.
type ledgerEnd struct {
	head tlog.Tree
	last []byte // its last entry
	at   time.Time
}

func (w *Writer) endOf(tx *Tx) ledgerEnd {
	now := ledgerEnd{head: tx.Tree().Head(), last: w.seen.last, at: tx.Now}
	if now.head != w.seen.head {
		now.last = bytes.Clone(tx.Leaf(now.head.N))
	}
	return now
}

// recordLoss reports whether entries that this daemon has seen are gone, as after a failover to a standby that was
// behind. If so the ledger gains a seam and an alert, unless another daemon has seen to that.
func (w *Writer) recordLoss(tx *Tx, head tlog.Tree) bool {
	if w.seen.head.N == 0 || head == w.seen.head || bytes.Equal(tx.Leaf(w.seen.head.N), w.seen.last) {
		return false
	}
	if leaf, pruned := (&ledger.PrunedLeaves{Log: tx.Log}).Of(w.seen.head.N); pruned && leaf == tlog.RecordHash(w.seen.last) {
		return false // another daemon has pruned it
	}
	if recorded, _ := store.Get[time.Time](tx.Tx, store.Meta, rewoundKey); recorded.After(w.seen.at) {
		return true
	}
	tx.Tx.Put(store.Meta, rewoundKey, tx.Now)
	alert := &entry.Entry{Kind: entry.AlertRaised, Actor: party.Watchdog, Alert: entry.AlertRewound}
	alert.Count = int(max(w.seen.head.N-head.N, 1))
	tx.Append(Seam(tx.State, tx.Now, party.Watchdog, entry.CauseRewound))
	tx.Append(alert)
	return true
}

// Seam returns the entry which says that history was lost here. Message numbers jump to the time in milliseconds,
// which is past every cursor from that history.
func Seam(s view.State, now time.Time, actor, cause string) *entry.Entry {
	e := &entry.Entry{Kind: entry.Restored, At: Instant(now), Actor: actor, MessageSeq: max(s.MessageSeq(), now.UnixMilli())}
	e.Cause = cause
	return e
}
