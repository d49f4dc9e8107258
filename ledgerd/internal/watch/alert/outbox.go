// Package alert tells people. An alert is a ledger entry, and each receiver has a cursor over those
// entries, so an alert is sent at least once to each, and one receiver that hangs delays no other.
package alert

import (
	"context"
	"errors"
	"sync"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// lease is how long one daemon has to send a message before another may.
	lease = 20 * time.Second
	// An alert waits for a lull, and at most gatherLimit, so that a burst becomes one message.
	lull        = 300 * time.Millisecond
	gatherLimit = 3 * time.Second
)

// cursor is how far one receiver has got.
type cursor struct {
	Delivered int64     `json:"delivered"`
	Sending   int64     `json:"sending,omitempty"`
	Until     time.Time `json:"until,omitzero"` // nobody sends before this: a lease, or a pause after a failure
	Failures  int       `json:"failures,omitempty"`
	LastError string    `json:"lastError,omitempty"`
}

var cursors = working.Receivers[cursor]()

// mailbox is one receiver's side of the outbox.
type mailbox struct {
	*Outbox
	key, name string

	mu sync.Mutex
	// What the store could not be told, and what could not go through it.
	delivered int64
	notices   []string
}

// message is alerts that go out together, or one notice, which has no number.
type message struct {
	text    string
	through int64
}

func (m *mailbox) cursor(s writer.Snapshot) cursor {
	c, _ := cursors.Get(s.State, m.key)
	m.mu.Lock()
	defer m.mu.Unlock()
	c.Delivered = max(c.Delivered, m.delivered)
	return c
}

// register starts a new receiver at the first alert that nobody has had.
func (m *mailbox) register(tx *writer.Tx) {
	if _, known := cursors.Get(tx.State, m.key); known {
		return
	}
	var start cursor
	for _, other := range cursors.Under(tx.State, "") {
		start.Delivered = max(start.Delivered, other.Delivered)
	}
	cursors.Put(tx.State, m.key, start)
}

// take returns the next message, if one is ready, and keeps other daemons from sending it too.
func (m *mailbox) take(ctx context.Context) (*message, error) {
	if m.writer.Config.Quiet.Contains(m.writer.Now().In(m.writer.Config.Location)) {
		return nil, nil
	}
	if notice := m.notice(); notice != nil {
		return notice, nil
	}
	next, err := writer.Read(ctx, m.writer, func(s writer.Snapshot) (*message, error) { return m.compose(s, s.Tree()), nil })
	if err != nil || next == nil {
		return nil, err
	}
	leased, err := writer.Do(ctx, m.writer, func(tx *writer.Tx) (*message, error) {
		next := m.compose(tx.Snapshot, tx.Grown())
		if next != nil {
			c := m.cursor(tx.Snapshot)
			c.Sending, c.Until = next.through, tx.Now.Add(lease)
			cursors.Put(tx.State, m.key, c)
		}
		return next, nil
	})
	if errors.Is(err, writer.ErrFull) { // only the embedded store fills, and no other daemon shares it
		return next, nil
	}
	return leased, err
}

func (m *mailbox) notice() *message {
	m.mu.Lock()
	defer m.mu.Unlock()
	if len(m.notices) == 0 {
		return nil
	}
	return &message{text: m.notices[0]}
}

// compose signs tree, which must cover every alert in s.
func (m *mailbox) compose(s writer.Snapshot, tree ledger.Tree) *message {
	c, count := m.cursor(s), s.AlertCount()
	// A wait longer than any that is ever set comes from a clock that went back.
	if wait := c.Until.Sub(s.Now); c.Delivered >= count || (wait > 0 && wait <= longestPause) {
		return nil
	}
	var alerts []*entry.Entry
	for e := range s.AlertsAfter(c.Delivered) {
		if alerts = append(alerts, e); len(alerts) == maxGrouped {
			break
		}
	}
	if gathering(s, alerts) {
		return nil
	}
	return &message{render(s, alerts, count-c.Delivered) + "\n\nThe ledger's signed checkpoint:\n" + m.sign(tree.Head()), count}
}

// gathering reports whether more alerts are about to join these.
func gathering(s writer.Snapshot, alerts []*entry.Entry) bool {
	age := s.Now.Sub(alerts[0].At)
	for latest := range s.AlertsAfter(s.AlertCount() - 1) {
		if age >= 0 && age < gatherLimit && s.Now.Sub(latest.At) < lull {
			return true
		}
	}
	// What fell due together, as in a sleep, expires one wake-up after another.
	patience := alerts[0].At.Add(min(s.Config.Grace, time.Minute))
	if alerts[0].Alert != entry.AlertExpired || age < 0 || s.Now.After(patience) {
		return false
	}
	next := s.First(view.TimersBetween(alerts[0].At, patience))
	return next != nil && next.Overdue()
}

// sent notes that the receiver took a message.
func (m *mailbox) sent(ctx context.Context, msg *message) error {
	m.mu.Lock()
	m.delivered = max(m.delivered, msg.through)
	if msg.through == 0 && len(m.notices) > 0 {
		m.notices = m.notices[1:]
	}
	m.mu.Unlock()
	if msg.through == 0 {
		return nil
	}
	return m.writer.Do(ctx, func(tx *writer.Tx) error {
		cursors.Put(tx.State, m.key, cursor{Delivered: m.cursor(tx.Snapshot).Delivered})
		return nil
	})
}

// longestPause is the most that a failing receiver is left alone.
const longestPause = time.Minute

// failed notes that the receiver did not take a message, and when to try again.
func (m *mailbox) failed(ctx context.Context, cause string) error {
	return m.writer.Do(ctx, func(tx *writer.Tx) error {
		c := m.cursor(tx.Snapshot)
		c.Until = tx.Now.Add(min(time.Second<<min(c.Failures, 6), longestPause))
		c.Failures, c.LastError, c.Sending = c.Failures+1, cause, 0
		cursors.Put(tx.State, m.key, c)
		return nil
	})
}
