package wording

import (
	"cmp"
	"regexp"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// agentTag is an agent's name if there are several to tell apart, and else empty.
func agentTag(s writer.Snapshot, agent string) string {
	if party.IsAgent(agent) && roster.HasOneAgent(s.State) {
		return ""
	}
	return display.Cut(agent, 60)
}

// who names a party within a sentence: "the agent" if there is only one, and else `the agent "ops"`.
func who(s writer.Snapshot, name string) string {
	if queue, queued := party.AsQueue(name); queued {
		return "the queue " + queue
	}
	if name == party.Operator {
		return "the owner"
	}
	if tag := agentTag(s, name); tag != "" {
		return "the agent " + display.Quote(tag, 60)
	}
	return "the agent"
}

// Unnamed puts "the agent" for an agent's name in words that Kept wrote for any surface, if it is the only agent.
func Unnamed(s writer.Snapshot, words, agent string) string {
	if agentTag(s, agent) != "" {
		return words
	}
	return regexp.MustCompile(`(^| )`+regexp.QuoteMeta(agent)+`\b`).ReplaceAllString(words, "${1}the agent")
}

// capital begins a sentence with words of Kept's own.
func capital(words string) string {
	return strings.ToUpper(words[:1]) + words[1:]
}

// subject names some work by the text name, of which it quotes at most room characters.
func subject(s writer.Snapshot, c *commitment.Commitment, name entry.Ref, room int) string {
	return cmp.Or(turnName(s, c, name, room), display.Quote(s.Words(name), room))
}

// turnName names a turn or a request by when it began, since a person would not know it by its task, "user turn: exec". It is empty for any
// other work, and for one that has an excerpt for its name.
func turnName(s writer.Snapshot, c *commitment.Commitment, name entry.Ref, room int) string {
	began := c.Terms.OpenedAt.In(s.Config.Location).Format("Mon 15:04")
	if c.Kind().Request && name == c.Terms.Task {
		return c.Lack().Task + ", from " + began
	}
	if !c.Kind().IsTurn() || name != c.Terms.Task {
		return ""
	}
	trigger, job, named := strings.Cut(s.Words(name), " turn: ")
	if !named { // it was erased
		return ""
	}
	switch trigger {
	case wire.TriggerUser:
		return "a request made in a chat on " + began
	case wire.TriggerCron:
		return "the scheduled run of " + began + ", " + display.Quote(job, room)
	}
	return "the work that began " + began
}

// about begins a message about c. It quotes no excerpt of a conversation.
func about(s writer.Snapshot, c *commitment.Commitment, room int) Message {
	return Message{Subject: subject(s, c, c.Terms.Task, room), ID: display.ShortID(c.ID), Agent: agentTag(s, c.LastWorker())}
}

// where says in a sentence which chat a conversation is. known is its address, if that is stored; of that it gives no id.
func where(conversation string, known wire.Audience) string {
	chat, named := wire.AudienceOfKey(conversation)
	channel, kind := cmp.Or(chat.Channel, known.Channel), "group"
	if chat.Direct || !named && known.Direct {
		kind = "direct chat"
	}
	switch {
	case named:
		return "It was in the " + kind + " " + display.Line(chat.To) + " on " + capital(channel) + "."
	case channel == wire.Webchat:
		return "It was in the web chat."
	case channel != "":
		return "It was in a " + kind + " on " + capital(channel) + "."
	case conversation == "" || strings.HasSuffix(conversation, ":main"):
		return ""
	}
	return "It was in the conversation " + display.Quote(conversation, 80) + "."
}

// gatewayName is "OpenClaw", with its site if it has one.
func gatewayName(gateway string) string {
	if _, site, named := strings.Cut(gateway, "@"); named {
		return "OpenClaw at " + site
	}
	return "OpenClaw"
}

func times(n int) string {
	return cmp.Or(map[int]string{1: "once", 2: "twice"}[n], display.Count(n, "time"))
}
