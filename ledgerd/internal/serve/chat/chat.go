// Package chat answers /kept. Only the owner, in a direct chat, is shown all of their gateway's commitments.
// Any other chat is shown its own.
package chat

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

const usage = `/kept: what is open, numbered
/kept today: what was promised, kept and broken
/kept show 2
/kept done 2, /kept cancel 1 3: a reason
/kept extend 2 tomorrow 9am
For the owner:
/kept approve 2, /kept deny 2 a reason, /kept dismiss 1-4
/kept ask 2 (again), /kept ask AGENT a task
/kept pause monday 9am, /kept resume, /kept routines
/kept spend, /kept allow AGENT
An id will do for a number. Where only one thing fits, leave it out.`

// sender is who typed the command.
type sender struct {
	audience.Viewer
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
	from := sender{site: p.Site, operator: p.Operator && command.Owner}
	from.Agent = agent
	from.Conversation = cmp.Or(display.Cut(display.Line(command.Conversation), wire.MaxID), party.Main(agent))
	if command.Audience != nil {
		from.Chat = *command.Audience
	} else if named, isChat := wire.AudienceOfKey(from.Conversation); isChat { // the gateway named no chat, but the session key does
		from.Chat = named
	}
	from.Chat.Owner = command.Owner
	act, rest := firstWord(command.Args)
	act = strings.ToLower(act)
	if read := readers[act]; read != nil {
		return writer.Read(ctx, w, func(s writer.Snapshot) (string, error) { return read(from, s, rest) })
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (string, error) {
		switch {
		case act == "" || act == "list" || act == "status":
			return from.list(tx), nil
		case act == "pause" || act == "resume":
			return from.pause(tx, act, rest)
		case act == "allow":
			return from.allow(tx, rest)
		case act == "ask":
			return from.ask(tx, rest)
		case slices.Contains(rowActs, wording.Verb(act)):
			return from.act(tx, act, rest)
		}
		return usage, nil
	})
}

// reply joins lines into a message in which no quoted text can become a link.
func reply(lines []string) string {
	return display.Unlinked(strings.Join(lines, "\n"))
}

// rowActs is the commands that [sender.act] does to rows of a list.
var rowActs = []wording.Verb{wording.Done, wording.Cancel, wording.Extend, wording.Approve, wording.Deny, wording.Dismiss}

// readers is the commands that write nothing.
var readers = map[string]func(sender, writer.Snapshot, string) (string, error){
	"show": sender.show, "today": sender.today, "routines": sender.routines, "spend": sender.spend,
}

func firstWord(text string) (word, rest string) {
	text = strings.TrimSpace(text)
	for word = range strings.FieldsSeq(text) {
		break
	}
	return word, strings.TrimSpace(text[len(word):])
}

// caller names who really acts.
func (from sender) caller() work.Caller {
	actor := commitment.Actor{Agent: party.Member, Identity: entry.ByGateway, Conversation: from.Conversation}
	if from.Chat.Owner {
		actor.Agent = party.Operator
	}
	return work.Caller{Actor: actor}
}

// permit refuses an act that the sender may not do. Whatever would get work past a gate needs the operator's token.
func (from sender) permit(s writer.Snapshot, act, id, text string) error {
	needsOperator := refusal.New(refusal.Forbidden, "only the owner can decide a gate, here or with ledgerd approve and ledgerd deny")
	if from.operator {
		return nil
	}
	if act == "approve" || act == "deny" {
		return needsOperator
	}
	if act == "dismiss" && !from.Chat.Owner {
		return errOwnersAct
	}
	c, err := work.Find(s, id)
	if err != nil {
		return err
	}
	switch rules, _ := work.GateRules(s, work.Caller{}, c, text); {
	case !from.reaches(s, c):
		return refusal.New(refusal.Unauthorized, "%s does not belong to this chat", display.ShortID(c.ID))
	case c.Gate.ID != "", act == "done" && rules != nil:
		return needsOperator
	}
	return nil
}

// reaches reports whether the sender may act on c. The owner may, on all of their gateway's, from any chat.
func (from sender) reaches(s writer.Snapshot, c *commitment.Commitment) bool {
	if !from.Chat.Owner {
		return c.Involves(from.Agent) && from.Shares(s.State, c)
	}
	atSite := func(p string) bool { return party.IsAgent(p) && party.Site(p) == from.site }
	_, queued := party.AsQueue(c.Holder.Agent)
	return from.operator || atSite(c.Holder.Agent) || atSite(c.Terms.Requester) || slices.ContainsFunc(c.Route.Former, atSite) ||
		queued && from.site == "" && !party.IsAgent(c.Terms.Requester)
}
