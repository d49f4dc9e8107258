package tracker

import (
	"slices"
	"time"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/when"
	"kept/guest/wire"
)

// endings is the reply's tags or, with none, what its words say. Words that would stop the reply from being sent count
// only if the daemon has said that they can be true. For example, "No news yet" is sent like any other answer unless
// a job may have had nothing to report.
func (t *Turn) endings() []wire.Ending {
	said, order := t.speech.Ending, t.Wake.order()
	if t.speech.reply.Tags == nil {
		ruledOut := said == observed.NothingToReport && !order.MayBeQuiet || said == observed.Stands && !order.Challenge
		if said == "" || ruledOut {
			return nil
		}
		return []wire.Ending{{Is: string(said), Untagged: true}}
	}
	endings := slices.Clone(t.speech.reply.Tags)
	for i, tag := range endings {
		if t.wordsOverrule(observed.Ending(tag.Is)) {
			endings[i].Is, endings[i].Untagged = string(said), true
		}
	}
	return endings
}

// wordsOverrule reports whether the reply's words count for more than its tag, as in "Sorry, on it! [[kept: done]]".
func (t *Turn) wordsOverrule(tag observed.Ending) bool {
	s := &t.speech
	switch {
	case !s.GivesNoResult():
		return false
	case tag == observed.NothingToReport, t.Wake.Challenge: // "It is still running" may be the very news, or the proof
		return s.Ending == observed.CouldNot && tag != observed.CouldNot && tag != observed.Unsure && tag != observed.AsksPerson
	}
	return tag == observed.GaveResult || tag == observed.GaveEarlier || tag == observed.Stands
}

// isOnlyForKept reports whether the reply tells the person nothing new, and so is not sent. That is so if each ending
// is like "I sent it earlier". It is also so after a challenge, if the agent corrected nothing and changed nothing.
// This decides only the sending. The daemon decides what becomes of the commitment.
func (t *Turn) isOnlyForKept(endings []wire.Ending) bool {
	s, order := &t.speech, t.Wake.order()
	unchanged := order.Challenge && order.MayBeQuiet && !t.calls.Changed() && !s.Foreign && !s.Admits && s.Promises == nil
	for _, ending := range endings {
		switch observed.Ending(ending.Is) {
		case observed.NothingToReport, observed.Withdrawn:
		case observed.GaveEarlier, observed.Stands:
			if !order.MayBeGiven && !order.Challenge {
				return false
			}
		default:
			if !unchanged || !ending.Untagged || ending.Is != string(observed.GaveResult) {
				return false
			}
		}
	}
	return len(endings) > 0 || unchanged
}

// mayStallAgain reports whether the work's last answer was a stall, and this turn has done no work either.
func (t *Turn) mayStallAgain() bool {
	return t.Wake.order().LeastDelay > 0 && !slices.ContainsFunc(t.calls, func(c claim.Call) bool { return !c.Aside })
}

// stallsAgain reports whether the answer is the second in a row that only puts the work off for a short while.
func (tr *Tracker) stallsAgain(t *Turn, endings []wire.Ending) bool {
	if !t.mayStallAgain() {
		return false
	}
	now := time.UnixMilli(tr.now).In(tr.zone)
	tooSoon := func(due time.Time) bool { return due.Before(now.Add(t.Wake.order().LeastDelay)) }
	promises := t.speech.Promises
	promisesSoon := len(promises) > 0 && !slices.ContainsFunc(promises, func(p promise.Promise) bool { return !tooSoon(p.When.Due(now)) })
	if len(endings) == 0 { // a reminder may be given, and then promised once more
		return promisesSoon && !slices.ContainsFunc(promises, promise.Promise.IsReminder)
	}
	return !slices.ContainsFunc(endings, func(e wire.Ending) bool {
		if until, err := when.Parse(e.Until, now); err == nil {
			return !tooSoon(until)
		}
		putsOff := observed.Ending(e.Is) == observed.NeedsLonger || observed.Ending(e.Is) == observed.CouldNot
		return !putsOff || !promisesSoon
	})
}
