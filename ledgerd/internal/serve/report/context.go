package report

import (
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

// Context returns what the next prompt of one of agent's conversations should carry.
func Context(s writer.Snapshot, agent string, q wire.ContextQuery) wire.Context {
	here := commitment.Place{Agent: agent, Conversation: q.Conversation}
	whole := func(c *commitment.Commitment) (wire.Item, bool) {
		return wire.Item{ID: c.ID, Deadline: c.Deadline, Task: excerpt(s.Words(c.Task)), Holder: c.Obligor, Status: c.Status()}, true
	}
	ctx := wire.Context{Now: s.Now, OwedTotal: s.Len(view.OwedIn(here)), AwaitedTotal: s.Len(view.AwaitedIn(here))}
	ctx.Awaited = items(s, view.AwaitedIn(here), whole)
	ctx.Owed = items(s, view.OwedIn(here), func(c *commitment.Commitment) (wire.Item, bool) {
		item, _ := whole(c)
		item.Holder, item.Checkpoint = "", excerpt(s.Words(c.Checkpoint))
		return item, true
	})
	if elsewhere := s.Len(view.OwedBy(agent)) - ctx.OwedTotal; q.First && elsewhere > 0 {
		ctx.ElsewhereTotal = elsewhere
		ctx.Elsewhere = items(s, view.OwedBy(agent), func(c *commitment.Commitment) (wire.Item, bool) {
			return wire.Item{ID: c.ID, Deadline: c.Deadline}, c.Conversation != q.Conversation
		})
	}
	if q.Conversation == party.Main(agent) {
		addMessages(s, agent, q.Since, &ctx)
	}
	return ctx
}

func items(s writer.Snapshot, list view.List, show func(*commitment.Commitment) (wire.Item, bool)) []wire.Item {
	var shown []wire.Item
	for c := range s.In(list) {
		if item, wanted := show(c); wanted {
			shown = append(shown, item)
		}
		if len(shown) == wire.MaxListed {
			break
		}
	}
	return shown
}

func excerpt(text string) string {
	return display.Cut(text, wire.MaxExcerpt)
}

func addMessages(s writer.Snapshot, agent string, since int64, ctx *wire.Context) {
	if ctx.CursorReset = since > s.MessageSeq(); ctx.CursorReset {
		since = 0
	}
	messages, evicted := s.Recent(s.Config.Channels(agent), since)
	messages = slices.DeleteFunc(messages, func(m wire.Message) bool { return m.SenderID == agent })
	ctx.MessagesTotal, ctx.Cursor, ctx.Evicted = len(messages), s.MessageSeq(), evicted > since
	for _, m := range messages[:min(len(messages), wire.MaxListed)] {
		m.Content = excerpt(m.Content)
		ctx.Messages, ctx.Cursor = append(ctx.Messages, m), m.WindowSeq
	}
	if len(ctx.Messages) == len(messages) {
		ctx.Cursor = s.MessageSeq()
	}
}

// ChannelContext is the recent messages on an agent's channels.
type ChannelContext struct {
	Messages []wire.Message `json:"messages"`
	// LastWindowSeq is the next request's since.
	LastWindowSeq    int64 `json:"lastWindowSeq"`
	CurrentWindowSeq int64 `json:"currentWindowSeq"`
	// LastEvictionWindowSeq is the latest message that has left a window, or -1. If it is above since, the
	// reader has missed some.
	LastEvictionWindowSeq int64      `json:"lastEvictionWindowSeq"`
	AgentHasAssociation   bool       `json:"agentHasAssociation"`
	LastChannelActivity   *time.Time `json:"lastChannelActivity"`
	// CursorReset says that since was from another history, and was taken as 0.
	CursorReset bool `json:"cursorReset,omitempty"`
}

// Channels returns what an agent's channels hold after since. known says that the daemon has heard of it.
func Channels(s writer.Snapshot, agent string, since int64, known bool) ChannelContext {
	all, evicted := s.Recent(s.Config.Channels(agent), 0)
	ctx := ChannelContext{Messages: []wire.Message{}, CurrentWindowSeq: s.MessageSeq(), LastEvictionWindowSeq: evicted}
	if ctx.CursorReset = since > ctx.CurrentWindowSeq; ctx.CursorReset {
		since = 0
	}
	ctx.LastWindowSeq, ctx.AgentHasAssociation = since, known
	for _, m := range all {
		ctx.LastChannelActivity = &m.ReceivedAt
		ctx.AgentHasAssociation = ctx.AgentHasAssociation || m.ChannelName != party.Channel(party.General)
		if m.WindowSeq > since {
			ctx.Messages, ctx.LastWindowSeq = append(ctx.Messages, m), m.WindowSeq
		}
	}
	return ctx
}
