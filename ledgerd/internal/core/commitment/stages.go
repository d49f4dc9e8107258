package commitment

import (
	"time"

	"kept/ledgerd/internal/ledger/entry"
)

// wakeStages lists everything that can delay or cancel a wanted wake-up, in the order in which it is checked.
var wakeStages = []wakeStage{holdForPause, holdForQuietHours, withholdOverBudget}

// A wakeStage reports whether it stops the wake-up from being sent now. If so, it has recorded what happens instead.
type wakeStage func(*step, SendWake) bool

// awake is how long after their last message a person is assumed to be awake.
const awake = time.Hour

func holdForPause(s *step, _ SendWake) bool {
	if s.Pause == nil || s.isUrgent(s.Pause.Since) {
		return false
	}
	e := s.ownEntry(entry.Paused, "")
	e.NotBefore = s.Pause.Until
	s.record(e, "")
	return true
}

// holdForQuietHours delays a wake-up until quiet hours end, unless it is urgent or its answer goes to another agent. After
// quiet hours the work gets the time that it has left now: at most the ttl, and at least one grace period.
func holdForQuietHours(s *step, _ SendWake) bool {
	if s.QuietUntil.IsZero() || s.c.ForAnAgent() && !s.c.Relaying() || s.isUrgent(time.Time{}) {
		return false
	}
	e := s.ownEntry(entry.WakeHeld, entry.CauseQuiet)
	e.NotBefore = s.QuietUntil
	if s.c.Overdue() || s.c.Relaying() {
		e.Until = s.QuietUntil.Add(s.Grace)
	} else {
		left := max(min(s.c.Due.At.Sub(s.Now), s.TTL), s.Grace)
		e.Deadline = later(s.QuietUntil.Add(left), s.c.Due.At)
	}
	s.record(e, "")
	return true
}

// withholdOverBudget cancels a wake-up if the agent has used all its wake-ups for the day, or the commitment its [MaxWakes].
func withholdOverBudget(s *step, w SendWake) bool {
	reason := s.c.Wake.Wanted
	if w.Affordable && (s.c.Wake.Spent < MaxWakes || reason == entry.WakeRelay) {
		return false
	}
	s.record(s.ownEntry(entry.WakeWithheld, ""), "")
	switch {
	case reason == entry.WakeChallenge:
		s.expireWithoutAlert()
	case reason == entry.WakeRelay:
		s.tell(s.c.Ending())
	case reason == entry.WakeVote: // the ballot will expire, and count as not answered
	case reason != entry.WakeDue && !s.c.Told.Alerted: // what is due will expire, and alert, by itself
		s.alert(entry.AlertUnwoken)
	}
	return true
}

// isUrgent reports whether a wake-up overrides quiet hours and a pause: a reminder for an exact time does, and so does
// work for a person who has just written or decided. Work that the operator asked for counts if they did so after askedAfter.
func (s *step) isUrgent(askedAfter time.Time) bool {
	c := &s.c
	switch {
	case c.Wake.Wanted == entry.WakeDenied || c.Wake.Wanted == entry.WakeAnswered:
		return true
	case c.Terms.Reminder && (c.Due.Exact || len(c.Jobs) > 0) || c.Kind().Punctual:
		return true
	case s.Audience().Asked:
		return s.Now.Sub(c.Terms.OpenedAt) < awake && !c.Terms.OpenedAt.Before(askedAfter)
	}
	return s.Now.Sub(s.Audience().WroteAt) < awake
}
