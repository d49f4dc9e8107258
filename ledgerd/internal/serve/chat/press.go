package chat

import (
	"context"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording"
)

var errOldButton = refusal.New(refusal.NotFound, "that button no longer works; /kept lists what is open")

// press does what a button says, as the sender's /kept would. It does nothing if the work has moved on since the button was
// made, so a second press, or one that follows the same act elsewhere, only says how things stand.
func (from sender) press(ctx context.Context, w *writer.Writer, value string) (reply, error) {
	p, known := wording.ParsePress(value)
	switch {
	case !from.Chat.Owner: // only the owner's chat is given buttons
		return reply{}, errOwnersAct
	case !known:
		return reply{}, errOldButton
	case p.Seen == 0 || p.Verb == wording.Show: // it is about no commitment, or changes none
		m, err := from.run(ctx, w, string(p.Verb)+" "+p.On)
		return reply{Message: m, replaces: p.Verb == wording.AllowSpending}, err
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (reply, error) { return from.pressOn(tx, p) })
}

func (from sender) pressOn(tx *writer.Tx, p wording.Press) (r reply, err error) {
	c := commitmentOf(tx.Snapshot, p.On)
	if c == nil || !from.reaches(tx.Snapshot, c) || !from.MaySee(tx.State, c) {
		return r, errOldButton
	}
	r.replaces = p.Alone
	switch by := work.OvertakenBy(tx.Snapshot, c, p.Seen); {
	case by != nil:
		r.Message = wording.Overtaken(tx.Snapshot, work.Latest(tx.Snapshot, c), by)
	case p.Verb == wording.Answer:
		from.pick(tx, c)
		r = reply{Message: wording.HowToAnswer(tx.Snapshot, c)}
	case p.Verb == wording.AskAgain:
		r.Message, err = from.ask(tx, c.ID)
	case p.Verb == wording.Later:
		r.Message, err = from.operate(tx, wording.Extend, row{ID: c.ID}, wording.LaterBy)
	default:
		r.Message, err = from.operate(tx, p.Verb, row{ID: p.On}, "")
	}
	return r, err
}
