package alert

import (
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
)

// position is how far a receiver has got. Alerts are numbered from 1.
type position struct {
	// Delivered is the last alert up to which it has had every one.
	Delivered int64 `json:"delivered"`
	// Pressing is the same for the pressing alerts alone, which go first.
	Pressing int64 `json:"pressing,omitempty"`
}

func (p position) furthest(other position) position {
	return position{Delivered: max(p.Delivered, other.Delivered), Pressing: max(p.Pressing, other.Pressing)}
}

// mark tells this position from the same numbers in another history. A restore or a failover gives the numbers out again.
func (p position) mark(s view.State) string {
	var leaf []byte
	last := max(p.Delivered, p.Pressing)
	if last > s.AlertCount() {
		return ""
	}
	if last > 0 {
		s.Isolate("", func() { leaf = s.Leaf(s.Alert(last).Seq) })
	}
	return fmt.Sprintf("%.8x", sha256.Sum256(leaf))
}

// cursor is all that is stored of a receiver.
type cursor struct {
	position
	pace
	// Name is empty in a cursor of release 0.1.0, which kept those of receivers that were long gone.
	Name string `json:"name,omitempty"`
}

var cursors = working.Receivers[cursor]()

// furthest is the position past every alert that somebody has had.
func furthest(s view.State) (p position) {
	for _, c := range cursors.Under(s, "") {
		p = p.furthest(c.position)
	}
	return p
}

// Register gives each receiver its cursor, and drops those of receivers that have left the settings. One that comes
// as another leaves, as when a URL is corrected, gets what waited for that one. Any other gets what nobody has had.
func (o *Outbox) Register(ctx context.Context) error {
	return o.writer.Do(ctx, func(tx *writer.Tx) error {
		start, stored := furthest(tx.State), maps.Collect(cursors.Under(tx.State, ""))
		for key, c := range stored {
			if slices.ContainsFunc(o.mailboxes(), func(m *mailbox) bool { return m.to.Key == key }) {
				continue
			}
			cursors.Delete(tx.State, key)
			if (c.Name != "" || c.Failures > 0 && c.Until.After(tx.Now.Add(-longestDoubt))) && c.Delivered < start.Delivered {
				start = c.position
			}
		}
		for _, m := range o.mailboxes() {
			c, known := stored[m.to.Key]
			if !known {
				c.position = start
			}
			if soon := tx.Now.Add(lease); c.Until.After(soon) { // whoever restarts a daemon or changes its receivers may have mended the receiver
				c.Until = soon
			}
			c.Name = m.to.Name
			cursors.Put(tx.State, m.to.Key, c)
		}
		return nil
	})
}
