package recorder

import (
	"cmp"
	"log/slog"
	"slices"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// wakeStarted holds off the expiry of what a turn was woken for, for as long as the turn shows life.
func (in *batch) wakeStarted(t *commitment.Turn) {
	for _, id := range work.WokenFor(in.Snapshot, t) {
		if c := in.Commitment(id); c.Live() {
			e := work.InTurn(t).Entry(entry.WakeStarted, id)
			e.Wake, e.Until = t.Wake, t.AliveUntil
			work.Record(in.Tx, c, e)
		}
	}
}

// wakeEnded takes a wake-up's reply as its word on c, if it left c as it found it. Grace runs from here.
func (in *batch) wakeEnded(t *commitment.Turn, c *commitment.Commitment, ev *wire.Event) {
	if !c.Live() || c.WakeTurn != t.ID {
		return
	}
	by := work.InTurn(t)
	e := by.Entry(entry.WakeEnded, c.ID)
	e.Wake, e.Outcome, e.Until = t.Wake, t.Outcome, in.Now.Add(in.Config.Grace)
	work.Record(in.Tx, c, e)

	untouched := t.Outcome == entry.OutcomeOK && !slices.Contains(t.Committed, c.ID) && !slices.Contains(t.Continued, c.ID)
	switch reason := in.Wake(t.Wake).Reason; {
	case !untouched:
	case reason == entry.WakeNew && ev.Answer != "" && ev.Promise == nil && !ev.Backed:
		in.deliver(by, c, ev.Answer)
	case reason == entry.WakeDue && c.Origin == entry.FromSpeech && c.Channel == "":
		in.settleSpoken(by, c, ev)
	}
}

func (in *batch) deliver(by work.Caller, c *commitment.Commitment, answer string) {
	work.ClaimIfWoken(in.Tx, by, c)
	if c.Obligor != by.Agent { // another member of its queue got there first
		return
	}
	if _, err := work.Answer(in.Tx, by, c, c.Channel, answer, entry.CauseAnswer); err != nil {
		in.Report(slog.LevelError, "an answer could not be delivered", "commitment", c.ID, "error", err)
	}
}

func (in *batch) settleSpoken(by work.Caller, c *commitment.Commitment, ev *wire.Event) {
	switch {
	case ev.Promise != nil:
		e := by.Entry(entry.Extended, c.ID)
		e.Cause, e.Text, e.Deadline = entry.CausePromise, in.Keep(ev.Promise.Sentence), in.due(ev)
		work.Record(in.Tx, c, e)
	case ev.Replied:
		work.Fulfil(in.Tx, by, c, "", entry.CauseAnswer)
	default:
		e := by.Entry(entry.Expired, c.ID)
		e.Cause = entry.CauseLapsed
		work.Close(in.Tx, c, e)
	}
}

// openSpoken holds the agent to a promise that nothing else will make it keep.
func (in *batch) openSpoken(t *commitment.Turn, ev *wire.Event) {
	e := work.InTurn(t).Entry(entry.Opened, uuid.NewString())
	e.Origin, e.Obligor, e.Requester, e.Deadline = entry.FromSpeech, t.Agent, party.Trigger(wire.TriggerUser), in.due(ev)
	e.Text = in.Keep(cmp.Or(ev.Promise.Sentence, "a promise made in an incognito session"))
	in.Append(e)
}

func (in *batch) due(ev *wire.Event) time.Time {
	return ev.Promise.When.Due(in.when(ev).In(in.Config.Location))
}
