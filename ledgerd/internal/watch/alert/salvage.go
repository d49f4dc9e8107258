package alert

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Unheard is an alert that nobody has had, in words that need no ledger.
type Unheard struct {
	number, seq int64
	leaf        []byte
	kind        entry.AlertKind
	commitment  string
	// line has the commitment's task, and brief only its id.
	line, brief string
}

// salvaged holds the alerts that were raised again, so that a fleet does it once.
var salvaged = working.Salvaged[bool]()

func (u Unheard) lostFrom(s writer.Snapshot) bool {
	return !bytes.Equal(s.Leaf(u.seq), u.leaf)
}

// AllUnheard returns the alerts of a ledger that nobody has had.
func AllUnheard(s writer.Snapshot) (all []Unheard) {
	for p := furthest(s.State); p.Delivered < s.AlertCount(); {
		var some []Unheard
		some, p.Delivered = unheardAfter(s, p)
		all = append(all, some...)
	}
	return all
}

func unheardAfter(s writer.Snapshot, p position) (unheard []Unheard, through int64) {
	alerts, through := pendingAfter(s, p)
	for _, a := range alerts {
		m := draft{Snapshot: s, room: 2 * leastRoom}.describe(a, 200)
		u := Unheard{number: a.number, seq: a.Seq, leaf: bytes.Clone(s.Leaf(a.Seq)), kind: a.kind(), commitment: a.Commitment}
		u.line, u.brief = m.Headline, m.Headline
		switch {
		case a.Alert == entry.AlertSalvaged:
			u.line = s.Words(a.Text)
		case m.ID != "":
			u.line, u.brief = fmt.Sprintf("(%s) %s: %s", m.ID, m.Headline, m.Subject), fmt.Sprintf("(%s) %s", m.ID, m.Headline)
		}
		unheard = append(unheard, u)
	}
	return unheard, through
}

// Salvage raises again each of these alerts that the ledger does not hold.
func Salvage(ctx context.Context, w *writer.Writer, unheard []Unheard) (err error) {
	for len(unheard) > 0 && err == nil {
		unheard, err = writer.Do(ctx, w, func(tx *writer.Tx) ([]Unheard, error) {
			rest := unheard
			for ; len(rest) > 0 && !tx.Full(); rest = rest[1:] {
				rest[0].raise(tx)
			}
			return rest, nil
		})
	}
	return err
}

func (u Unheard) raise(tx *writer.Tx) {
	key := fmt.Sprintf("salvaged/%.16x", sha256.Sum256(u.leaf))
	if done, _ := salvaged.Get(tx.State, key); done || !u.lostFrom(tx.Snapshot) {
		return
	}
	salvaged.Put(tx.State, key, true)
	words := u.line
	if tx.Commitment(u.commitment) != nil { // erasing it would not reach a copy of its task
		words = u.brief
	}
	e := work.Watchdog.Entry(entry.AlertRaised, "")
	e.Alert, e.Cause, e.Text = entry.AlertSalvaged, string(u.kind), tx.StoreText(words)
	tx.Append(e)
}

// keepUnheard remembers the alerts that nobody has had, and salvages them if a failover takes them out of the store.
func (o *Outbox) keepUnheard(ctx context.Context) {
	lost, err := writer.Read(ctx, o.writer, func(s writer.Snapshot) (bool, error) {
		if last := len(o.unheard) - 1; last >= 0 && o.unheard[last].lostFrom(s) {
			return true, nil
		}
		p := furthest(s.State)
		o.unheard = slices.DeleteFunc(o.unheard, func(u Unheard) bool { return u.number <= p.Delivered })
		if last := len(o.unheard) - 1; last >= 0 {
			p.Delivered = o.unheard[last].number
		}
		if len(o.unheard) < maxRead {
			more, _ := unheardAfter(s, p)
			o.unheard = append(o.unheard, more...)
		}
		return false, nil
	})
	if err == nil && lost && Salvage(ctx, o.writer, o.unheard) == nil {
		o.unheard = nil
	}
}
