package commitment

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/ledgerd/internal/ledger/entry"
)

// PutsOff reports whether the answer delays the work, whatever its tag: it says so, promises the work again, or leaves it to a
// job. For the task "send the report", "I'll send the report tomorrow" is a delay. "Here it is. I'll book the room later" is not.
func (w WakeEnded) PutsOff() bool {
	leftToJob := !w.Tagged && w.AnnouncesJob || w.Ending == "" && !w.Spoke && w.LeavesJob
	return !w.reminds() && (w.Ending == observed.NeedsLonger || leftToJob || slices.ContainsFunc(w.Promises, w.promisesAgain))
}

// promisesAgain reports whether a promise in the answer is of the work itself.
func (w WakeEnded) promisesAgain(p Promise) bool {
	same := promise.SameSubject(p.Sentence, w.Task)
	switch {
	case !w.Tagged:
		return same || w.Ending != observed.GaveResult
	case w.Ending == observed.GaveResult && w.Says != observed.GaveResult && !w.Reminder, w.Ending == observed.CouldNot:
		return same || !promise.HasSubject(p.Sentence)
	case w.Ending == observed.GaveResult && !w.Reminder: // "the rest of it shortly" is this work, and "next week's" is not
		return same && !p.Distant && !p.Reminder
	}
	return false
}

// LaterTime returns the time that the tag or else the reply names for the work, if any, and the sentence that promises it.
// "Shortly" names no time, but counts if it is sooner than the limit.
func (w WakeEnded) LaterTime(limit time.Time) (until time.Time, sentence string) {
	for i, p := range w.Promises {
		if i > 0 && !promise.SameSubject(p.Sentence, w.Task) {
			continue
		}
		until, sentence = time.Time{}, p.Sentence
		if !p.Vague || p.Due.Before(limit) {
			until = p.Due
		}
	}
	return cmp.Or(w.TaggedUntil, until), sentence
}

// stalls reports whether the turn ran no work call, gave no part of the result, and put the work off by less than the ttl.
func (w WakeEnded) stalls(s *step) bool {
	c := &s.c
	var until time.Time
	switch {
	case w.Skipped || w.Outcome != observed.OK || c.Kind().NoGrace || c.Wake.Reason == entry.WakeRelay:
	case w.Withheld:
		return true
	case !w.Idle || w.Says == observed.GaveResult:
	case w.Ending == observed.NeedsLonger && (w.Tagged || !w.Acted):
		until, _ = w.LaterTime(s.Now.Add(s.TTL))
	case w.Acted && c.Wait.Setback == "blocked" && !c.Overdue():
		until = c.Due.At
	}
	return !until.IsZero() && until.Before(c.Wake.Since.Add(s.TTL))
}

// postpone moves the deadline to the time that the answer names, or else by the ttl.
func (w WakeEnded) postpone(s *step) {
	e := s.entry(entry.Extended, entry.CausePromise)
	until, sentence := w.LaterTime(s.Now.Add(s.TTL))
	e.Deadline, e.Vague = until, until.IsZero()
	if e.Vague {
		e.Deadline = s.deadlineWithTTL()
	}
	s.post(e, sentence, entry.MsgStatus)
}

// StalledTwice is the second answer in a row that stalls. The work expires, and the operator is alerted.
type StalledTwice struct{}

func (StalledTwice) decide(s *step) error {
	s.close(s.ownEntry(entry.Expired, entry.CauseStalled), "")
	if !s.Audience().Gone {
		s.alert(entry.AlertExpired)
	}
	return nil
}
