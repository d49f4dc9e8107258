package tracker

import (
	"slices"
	"strings"
	"time"

	"kept/guest/claim"
	"kept/guest/reading"
	"kept/guest/wire"
)

// addReading puts what the turn said in an event.
func (tr *Tracker) addReading(t *Turn, e *wire.Event) {
	s := &t.speech
	e.Admits, e.Foreign = s.Admits, s.Foreign && !tr.settings.Reader
	e.Claims, e.DoneClaims = tr.claimsToReport(t, s.Claims), tr.claimsToReport(t, s.doneClaims)
	for _, settled := range s.Settled {
		e.Settled = append(e.Settled, wire.Ending{Is: string(settled.Ending), Commitment: settled.ID})
	}
	// A promise in a wake-up says that its work needs longer, whether or not promises open commitments.
	e.Promise, e.MorePromises = nil, nil
	if len(s.Promises) == 0 || !tr.settings.CatchPromises && !t.IsWake() {
		return
	}
	var promises []wire.Promise
	for _, p := range s.Promises {
		spoken := wire.Promise{When: p.When, Reminder: p.IsReminder(), Alone: p.Alone, Narrated: p.Narrated}
		if !t.Incognito {
			spoken.Sentence = p.Sentence
		}
		promises = append(promises, spoken)
	}
	e.Backed, e.Promise, e.MorePromises = !tr.settings.CatchPromises, &promises[0], promises[1:]
	e.Request = tr.request(t)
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

// askReader returns the question for the reader. It is empty if the reply needs no reading or the day's reads are used up.
func (tr *Tracker) askReader(t *Turn) string {
	s := &t.speech
	hasAudience := t.Audience != wire.Audience{} || t.IsWake()
	if !tr.settings.Reader || s.text == "" || !hasAudience || s.reply.Tags != nil || t.Incognito {
		return ""
	}
	day := time.UnixMilli(tr.now).UTC().Format(time.DateOnly)
	if tr.reads[day] >= tr.settings.ReadsPerDay {
		return ""
	}
	tr.reads = map[string]int{day: tr.reads[day] + 1}
	tr.remember().Reads = tr.reads
	tr.reportUsage(t, wire.Usage{For: "read"}) // only the number of reads is known, not their tokens
	s.question = new(reading.Ask(t.message, s.text, t.calls, t.owed))
	s.question.Woken = t.IsWake()
	return s.question.String()
}

// AwaitsReader reports whether the reader has been asked about the turn and has not answered.
func (t *Turn) AwaitsReader() bool {
	return t.speech.question != nil
}

// ReaderAnswered takes the reader's answer. If that is empty or cannot be understood, the grammar's reading stands.
func (tr *Tracker) ReaderAnswered(t *Turn, answer string) Next {
	if !t.AwaitsReader() {
		return Next{}
	}
	defer t.forgetTexts()
	t.speech.Reading, _ = t.speech.question.Take(strings.TrimSpace(answer), t.speech.Reading) // which gives the grammar's if it fails
	if last := t.Wake.lastEvent; last != nil {
		t.Wake.lastEvent = nil
		tr.addReading(t, last)
		return tr.answerWake(t, last)
	}
	e := t.Event(wire.ReplyRead)
	tr.addReading(t, &e)
	tr.Report(e)
	return Next{}
}
