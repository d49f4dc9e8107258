package tracker

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/promise"
	"kept/guest/wire"
)

// addReading puts what the turn said in an event.
func (tr *Tracker) addReading(t *Turn, e *wire.Event) {
	s := &t.speech
	e.Admits, e.Foreign = s.Admits, s.Foreign && !tr.settings.Reader
	e.Claims, e.DoneClaims = tr.claimsToReport(t, s.Claims), tr.claimsToReport(t, s.doneClaims)
	e.ByReader, e.Settled, e.Faults = s.ByReader, s.Settled, tr.faultsToReport(t)
	callFailed := slices.ContainsFunc(t.calls, func(c claim.Call) bool { return c.Outcome == claim.Failed })
	e.Setback, e.Replaces = callFailed && s.TellsOfSetback(), t.replacesATime()
	if t.IsWake() {
		e.Says, e.NoResult = s.Ending, s.GivesNoResult()
	}
	// A promise in a wake-up says that its work needs longer, whether or not promises open commitments.
	e.Promise, e.MorePromises = nil, nil
	if len(s.Promises) == 0 || !tr.settings.CatchPromises && !t.IsWake() {
		return
	}
	var promises []wire.Promise
	for _, p := range s.Promises {
		spoken := wire.Promise{When: p.When, Reminder: p.IsReminder(), Alone: p.Alone, Narrated: p.Narrated, OfPlan: t.namesStepLeft(p.Sentence)}
		if !t.Incognito {
			spoken.Sentence = p.Sentence
		}
		promises = append(promises, spoken)
	}
	e.Backed, e.Promise, e.MorePromises = !tr.settings.CatchPromises, &promises[0], promises[1:]
	e.Request = tr.request(t)
}

// replacesATime reports whether a turn that promises a reminder or sets a job also takes back an earlier time.
func (t *Turn) replacesATime() bool {
	schedules := slices.ContainsFunc(t.calls, func(c claim.Call) bool { return c.Effect == effect.Schedules })
	reminds := slices.ContainsFunc(t.speech.Promises, promise.Promise.IsReminder)
	return (schedules || reminds) && !t.IsWake() && (promise.ReplacesATime(t.speech.text) || promise.ReplacesATime(t.message))
}

// claimsToReport marks the claims that may be about earlier work, and removes the sentences that the daemon will not
// need. It gives no verdict: the daemon does, from all the calls that it has recorded.
func (tr *Tracker) claimsToReport(t *Turn, claims []claim.Claim) []claim.Claim {
	if claims == nil {
		return nil
	}
	claims = slices.Clone(claims)
	t.speech.memory.MarkRecaps(claims, t.occasion())
	var quoted *claim.Claim
	if tr.settings.ChallengeClaims && !t.Incognito {
		quoted = claim.ToQuote(claims, t.calls)
	}
	for i := range claims {
		if &claims[i] != quoted {
			claims[i].Sentence = ""
		}
	}
	return claims
}

func (t *Turn) occasion() claim.Occasion {
	switch {
	case t.reportsOn != nil && t.Trigger != wire.TriggerCron, t.Wake.order().AfterJob:
		return claim.LookingBack
	case t.IsWake():
		return claim.OwnWork
	}
	return claim.OccasionOf(t.message, t.calls)
}
