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

var errOwnersAct = refusal.New(refusal.Forbidden, "only the owner can do that")

// act does one act to each row that is named, or to none if any is refused.
func (from sender) act(tx *writer.Tx, verb wording.Verb, text string) (wording.Message, error) {
	isTime := neverATime
	if verb == wording.Extend {
		isTime = func(words string) bool {
			_, err := when.Parse(words, tx.Local())
			return err == nil || errors.Is(err, when.ErrPast)
		}
	}
	rows, rest, err := from.targets(tx.Snapshot, string(verb), text, isTime)
	if err != nil {
		return wording.Message{}, err
	}
	return each(rows, func(r row) (wording.Message, error) { return from.operate(tx, verb, r, rest) })
}

// operate does one act to one row, and says what came of it.
func (from sender) operate(tx *writer.Tx, verb wording.Verb, r row, words string) (wording.Message, error) {
	id := r.ID
	if r.Gate != "" && verb == wording.Done {
		verb = wording.Approve
	}
	if r.Gate != "" && (verb == wording.Approve || verb == wording.Deny) {
		id = r.Gate
	}
	if err := from.permit(tx.Snapshot, verb, id, words); err != nil {
		return wording.Message{}, err
	}
	c, err := work.Operate(tx, from.caller(), string(verb), id, work.Order{Text: words, Due: words})
	if err != nil {
		return wording.Message{}, from.explain(tx.Snapshot, id, err)
	}
	return wording.Acted(tx.Snapshot, verb, c, words, from.MaySee(tx.State, c)), nil
}

// explain rewords the refusals that were written for an agent or a terminal, by saying how the work stands.
func (from sender) explain(s writer.Snapshot, id string, err error) error {
	code, c := refusal.From(err).Code, commitmentOf(s, id)
	switch {
	case code == refusal.GateNotFound:
		return refusal.New(code, "that does not wait for approval; /kept lists what does")
	case c == nil || code != refusal.AlreadyClosed && code != refusal.GateDecided:
		return err
	case c.Gate.ID != "":
		return refusal.New(code, "the agent has made a new report since; read it with /kept show %s", c.ID)
	}
	return refusal.New(code, "that was already settled. %s", wording.Commitment(s, c, from.MaySee(s.State, c)).Line())
}

// commitmentOf returns the commitment that id names, or whose gate it names, or nil.
func commitmentOf(s writer.Snapshot, id string) *commitment.Commitment {
	if gate := s.FindGate(id); gate != nil {
		id = gate.Commitment
	}
	c, _ := work.Find(s, id) // nil says it
	return c
}

// each does something to every row once. The result for several rows has a line for each.
func each(rows []row, do func(row) (wording.Message, error)) (all wording.Message, _ error) {
	for i, r := range rows {
		if slices.Contains(rows[:i], r) {
			continue
		}
		m, err := do(r)
		switch {
		case err != nil || len(rows) == 1:
			return m, err
		case i == 0:
			all.Headline = m.Line()
		default:
			all.Facts = append(all.Facts, m.Line())
		}
	}
	return all, nil
}

// ask gives new work to an agent or a queue, or asks again for rows. The answer comes to this chat.
func (from sender) ask(tx *writer.Tx, text string) (wording.Message, error) {
	if !from.operator {
		return wording.Message{}, from.notOperator("ask for work")
	}
	ask := func(order work.Order) (wording.Message, error) {
		c, err := work.Ask(tx, order)
		if err != nil {
			return wording.Message{}, err
		}
		if from.Chat.Channel != "" {
			audience.Set(tx.State, c.ID, audience.Audience{Chat: from.Chat, WroteAt: tx.Now})
		}
		return wording.Acted(tx.Snapshot, wording.AskAgain, c, "", from.MaySee(tx.State, c)), nil
	}
	if to, task := firstWord(text); to != "" && !aTarget.MatchString(text) {
		return ask(work.Order{To: strings.TrimRight(to, ":,"), Text: task})
	}
	if !from.SeesAll() { // the task may be another chat's
		return wording.Message{}, errOwnersOnly
	}
	rows, rest, err := from.targets(tx.Snapshot, "ask", text, neverATime)
	if err != nil {
		return wording.Message{}, err
	}
	return each(rows, func(r row) (wording.Message, error) { return ask(work.Order{Again: r.ID, Text: rest}) })
}

func (from sender) pause(tx *writer.Tx, act, when string) (wording.Message, error) {
	switch {
	case !from.operator:
		return wording.Message{}, from.notOperator("pause or resume Kept")
	case act == "resume":
		return wording.Resumed(work.Resume(tx, from.caller())), nil
	case when == "":
		return wording.Message{}, refusal.New(refusal.InvalidArgument, "say until when, as in /kept pause 2h or /kept pause monday 9am")
	}
	p, err := work.Pause(tx, from.caller(), when)
	return wording.Paused(p.Until, tx.Local()), err
}
