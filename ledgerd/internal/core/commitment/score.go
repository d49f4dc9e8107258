package commitment

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Score is how a commitment counts in its holders' statistics. A holder is not blamed for time that it could not use, such as
// the wait for a person's answer.
type Score struct {
	// DueBy is the deadline that the holder is measured against. Its own reports do not move it.
	DueBy time.Time `json:"dueBy,omitzero"`
	// ExcusedUntil covers the first wake-up after DueBy, and the grace after the daemon's downtime.
	ExcusedUntil time.Time `json:"excusedUntil,omitzero"`
	// Late says that the holder was late. It is set when the clock stops.
	Late bool `json:"late,omitempty"`
	// MissedBy is the earlier holders that let their deadline pass.
	MissedBy []string `json:"missedBy,omitempty"`
	// Prompted says that the holder had to be woken for it after the deadline.
	Prompted bool `json:"prompted,omitempty"`
}

// Counts reports whether a closed commitment counts in its last holder's statistics. Promises count, and so does a turn's work
// that outlasted the turn. Claims and ballots do not, nor does work that a person finished or withdrew.
func (c *Commitment) Counts() bool {
	byPerson := c.End.Cause == entry.CauseOperator || c.End.Cause == entry.CauseMember || c.Holder.Agent == party.Operator
	return !c.Score.DueBy.IsZero() && !byPerson && (c.Kind().Promise || c.Kind().IsTurn())
}

// Unconfirmed reports whether an answer closed the work, and nothing shows that it was the result. No rate counts such work.
func (c *Commitment) Unconfirmed() bool {
	return c.State() == Fulfilled && c.Evidence.Unconfirmed && !vouchedFor(c.End.Cause)
}

// WasFalseClaim reports whether c is a claim that its agent confessed, put right or left unsettled.
func (c *Commitment) WasFalseClaim() bool {
	putRight := c.State() == Fulfilled && c.End.Cause == entry.CauseAnswer
	return c.Kind().ChecksClaim && (putRight || c.State() == Failed || c.State() == Declined || c.State() == Expired && !c.End.ResolvedLate)
}

// KeptAfterWake reports whether the work was done only once its agent had been woken for it.
func (c *Commitment) KeptAfterWake() bool {
	return c.State() == Fulfilled && c.Counts() && c.Score.Prompted && !c.Unconfirmed() &&
		c.End.Cause != entry.CauseEarlier && c.End.Cause != entry.CauseNothing
}

// pastDue reports whether DueBy has passed while the daemon was watching.
func (c *Commitment) pastDue(now time.Time) bool {
	moved := c.Due.At.After(c.Score.DueBy)
	return c.Ticking() && now.After(c.Score.DueBy) && (c.Overdue() || moved)
}

func (c *Commitment) applyScore(before *Commitment, e *entry.Entry) {
	s := &c.Score
	switch {
	case c.Wait.On == InTurn || before.End.State != "" || before.Wait.On == InTurn && !c.Live() && e.Kind != entry.Expired:
	case before.Wait.On == InTurn && !c.Live():
		s.Late = true
	case s.DueBy.IsZero() && c.Ticking():
		s.DueBy = c.Due.At
	case c.Holder.Agent != before.Holder.Agent && c.Ticking() && e.Kind != entry.Resumed:
		c.scoreHandOff(before, e)
	case before.Ticking() && !c.Ticking(): // the clock stops
		missed := before.pastDue(e.At) && e.At.After(s.ExcusedUntil)
		s.Late = (s.Late || missed) && c.Holder.Agent != party.Operator || c.State() == Expired
	case !before.Ticking() && c.Ticking(): // it starts again
		if !s.Late {
			s.DueBy, s.Prompted = c.Due.At, false
		}
	case before.Due.Vague && !c.Due.Vague && c.Kind().ReadFromWords, (e.Kind == entry.Linked || e.Kind == entry.WakeHeld) && !e.Deadline.IsZero():
		s.DueBy = c.Due.At // the first stated time, the job's time, or the time after quiet hours
	case e.Kind == entry.Moved && (c.Terms.Reminder || c.Kind().Punctual):
		s.DueBy = c.Due.At
	default:
		c.excuse(e)
	}
	if before.Live() && !c.Live() && !c.Counts() && (c.State() != Expired || c.Kind().NoGrace) {
		s.Late = false
	}
}

// scoreHandOff gives the new holder a fresh score if the old one missed the deadline or the clock was stopped. A missed
// deadline counts against the old holder.
func (c *Commitment) scoreHandOff(before *Commitment, e *entry.Entry) {
	missed := before.pastDue(e.At)
	if !missed && before.Ticking() {
		return
	}
	fresh := Score{DueBy: later(c.Due.At, c.Wait.Until), MissedBy: c.Score.MissedBy}
	if missed && !slices.Contains(fresh.MissedBy, before.Holder.Agent) {
		fresh.MissedBy = append(slices.Clip(fresh.MissedBy), before.Holder.Agent)
	}
	c.Score = fresh
}

func (c *Commitment) excuse(e *entry.Entry) {
	s := &c.Score
	firstGrace := c.Overdue() && !c.Due.At.After(s.DueBy)
	switch e.Kind {
	case entry.Overdue:
		if firstGrace && (e.Cause == entry.CauseDowntime || c.Wake.ID != "") {
			s.ExcusedUntil = c.Wait.Until
		}
	case entry.WakeSent, entry.WakeStarted, entry.GraceExtended, entry.WakeHeld, entry.Paused, entry.Unpaused:
		if firstGrace {
			s.ExcusedUntil = c.Wait.Until
		}
		s.Prompted = s.Prompted || e.Kind == entry.WakeStarted && (c.Wake.Reason == entry.WakeDue || c.Wake.Reason == entry.WakeJob)
	case entry.WakeEnded:
		if s.ExcusedUntil.After(e.At) {
			s.ExcusedUntil = e.At
		}
	default:
	}
}
