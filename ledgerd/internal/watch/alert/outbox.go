// Package alert tells people. An alert is a ledger entry, and each receiver has a cursor over those
// entries, so an alert is sent at least once to each, and one receiver that hangs delays no other.
package alert

import (
	"context"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/watch/receiver"
	"kept/ledgerd/internal/wording"
)

// idle is the pause between two looks for something to send.
const idle = 200 * time.Millisecond

// Outbox sends a ledger's alerts to each URL or, with none, to the owner's chat.
type Outbox struct {
	writer    *writer.Writer
	sign      func(tlog.Tree) string
	transport http.RoundTripper

	receivers atomic.Pointer[receivers]
	chat      *mailbox // used while the settings name no receiver
	// unheard is the alerts that nobody has had, in case the store loses them.
	unheard []Unheard
}

// New returns the outbox of a ledger. sign makes the checkpoints, by which a copy of the ledger's head leaves the machine.
func New(w *writer.Writer, sign func(tlog.Tree) string) *Outbox {
	return NewOver(nil, w, sign)
}

// NewOver is [New] with a transport in place of the network.
func NewOver(transport http.RoundTripper, w *writer.Writer, sign func(tlog.Tree) string) *Outbox {
	o := &Outbox{writer: w, sign: sign, transport: transport}
	o.chat = &mailbox{Outbox: o, to: &receiver.Receiver{Key: "chat", Name: "chat", Room: receiver.DefaultRoom}}
	o.receivers.Store(o.receiversOf(w.Config().Alerts))
	return o
}

// Run sends to the URLs until ctx ends.
func (o *Outbox) Run(ctx context.Context) {
	var keeping sync.WaitGroup
	defer keeping.Wait()
	keeping.Go(func() {
		for writer.Await(ctx, nil, time.Second) {
			o.keepUnheard(ctx)
		}
	})
	for ctx.Err() == nil {
		o.sendUntilOutdated(ctx)
		o.followSettings(ctx)
	}
}

// sendUntilOutdated ends when the settings name other receivers. A message that is then on its way is sent again later.
func (o *Outbox) sendUntilOutdated(ctx context.Context) {
	var senders sync.WaitGroup
	defer senders.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	for _, m := range o.direct() {
		senders.Go(func() {
			for writer.Await(ctx, nil, idle) {
				m.sendNext(ctx)
			}
		})
	}
	for waiting := true; waiting; {
		waiting = writer.Await(ctx, nil, idle) && !o.outdated()
	}
}

// Step does once what [Outbox.Run] does again and again, for a caller that moves the clock itself.
func (o *Outbox) Step(ctx context.Context) {
	o.followSettings(ctx)
	o.keepUnheard(ctx)
	for _, m := range o.direct() {
		m.sendNext(ctx)
	}
}

// sendNext sends one message, if one is ready.
func (m *mailbox) sendNext(ctx context.Context) {
	msg, err := m.take(ctx, wording.Receiver)
	if err != nil || msg == nil { // the watchdog reports a store that fails
		return
	}
	failure := m.to.Send(ctx, msg.Message)
	if failure != nil && ctx.Err() != nil { // the daemon is stopping, which says nothing about the receiver
		return
	}
	if failure != nil {
		m.writer.Log.Warn("an alert was not delivered, and will be sent again", "receiver", m.to.Name, "error", failure.Cause)
	}
	if err := m.settle(ctx, msg, failure); err != nil && failure == nil {
		m.writer.Log.Warn("an alert was delivered, but may be sent again after a restart", "receiver", m.to.Name, "error", err)
	}
}
