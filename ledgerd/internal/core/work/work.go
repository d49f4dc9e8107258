// Package work is what agents and people can do with commitments. Each action is a command for the writer: it finds the
// commitment, gathers the facts, passes them to the rules of package commitment with [Step], and appends the entries that those
// return.
package work

import (
	"cmp"
	"log/slog"
	"slices"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Caller is who acts.
type Caller struct {
	commitment.Actor
	// Owner says that, according to the gateway, the owner began the turn.
	Owner bool
	// Contested says that two turns announced a call with the same arguments, so Kept does not know who will read the answer.
	Contested bool
	// Program says that the call came by a route that is not MCP, and so from no model in a gateway.
	Program bool
}

// The callers that are not agents.
var (
	Operator = Caller{Actor: commitment.Actor{Agent: party.Operator}}
	Watchdog = Caller{Actor: commitment.Actor{Agent: party.Watchdog}}
)

// InTurn is the agent of a turn, as the recorder saw it.
func InTurn(t *commitment.Turn) Caller {
	return Caller{Actor: commitment.Actor{
		Agent: t.Agent, Identity: entry.ByGateway, Gateway: t.Gateway, Conversation: t.Conversation, Turn: t.ID,
	}}
}

// Place is the conversation that the caller's new commitments belong to.
func (by Caller) Place() commitment.Place {
	return commitment.Place{Agent: by.Agent, Conversation: cmp.Or(by.Conversation, party.Main(by.Agent))}
}

// Viewer is the caller's turn, as the reader of a commitment's words.
func (by Caller) Viewer(s writer.Snapshot) audience.Viewer {
	v := audience.Viewer{Place: by.Place(), Chat: audience.OfTurn(s.State, by.Turn)}
	if t := s.Turn(by.Turn); t != nil {
		v.Wake = t.Wake
	}
	if by.Owner && v.Chat == (wire.Audience{}) {
		named, _ := wire.AudienceOfKey(v.Conversation)
		v.Chat.Direct = named.Direct
	}
	v.Chat.Owner = v.Chat.Owner || by.Owner
	return v
}

// Step passes an event to the rules, appends the entries that they return, and updates c. It returns those entries.
func Step(tx *writer.Tx, by Caller, c *commitment.Commitment, event commitment.Event) ([]*entry.Entry, error) {
	decided, err := commitment.Decide(*c, by.Actor, event, world(tx.Snapshot, c))
	var entries []*entry.Entry
	for _, d := range decided {
		d.Text = cmp.Or(d.Text, tx.StoreText(d.Words))
		if d.Post != nil {
			d.Post.MessageSeq = tx.MessageSeq() + 1
		}
		wasLive := c.Live()
		record(tx, c, d.Entry)
		entries = append(entries, d.Entry)
		switch {
		case d.Kind == entry.Expired:
			tx.Report(slog.LevelWarn, "commitment expired", "commitment", c.ID, "obligor", c.Holder.Agent)
		case d.Cause == entry.CauseLate:
			tx.Report(slog.LevelWarn, "done after expiry; recorded as STATUS", "commitment", c.ID, "agent", d.Actor)
		}
		if wasLive && !c.Live() && c.Terms.Case != "" {
			advance(tx, c, d.Entry)
		}
		followVotes(tx, c, d.Entry, wasLive)
	}
	if i := slices.IndexFunc(decided, func(d commitment.Decision) bool { return d.Kind == entry.GateDenied }); i >= 0 && c.State() == commitment.Expired {
		err = giveBack(tx, c, decided[i])
	}
	return entries, err
}

// Observe is [Step] for an event that is a fact, and so is never refused.
func Observe(tx *writer.Tx, by Caller, c *commitment.Commitment, event commitment.Event) {
	if _, err := Step(tx, by, c, event); err != nil {
		tx.Report(slog.LevelError, "a bug in Kept, please report it", "commitment", c.ID, "error", err)
	}
}

// act is [Step] for a caller that answers with the commitment.
func act(tx *writer.Tx, by Caller, c *commitment.Commitment, event commitment.Event) (*commitment.Commitment, error) {
	_, err := Step(tx, by, c, event)
	return c, err
}

func record(tx *writer.Tx, c *commitment.Commitment, e *entry.Entry) {
	tx.AppendTo(view.Subject{Commitment: c}, e)
}
