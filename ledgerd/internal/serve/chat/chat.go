// Package chat answers /kept. Only the owner, in a direct chat, is shown all of their gateway's commitments.
// Any other chat is shown its own.
package chat

import (
	"cmp"
	"context"
	"regexp"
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

// sender is who typed the command.
type sender struct {
	audience.Viewer
	site string
	// operator says that the gateway vouched for the owner with the operator's token.
	operator bool
}

// Answer runs a command, or a press of a button. A refusal is an answer too.
func Answer(ctx context.Context, w *writer.Writer, p access.Principal, command wire.ChatCommand) wire.ChatReply {
	var r reply
	from, err := senderOf(p, command)
	switch {
	case err != nil:
	case command.Press != "":
		r, err = from.press(ctx, w, command.Press)
	default:
		r.Message, err = from.run(ctx, w, command.Args)
	}
	if err != nil {
		r = reply{Message: wording.Refused(fullID.ReplaceAllStringFunc(refusal.From(err).Detail, display.ShortID))}
	}
	surface := wording.ChatOn(from.Chat.Channel, false)
	return wire.ChatReply{Text: surface.Finish(surface.Write(r.Message), command.Press != ""), Replaces: r.replaces}
}

// reply is a message, which may take the place of the one whose button was pressed.
type reply struct {
	wording.Message
	replaces bool
}

var fullID = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func senderOf(p access.Principal, command wire.ChatCommand) (sender, error) {
	agent, err := party.Own(command.Agent, p.Site)
	if err != nil {
		return sender{}, err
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
	return from, nil
}

func (from sender) run(ctx context.Context, w *writer.Writer, args string) (wording.Message, error) {
	act, rest := firstWord(args)
	act = strings.ToLower(strings.TrimSuffix(act, ":"))
	if read := readers[act]; read != nil {
		return writer.Read(ctx, w, func(s writer.Snapshot) (wording.Message, error) { return read(from, s, rest) })
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (wording.Message, error) {
		switch verb := wording.Verb(act); {
		case act == "" || act == "list" || act == "status":
			return from.list(tx), nil
		case act == "pause" || act == "resume":
			return from.pause(tx, act, rest)
		case verb == wording.AllowSpending:
			return from.allow(tx, rest)
		case verb == wording.AskAgain:
			return from.ask(tx, rest)
		case verb == wording.Answer:
			return from.answer(tx, rest)
		case slices.Contains(rowActs, verb):
			return from.act(tx, verb, rest)
		}
		return wording.Help(), nil
	})
}

// rowActs is the commands that [sender.act] does to rows of a list.
var rowActs = []wording.Verb{wording.Done, wording.Cancel, wording.Extend, wording.Approve, wording.Deny, wording.Dismiss}

// readers is the commands that write nothing.
var readers = map[string]func(sender, writer.Snapshot, string) (wording.Message, error){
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
func (from sender) permit(s writer.Snapshot, verb wording.Verb, id, text string) error {
	needsOperator := from.notOperator("approve or deny work")
	if from.operator {
		return nil
	}
	if verb == wording.Approve || verb == wording.Deny {
		return needsOperator
	}
	if verb == wording.Dismiss && !from.Chat.Owner {
		return errOwnersAct
	}
	c, err := work.Find(s, id)
	if err != nil {
		return err
	}
	switch rules, _ := work.GateRules(s, work.Caller{}, c, text); {
	case !from.reaches(s, c):
		return refusal.New(refusal.Unauthorized, "%s does not belong to this chat", display.ShortID(c.ID))
	case c.Gate.ID != "", verb == wording.Done && rules != nil:
		return needsOperator
	case verb == wording.Answer && c.Wait.Escalation != nil && !from.Chat.Owner:
		return errOwnersAct
	}
	return nil
}

// notOperator refuses what needs the operator's token. The owner lacks it where the daemon runs on another machine.
func (from sender) notOperator(deed string) error {
	if from.Chat.Owner {
		return refusal.New(refusal.Forbidden, "only the owner can %s, and Kept cannot confirm that from this chat; use Kept's dashboard", deed)
	}
	return refusal.New(refusal.Forbidden, "only the owner can %s", deed)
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
