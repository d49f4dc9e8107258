// Package work is what agents and the operator can do with commitments. Each act is a command for the
// writer: it reads the ledger, asks the rules, and appends entries or refuses.
package work

import (
	"errors"
	"slices"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/deadline"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Caller is who acts, and from where.
type Caller struct {
	Agent    string // or party.Operator, or party.Watchdog
	Identity entry.Identity

	// Known only of a call that a gateway announced.
	Gateway, Conversation, Turn string
	Owner                       bool
	// Contested says that two turns announced the call, so that it is not known who will read the answer.
	Contested bool
}

// The callers that are not agents.
var (
	Operator = Caller{Agent: party.Operator}
	Watchdog = Caller{Agent: party.Watchdog}
)

// InTurn is the agent of a turn, as the recorder saw it.
func InTurn(t *commitment.Turn) Caller {
	return Caller{Agent: t.Agent, Identity: entry.ByGateway, Gateway: t.Gateway, Conversation: t.Conversation, Turn: t.ID}
}

// Entry begins an entry of the caller's about commitment id.
func (by Caller) Entry(kind entry.Kind, id string) *entry.Entry {
	return &entry.Entry{
		Kind: kind, Commitment: id,
		Actor: by.Agent, Identity: by.Identity, Gateway: by.Gateway, Conversation: by.Conversation, Turn: by.Turn,
	}
}

// Place is the conversation that the caller's new commitments belong to.
func (by Caller) Place() commitment.Place {
	if by.Conversation == "" {
		return commitment.Place{Agent: by.Agent, Conversation: party.Main(by.Agent)}
	}
	return commitment.Place{Agent: by.Agent, Conversation: by.Conversation}
}

// MaySee reports whether the caller may be shown c's texts. One conversation's text reaches another only
// in a turn that is the owner's; a call that no gateway placed ranges over all of its agent's.
func (by Caller) MaySee(c *commitment.Commitment) bool {
	here := by.Place()
	switch {
	case !c.Involves(by.Agent) || by.Contested:
		return false
	case by.Identity == entry.Claimed || by.Owner:
		return true
	}
	return here == commitment.Place{Agent: c.Obligor, Conversation: c.Conversation} || slices.Contains(c.Askers, here)
}

// Record appends an entry about c, and brings c up to date.
func Record(tx *writer.Tx, c *commitment.Commitment, e *entry.Entry) {
	tx.AppendTo(view.Subject{Commitment: c}, e)
}

// Alert has a person told about c.
func Alert(tx *writer.Tx, c *commitment.Commitment, kind entry.AlertKind) {
	e := Watchdog.Entry(entry.AlertRaised, c.ID)
	e.Alert = kind
	Record(tx, c, e)
}

// reply makes e a message on c's channel and to all who wait for c. Work that was never on a channel has
// nobody to tell, unless it is now going to one.
func reply(tx *writer.Tx, c *commitment.Commitment, e *entry.Entry, kind entry.MessageType, also ...string) {
	channels := append([]string{c.Channel}, also...)
	for _, p := range c.Askers {
		channels = append(channels, party.Channel(p.Agent))
	}
	post := &entry.Post{Type: kind, MessageSeq: tx.MessageSeq() + 1}
	for _, channel := range channels {
		if channel != "" && !slices.Contains(post.Channels, channel) {
			post.Channels = append(post.Channels, channel)
		}
	}
	if c.Command != nil {
		post.InReplyTo = c.Command.MessageSeq
	}
	if post.Channels != nil {
		e.Post = post
	}
}

func commandMissing(s writer.Snapshot, c *commitment.Commitment) bool {
	return c.Command != nil && !s.HasCommand(c.Command)
}

// parseDeadline reads the value of the argument called name.
func parseDeadline(s writer.Snapshot, name, text string) (time.Time, error) {
	due, err := deadline.Parse(text, s.Local())
	switch {
	case errors.Is(err, deadline.ErrPast):
		return due, refusal.New(refusal.DeadlineInPast, "%s: %v", name, err)
	case err != nil:
		return due, refusal.New(refusal.InvalidDeadline, "%s: %v", name, err)
	}
	return due, nil
}

// recipient is the agent that the caller means by name, if work can be given to it.
func recipient(s writer.Snapshot, by Caller, name string) (string, error) {
	agent, err := party.Agent(name, party.Site(by.Agent))
	switch {
	case err != nil:
		return "", err
	case s.Config.Queue(agent) != nil:
		return "", refusal.New(refusal.AgentNotFound, "%s is a queue, not an agent; give it work with casehub_queue", agent)
	case agent != by.Agent && !roster.Knows(s.State, agent):
		named := strings.Join(roster.Named(s.State), ", ")
		return "", refusal.New(refusal.AgentNotFound, "there is no agent %s; the agents are %s", display.Quote(name, 80), named)
	}
	return agent, nil
}

// CheckText refuses a text that is past the limit.
func CheckText(name, text string) error {
	if len(text) > wire.MaxText {
		return refusal.New(refusal.InvalidArgument, "%s has %d bytes and the limit is %d (16 KiB); shorten it", name, len(text), wire.MaxText)
	}
	return nil
}
