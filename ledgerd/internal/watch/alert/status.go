package alert

import (
	"context"
	"slices"
	"sync"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/watch/receiver"
	"kept/ledgerd/internal/wording"
)

// How alerts reach a person.
const (
	ReachDirect  = "direct"  // from the daemon itself
	ReachGateway = "gateway" // only while a gateway runs
	ReachPrompt  = "prompt"  // at the next prompt of Claude Code or Codex
	ReachNobody  = "nobody"
)

// Status is the state of the outbox.
type Status struct {
	Reach     string     `json:"reach"`
	Pending   int64      `json:"pending"` // alerts that some receiver has not taken
	Quiet     bool       `json:"quiet"`   // it is within quiet_hours
	Receivers []Receiver `json:"receivers"`
}

// Receiver is the state of one receiver, or the outcome of a test message.
type Receiver struct {
	Name    string `json:"name"`
	Pending int64  `json:"pending"`
	// LastError is why it failed, unless it has taken a message since.
	LastError string    `json:"lastError,omitempty"`
	LastTaken time.Time `json:"lastTaken,omitzero"`
}

// Delivering reports whether an alert has a way to a person that is not known to fail.
func (s Status) Delivering() bool {
	return s.Reach != ReachNobody && slices.ContainsFunc(s.Receivers, func(r Receiver) bool { return r.LastError == "" })
}

// Proven reports whether some receiver took the last message that it was sent.
func (s Status) Proven() bool {
	return slices.ContainsFunc(s.Receivers, func(r Receiver) bool { return r.LastError == "" && !r.LastTaken.IsZero() })
}

// Status reports on the outbox.
func (o *Outbox) Status(s writer.Snapshot) Status {
	status := Status{Reach: ReachNobody, Quiet: s.Config.Quiet.Contains(s.Local())}
	switch {
	case o.direct() != nil:
		status.Reach = ReachDirect
	case slices.ContainsFunc(roster.Producers(s.State), func(p roster.Producer) bool { return o.usesChat(p) && p.Connected(s.Now) }):
		status.Reach = ReachGateway
	case slices.ContainsFunc(roster.Producers(s.State), func(p roster.Producer) bool { return p.Program != "" }):
		status.Reach = ReachPrompt
	}
	for _, m := range o.mailboxes() {
		c, other := m.cursor(s), m.notices.paceNow()
		r := Receiver{Name: m.to.Name, Pending: s.AlertCount() - c.Delivered, LastError: c.LastError, LastTaken: c.TakenAt}
		if other.TakenAt.After(r.LastTaken) {
			r.LastTaken = other.TakenAt
		}
		if r.LastError == "" && !other.Since.Before(c.TakenAt) {
			r.LastError = other.LastError
		}
		status.Receivers, status.Pending = append(status.Receivers, r), max(status.Pending, r.Pending)
	}
	return status
}

var testMessage = wording.Receiver.Write(wording.Test())

// testPatience ends before the request that asked for the test does.
const testPatience = 25 * time.Second

// Test sends a test message to each URL and reports how that went. The chat's is queued for the gateway.
func (o *Outbox) Test(ctx context.Context) []Receiver {
	direct := o.direct()
	if direct == nil {
		o.Notify(wording.Test())
		return []Receiver{{Name: o.chat.to.Name, Pending: 1}}
	}
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), testPatience)
	defer cancel()
	results := make([]Receiver, len(direct))
	var senders sync.WaitGroup
	for i, m := range direct {
		senders.Go(func() {
			results[i].Name = m.to.Name
			failure := m.to.Send(ctx, receiver.Message{Title: testMessage})
			m.notices.tested(writer.Instant(o.writer.Now()), failure)
			if failure != nil {
				results[i].LastError = failure.Cause
			}
		})
	}
	senders.Wait()
	return results
}
