// Package chat answers /kept. The owner reaches all of its gateway's commitments; any other authorized
// sender only those of the conversation in which they type.
package chat

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/text/display"
)

const usage = `/kept: what is open and late
/kept done ID [outcome]
/kept cancel ID [reason]
/kept extend ID WHEN, such as 2h or tomorrow 9am
/kept approve ID, /kept deny ID REASON: for the owner`

// sender is who typed the command.
type sender struct {
	work.Caller
	site string
	// operator says that the gateway vouched for the owner with the operator's token.
	operator bool
}

// Answer runs a command. A refusal is an answer too.
func Answer(ctx context.Context, w *writer.Writer, p access.Principal, command wire.ChatCommand) wire.ChatReply {
	text, err := run(ctx, w, p, command)
	if err != nil {
		text = "Kept: " + refusal.From(err).Detail
	}
	return wire.ChatReply{Text: text}
}

func run(ctx context.Context, w *writer.Writer, p access.Principal, command wire.ChatCommand) (string, error) {
	agent, err := party.Own(command.Agent, p.Site)
	if err != nil {
		return "", err
	}
	from := sender{work.Caller{Agent: agent, Identity: entry.ByGateway, Owner: command.Owner}, p.Site, p.Operator && command.Owner}
	from.Conversation = display.Cut(display.Line(command.Conversation), wire.MaxID)
	act, rest := firstWord(command.Args)
	id, rest := firstWord(rest)
	switch act = strings.ToLower(act); {
	case act == "" || act == "list" || act == "status":
		return writer.Read(ctx, w, func(s writer.Snapshot) (string, error) { return from.list(s), nil })
	case id == "" || !slices.Contains([]string{"done", "cancel", "extend", "approve", "deny"}, act):
		return usage, nil
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (string, error) {
		if err := from.permit(tx.Snapshot, act, id, rest); err != nil {
			return "", err
		}
		c, err := work.Operate(tx, act, id, work.Order{Text: rest, Due: rest, Chat: from.Place().Conversation})
		if err != nil {
			return "", err
		}
		return line(tx.Snapshot, c), nil
	})
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	for word = range strings.FieldsSeq(text) {
		break
	}
	return word, strings.TrimSpace(text[len(word):])
}

// permit keeps every way past a gate for the operator's token.
func (from sender) permit(s writer.Snapshot, act, id, text string) error {
	needsOperator := refusal.New(refusal.Forbidden, "only the owner can decide a gate, here or with ledgerd approve and ledgerd deny")
	if from.operator {
		return nil
	}
	if act == "approve" || act == "deny" {
		return needsOperator
	}
	c, err := work.Find(s, id)
	switch {
	case err != nil:
		return err
	case !from.reaches(c):
		return refusal.New(refusal.Unauthorized, "%s does not belong to this conversation", display.ShortID(c.ID))
	case c.Gate != "", act == "done" && work.Classify(s, c.Obligor, c, text).Gated:
		return needsOperator
	}
	return nil
}

func (from sender) reaches(c *commitment.Commitment) bool {
	if !from.Owner {
		return from.MaySee(c)
	}
	atSite := func(p string) bool { return party.IsAgent(p) && party.Site(p) == from.site }
	return from.operator || atSite(c.Obligor) || atSite(c.Requester) || slices.ContainsFunc(c.Former, atSite)
}

func line(s writer.Snapshot, c *commitment.Commitment) string {
	standing := strings.ToLower(string(c.State))
	switch status := c.Status(); {
	case c.ResolvedLate:
		standing = "resolved late"
	case status == "gated":
		standing = "waits for approval"
	case status == "overdue":
		standing = display.Span(s.Now.Sub(c.Deadline)) + " late"
	case c.Live():
		standing = strings.TrimPrefix(status+", due "+display.Relative(c.Deadline, s.Now), ", ")
	}
	return fmt.Sprintf("%s %s, %s: %s", display.ShortID(c.ID), c.Obligor, standing, display.Quote(s.Words(c.Task), 100))
}
