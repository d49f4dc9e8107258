package alert

import (
	"slices"
	"sync"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
)

// How alerts reach a person.
const (
	ReachDirect  = "direct"  // from the daemon itself
	ReachGateway = "gateway" // only while a gateway runs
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
	Name      string `json:"name"`
	Pending   int64  `json:"pending"`
	LastError string `json:"lastError,omitempty"`
}

// Status reports on the outbox.
func (o *Outbox) Status(s writer.Snapshot) Status {
	status := Status{Reach: ReachNobody, Quiet: s.Config.Quiet.Contains(s.Local())}
	switch {
	case o.urls != nil:
		status.Reach = ReachDirect
	case slices.ContainsFunc(roster.Producers(s.State), o.usesChat):
		status.Reach = ReachGateway
	}
	for _, m := range o.boxes {
		c := m.cursor(s)
		r := Receiver{m.name, s.AlertCount() - c.Delivered, c.LastError}
		status.Receivers, status.Pending = append(status.Receivers, r), max(status.Pending, r.Pending)
	}
	return status
}

const testMessage = "Kept: this is a test. Alerts will reach you here."

// Test sends a test message to each URL and reports how that went. The chat's is queued for the gateway.
func (o *Outbox) Test() []Receiver {
	if o.urls == nil {
		chat := o.boxes[0]
		if waiting := chat.notice(); waiting == nil || waiting.text != testMessage {
			o.Notify(testMessage)
		}
		return []Receiver{{Name: chat.name, Pending: 1}}
	}
	results := make([]Receiver, len(o.urls))
	var senders sync.WaitGroup
	for i, url := range o.urls {
		senders.Go(func() {
			results[i].Name = o.boxes[i].name
			if err := Send(url, testMessage); err != nil {
				results[i].LastError = err.Error()
			}
		})
	}
	senders.Wait()
	return results
}
