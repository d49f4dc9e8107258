package alert

import (
	"cmp"
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

const (
	// maxRead is how many alerts are read for one message.
	maxRead = 2000
	// An alert waits for a lull, and at most gatherLimit, so that a burst becomes one message.
	lull        = 300 * time.Millisecond
	gatherLimit = 3 * time.Second
)

// numbered is an alert and its number.
type numbered struct {
	*entry.Entry
	number int64
}

// kind is what the alert is about. One that was salvaged counts as the one that it stands for.
func (a numbered) kind() entry.AlertKind {
	if a.Alert == entry.AlertSalvaged {
		return entry.AlertKind(a.Cause)
	}
	return a.Alert
}

// pressing reports whether the alert goes before the others, and is never only counted.
func (a numbered) pressing() bool {
	return slices.Contains(pressing, a.kind())
}

var pressing = []entry.AlertKind{
	entry.AlertGate, entry.AlertEscalated, entry.AlertRewound, entry.AlertDamaged, entry.AlertDigest, entry.AlertUnpaused,
	entry.AlertBudget,
}

// dealtWith reports whether the operator has since decided, closed or passed on what the alert is about. They need not
// be told of their own act.
func (a numbered) dealtWith(s writer.Snapshot) (dealt bool) {
	s.Isolate("", func() {
		c := s.Commitment(a.Commitment)
		if c == nil {
			return
		}
		for e := range s.Chain(c.Last) {
			if e.Seq <= a.Seq {
				break
			}
			dealt = dealt || e.Actor == party.Operator && e.Kind != entry.Erased && e.Kind != entry.Extended
		}
	})
	return dealt
}

// pendingAfter returns the first alerts that a receiver at p has not had, and the number up to which it looked.
func pendingAfter(s writer.Snapshot, p position) (alerts []numbered, through int64) {
	through = min(s.AlertCount(), p.Delivered+maxRead)
	for n := p.Delivered + 1; n <= through; n++ {
		a := alertAt(s, n)
		if (n > p.Pressing || !a.pressing()) && !a.dealtWith(s) {
			alerts = append(alerts, a)
		}
	}
	return alerts, through
}

// alertAt returns alert n or, if its row is damaged, one that says so.
func alertAt(s writer.Snapshot, n int64) numbered {
	a := numbered{Entry: &entry.Entry{Alert: entry.AlertDamaged}, number: n}
	s.Isolate("", func() { a.Entry = s.Alert(n) })
	return a
}

// next returns the receiver's next message, if it is time for one.
func (m *mailbox) next(s writer.Snapshot, surface wording.Surface) *message {
	c, count := m.cursor(s), s.AlertCount()
	if c.Delivered >= count || !c.ready(s.Now, count > c.Sending) {
		return nil
	}
	alerts, through := pendingAfter(s, c.position)
	if len(alerts) == 0 {
		to := position{Delivered: through, Pressing: through}.furthest(c.position)
		return &message{from: marked{cursor: c}, to: to, mark: to.mark(s.State), moot: true}
	}
	if paused(s, alerts) || gathering(s, alerts) || repeating(s, c, alerts) {
		return nil
	}
	d := draft{
		Snapshot:   s,
		room:       cmp.Or(c.Room, m.to.Room),
		surface:    surface,
		signed:     m.to.Program,
		checkpoint: m.sign(s.Tree().Head()),
	}
	msg, left := d.write(alerts)
	msg.from, msg.to = marked{cursor: c, mark: c.mark(s.State)}, position{Delivered: through, Pressing: through}
	for _, a := range left {
		msg.to.Delivered = min(msg.to.Delivered, a.number-1)
		if a.pressing() {
			msg.to.Pressing = min(msg.to.Pressing, a.number-1)
		}
	}
	msg.to = msg.to.furthest(c.position)
	msg.mark, msg.more = msg.to.mark(s.State), msg.to.Delivered < count
	return msg
}

// paused reports whether a pause holds the alerts. Trouble with the ledger is not held, and takes the others with it.
func paused(s writer.Snapshot, alerts []numbered) bool {
	trouble := func(a numbered) bool { return a.Alert == entry.AlertRewound || a.Alert == entry.AlertDamaged }
	return s.Pause() != nil && !slices.ContainsFunc(alerts, trouble)
}

// gathering reports whether more alerts are about to join these.
func gathering(s writer.Snapshot, alerts []numbered) bool {
	first, latest := alerts[0], alerts[len(alerts)-1]
	age := s.Now.Sub(first.At)
	if age >= 0 && age < gatherLimit && s.Now.Sub(latest.At) < lull {
		return true
	}
	// What fell due together, as in a sleep, expires one wake-up after another.
	patience := first.At.Add(min(s.Config.Grace, time.Minute))
	if first.Alert != entry.AlertExpired || age < 0 || s.Now.After(patience) {
		return false
	}
	next := s.First(view.TimersBetween(first.At, patience))
	return next != nil && next.Overdue()
}

// repeating reports whether these alerts only add to what the receiver was told a moment ago: a channel that is down
// fails every reply.
func repeating(s writer.Snapshot, c cursor, alerts []numbered) bool {
	other := func(a numbered) bool { return a.Alert != entry.AlertUndelivered }
	return s.Now.Sub(c.TakenAt).Abs() < interval && c.Delivered > 0 && !other(alertAt(s, c.Delivered)) &&
		!slices.ContainsFunc(alerts, other)
}
