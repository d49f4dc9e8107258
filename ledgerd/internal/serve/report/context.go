package report

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

// maxLooked bounds the search for what one chat is owed, in a conversation that serves many.
const maxLooked = 200

// Context returns what the next prompt of one of agent's conversations should carry. Words are given only of
// the work that belongs to the turn's own audience.
func Context(s writer.Snapshot, agent string, q wire.ContextQuery) wire.Context {
	ctx := wire.Context{Now: s.Now}
	v := audience.Viewer{Place: commitment.Place{Agent: agent, Conversation: q.Conversation}, Wake: q.Wake}
	if q.Audience != nil {
		v.Chat = *q.Audience
	}
	s.Isolate("", func() { ctx.Reminders = reminders(s, v, q.After) })
	s.Isolate("", func() {
		wake := s.Wake(q.Wake)
		ctx.WakeDropped = wake != nil && len(wake.Commitments) == 0
	})
	for _, id := range q.Shown[:min(len(q.Shown), wire.MaxShown)] {
		s.Isolate(id, func() {
			if c := s.Commitment(id); c == nil || !c.Live() {
				ctx.Settled = append(ctx.Settled, id)
			}
		})
	}
	questions := v.Questions(s.State)
	for _, c := range questions {
		s.Isolate(c.ID, func() { ctx.Questions = append(ctx.Questions, questionItem(s, c, agent)) })
	}
	shown := func(c *commitment.Commitment) bool {
		return slices.ContainsFunc(questions, func(q *commitment.Commitment) bool { return q.ID == c.ID })
	}
	belongs := func(c *commitment.Commitment) bool { return !shown(c) && v.Shares(s.State, c) }

	ctx.Awaited, ctx.AwaitedTotal = items(s, view.AwaitedIn(v.Place), belongs, itemOf)
	ctx.Owed, ctx.OwedTotal = items(s, view.OwedIn(v.Place), belongs, owedItem)
	// A turn that speaks to no known chat gets no words, but must be able to name what its conversation owes.
	noChat := v.Chat == wire.Audience{} && q.Wake == ""
	others := func(c *commitment.Commitment) bool { return !shown(c) && (!c.At(v.Place) || !belongs(c)) }
	switch {
	case q.First && s.Len(view.OwedBy(agent)) > ctx.OwedTotal:
		ctx.Elsewhere, ctx.ElsewhereTotal = items(s, view.OwedBy(agent), others, bareItem)
	case noChat && s.Len(view.OwedIn(v.Place)) > ctx.OwedTotal:
		ctx.Elsewhere, ctx.ElsewhereTotal = items(s, view.OwedIn(v.Place), others, bareItem)
	}
	if q.Reader {
		s.Isolate("", func() { addForReader(s, v, &ctx) })
	}
	if q.Conversation == party.Main(agent) {
		addMessages(s, v, q.Since, &ctx)
	}
	return ctx
}

func questionItem(s writer.Snapshot, c *commitment.Commitment, agent string) wire.Item {
	item := itemOf(s, c)
	item.Question, item.Holder = excerpt(s.Words(c.Wait.Question)), c.LastWorker()
	if c.Holder.Agent == agent || c.EscalatedBy(agent) {
		item.Holder = ""
	}
	return item
}

func bareItem(_ writer.Snapshot, c *commitment.Commitment) wire.Item {
	return wire.Item{ID: c.ID, Deadline: c.Due.At}
}

func itemOf(s writer.Snapshot, c *commitment.Commitment) wire.Item {
	task := cmp.Or(c.Notes.Part, c.Terms.Task) // a request's own task says only that some part was left out
	return wire.Item{ID: c.ID, Deadline: c.Due.At, Task: excerpt(s.Words(task)), Holder: c.Holder.Agent, Status: c.Status()}
}

func owedItem(s writer.Snapshot, c *commitment.Commitment) wire.Item {
	item := itemOf(s, c)
	item.Holder, item.Checkpoint = "", excerpt(s.Words(c.Notes.Latest))
	return item
}

// items shows the first of a list that are wanted. The total leaves out those that were seen to be unwanted.
func items(
	s writer.Snapshot, list view.List,
	wanted func(*commitment.Commitment) bool, show func(writer.Snapshot, *commitment.Commitment) wire.Item,
) (shown []wire.Item, total int) {
	unwanted := 0
	for c := range s.In(list) {
		before := len(shown)
		s.Isolate(c.ID, func() {
			if wanted(c) {
				shown = append(shown, show(s, c))
			}
		})
		if len(shown) == before {
			unwanted++
		}
		if len(shown) == wire.MaxListed || unwanted == maxLooked {
			break
		}
	}
	return shown, s.Len(list) - unwanted
}

func excerpt(text string) string {
	return display.Cut(text, wire.MaxExcerpt)
}

// addMessages gives no words of a message about another audience's work.
func addMessages(s writer.Snapshot, v audience.Viewer, since int64, ctx *wire.Context) {
	if ctx.CursorReset = since > s.MessageSeq(); ctx.CursorReset {
		since = 0
	}
	messages, evicted := s.Recent(s.Config.Channels(v.Agent), since)
	messages = slices.DeleteFunc(messages, func(m wire.Message) bool { return m.SenderID == v.Agent })
	ctx.MessagesTotal, ctx.Cursor, ctx.Evicted = len(messages), s.MessageSeq(), evicted > since
	for _, m := range messages[:min(len(messages), wire.MaxListed)] {
		content := m.Content
		m.Content = ""
		s.Isolate(m.CorrelationID, func() {
			if c := s.Commitment(m.CorrelationID); c != nil && v.MaySee(s.State, c) || c == nil && v.Private() {
				m.Content = excerpt(content)
			}
		})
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
