package alert

import (
	"context"
	"slices"

	"kept/ledgerd/internal/watch/receiver"
)

// receivers is the mailboxes of one list of URLs. It is replaced, and never changed in place.
type receivers struct {
	urls   []string
	direct []*mailbox
}

func (o *Outbox) receiversOf(urls []string) *receivers {
	all := &receivers{urls: urls}
	for _, r := range receiver.All(urls, o.transport) {
		all.direct = append(all.direct, &mailbox{Outbox: o, to: r})
	}
	return all
}

// direct returns the mailbox of each receiver, or nil if alerts go to the chat.
func (o *Outbox) direct() []*mailbox {
	return o.receivers.Load().direct
}

func (o *Outbox) mailboxes() []*mailbox {
	if direct := o.direct(); direct != nil {
		return direct
	}
	return []*mailbox{o.chat}
}

func (o *Outbox) outdated() bool {
	return !slices.Equal(o.receivers.Load().urls, o.writer.Config().Alerts)
}

// followSettings changes to the receivers that the settings now name. No sender may be running. A receiver that stays keeps
// what waits for it in memory, and a new one gets the notices that waited for the first.
func (o *Outbox) followSettings(ctx context.Context) {
	if !o.outdated() {
		return
	}
	before := o.mailboxes()
	o.receivers.Store(o.receiversOf(o.writer.Config().Alerts))
	waiting := map[string][]string{}
	for _, old := range before {
		waiting[old.to.Key] = old.notices.takeAll()
	}
	for _, m := range o.mailboxes() {
		i := slices.IndexFunc(before, func(old *mailbox) bool { return old.to.Key == m.to.Key })
		if i >= 0 {
			m.setUnsaved(before[i].unsavedCursor())
		}
		for _, text := range waiting[before[max(i, 0)].to.Key] {
			m.notices.add(text)
		}
	}
	if err := o.Register(ctx); err != nil && ctx.Err() == nil {
		o.writer.Log.Warn("the new receivers may miss alerts that waited for the old ones", "error", err)
	}
}
