package chat

import (
	"errors"
	"slices"
	"strings"

	"kept/guest/when"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

var (
	errOwnersAct    = refusal.New(refusal.Forbidden, "only the owner can do that")
	errOperatorsAct = refusal.New(refusal.Forbidden, "only the owner can do that, here or with ledgerd")
)

// act does one act to each row that is named, or to none if any is refused.
func (from sender) act(tx *writer.Tx, act, text string) (string, error) {
	isTime := neverATime
	if act == "extend" {
		isTime = func(words string) bool {
			_, err := when.Parse(words, tx.Local())
			return err == nil || errors.Is(err, when.ErrPast)
		}
	}
	rows, rest, err := from.targets(tx.Snapshot, act, text, isTime)
	if err != nil {
		return "", err
	}
	return from.each(tx, rows, func(r row) (*commitment.Commitment, error) {
		id, act := r.ID, act
		if r.Gate != "" && (act == "approve" || act == "deny" || act == "done") {
			id, act = r.Gate, strings.Replace(act, "done", "approve", 1)
		}
		if err := from.permit(tx.Snapshot, act, id, rest); err != nil {
			return nil, err
		}
		return work.Operate(tx, from.caller(), act, id, work.Order{Text: rest, Due: rest})
	})
}

func (from sender) each(tx *writer.Tx, rows []row, do func(row) (*commitment.Commitment, error)) (string, error) {
	var lines []string
	for i, r := range rows {
		if slices.Contains(rows[:i], r) {
			continue
		}
		c, err := do(r)
		if err != nil && len(rows) > 1 {
			refused := refusal.From(err)
			return "", refusal.New(refused.Code, "nothing was done, because %s", refused.Detail)
		}
		if err != nil {
			return "", err
		}
		lines = append(lines, from.line(tx.Snapshot, c))
	}
	return reply(lines), nil
}

// ask gives new work to an agent or a queue, or asks again for rows. The answer comes to this chat.
func (from sender) ask(tx *writer.Tx, text string) (string, error) {
	if !from.operator {
		return "", errOperatorsAct
	}
	ask := func(order work.Order) (*commitment.Commitment, error) {
		c, err := work.Ask(tx, order)
		if err == nil && from.Chat.Channel != "" {
			audience.Set(tx.State, c.ID, audience.Audience{Chat: from.Chat, WroteAt: tx.Now})
		}
		return c, err
	}
	if to, task := firstWord(text); to != "" && !aTarget.MatchString(text) {
		return from.each(tx, []row{{}}, func(row) (*commitment.Commitment, error) {
			return ask(work.Order{To: strings.TrimRight(to, ":,"), Text: task})
		})
	}
	if !from.SeesAll() { // the task may be another chat's
		return "", errOwnersOnly
	}
	rows, rest, err := from.targets(tx.Snapshot, "ask", text, neverATime)
	if err != nil {
		return "", err
	}
	return from.each(tx, rows, func(r row) (*commitment.Commitment, error) { return ask(work.Order{Again: r.ID, Text: rest}) })
}

func (from sender) pause(tx *writer.Tx, act, when string) (string, error) {
	switch {
	case !from.operator:
		return "", errOperatorsAct
	case act == "resume":
		return wording.Chat.Reply(wording.Resumed(work.Resume(tx, from.caller()))), nil
	case when == "":
		return "", refusal.New(refusal.InvalidArgument, "say until when, as in /kept pause 2h or /kept pause monday 9am")
	}
	p, err := work.Pause(tx, from.caller(), when)
	return wording.Chat.Reply(wording.Paused(p.Until, tx.Local())), err
}
