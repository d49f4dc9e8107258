package promise

import (
	"slices"

	"kept/guest/when"
)

// A passage is one sentence with the agent's sentences around it.
type passage struct {
	before []sentence
	sentence
	after []sentence
}

var (
	// pleasantry may follow a promise without being its fulfilment.
	pleasantry = class(`thanks/thank/sorry/enjoy/good/sleep/stand/hang/sit/hold/bear/stay/one/no/nothing | just a | give me |
		this/it may/might/could/will/should take`)
	// fulfilled, in a later sentence, shows that the reply went on to do the thing.
	fulfilled = class(`done/fixed/sent/found/finished $ | here is/are/it/you | all done | it is done`)
	// pointsBack takes its time from what was said before.
	pointsBack = class(`then $/and/to | that/the day/morning/evening/night/afternoon | beforehand/before/ahead/afterwards |
		at that time/point`)
)

// promise returns when the sentence's promise is due, if it makes one.
func (p passage) promise() (When, bool) {
	ws, tried := p.Words, 0
	for i := 0; i < len(ws) && tried < maxFutures; i++ {
		kind, act := futureAt(ws, i)
		if kind == noForm {
			continue
		}
		tried++
		lead := withoutCourtesy(ws[:i])
		if kind != arrival && !isPromisable(act) || !p.isOwnPromise(lead, act) {
			continue
		}
		at := when.Of(slices.Concat(fronted(lead), words{"and"}, act.Until(colon)))
		at.Reminder = reminding.In(act)
		dated := p.inContext(at, lead, act)
		if dated.Stated() && kind == will && act.Word(len(act)-1) == "then" {
			at = dated
		}
		if p.isLater(kind, act, at) && !p.dependsOnAnswer(at, slices.Concat(lead, act)) {
			// Work with no time and no event to wait for, such as "I'll fix it", is due soon.
			dated.Soon = dated.Soon || !dated.Stated() && !dated.Open && work.Begins(act) && !reportBack.Begins(act) && !lasting.Begins(act) && !recurring.In(act)
			return dated, true
		}
	}
	return When{}, false
}

var lasting = class(`keep/continue/monitor/watch/track/carry/chase | check back/in/again`)

// isOwnPromise reports whether the agent itself promises act, as one piece of work and with no condition. "I'll send it if you
// like" and "I'll always send it" are not such promises.
func (p passage) isOwnPromise(lead, act words) bool {
	// A question tacked on is not part of the promise: "..., anything else?"
	asked := slices.Contains(act.Until(comma), "?") || goAhead.In(act)
	waits := conditional(lead, act) || waitsForUser(p.Words) || asksOfUser(lead) || commands(lead)
	usual := habit.In(lead) || habit.In(act.Until(and)) || recurring.In(lead) || anyTime.In(p.Words) || p.isInProcedure()
	return !asked && !waits && !usual && !isUnreal(lead) && !attributed.In(act)
}

// isInProcedure reports whether the sentence is one step of an account of how things work.
func (p passage) isInProcedure() bool {
	for _, s := range slices.Backward(p.before) {
		if procedure.In(s.Words) || habit.In(s.Words) && s.Introduces || recurring.In(s.Words) && s.Introduces {
			return true
		}
		if !p.Listed || !s.Listed {
			break
		}
	}
	return false
}

// withoutCourtesy takes "Let me know if you need more," off the front of a promise.
func withoutCourtesy(lead words) words {
	if rest := lead.Past(opener); courtesy.Begins(rest) && regardless.In(rest) || idleOffer.Begins(rest) && pause.Has(rest[len(rest)-1]) {
		return nil
	}
	return lead
}

var (
	and   = class(`and`)
	comma = class(`,`)
	colon = class(`:`)
)

// isLater reports whether act lies beyond this reply.
func (p passage) isLater(kind form, act words, at When) bool {
	timed := at.Stated() || at.Open
	switch {
	case p.isFulfilled(), furtherDown.In(act), inThisReply.In(act) && !timed:
		return false
	case manner.In(act) && !at.Stated() && (!at.Open || slices.Contains(act, "only")):
		return false
	case kind == arrival, does(act, reportBack):
		return timed || !p.Introduces && !slices.Contains(act, ":")
	case recurring.In(act) && !work.Begins(act):
		return false
	case timed && kind == will:
		return true
	case p.Introduces || slices.Contains(act, ":") || !p.isLast():
		return at.Soon && kind == will && !slices.Contains(act, "now")
	case kind == letMe:
		return timed || work.Begins(act) && len(act.Until(comma)) >= len(act)-1
	}
	return at.Soon && !slices.Contains(act, "now") || does(act, work)
}

func (p passage) isLast() bool {
	return !slices.ContainsFunc(p.after, func(s sentence) bool { return len(s.Words) > 0 && !pleasantry.Begins(s.Words) })
}

func (p passage) isFulfilled() bool {
	return len(p.after) > 0 && fulfilled.Begins(p.after[0].Words.Past(opener)) && !when.Of(p.Words).Stated() && !when.Event.In(p.Words)
}

// dependsOnAnswer reports whether the nearby sentences make the promise depend on the person's answer, as in "Send me the
// address. Then I'll book it."
func (p passage) dependsOnAnswer(at When, own words) bool {
	if slices.ContainsFunc(p.after, func(s sentence) bool { return goAhead.In(s.Words) }) {
		return true
	}
	if regardless.In(p.Words) {
		return false
	}
	// What has a time of its own, or waits for work that is under way, does not wait for the person.
	free := at.NamesDay() || at.Minute > 0 || at.Seconds > 0 || at.Open && completion.In(own) && !sequel.Begins(p.Words)
	if !free && slices.ContainsFunc(p.after[:min(len(p.after), 2)], func(s sentence) bool { return needsInput(s, !at.Open && !at.Now) }) {
		return true
	}
	// What follows an event follows the person's answer too, wherever the reply asks for one: "Once I have that, I'll sum up."
	asks := func(s sentence) bool { return needsInput(s, false) }
	if !free && at.Open && (slices.ContainsFunc(p.before, asks) || slices.ContainsFunc(p.after, asks)) {
		return true
	}
	// A list of what is needed stands between the request and the promise.
	before := p.before
	for len(before) > 1 && before[len(before)-1].Listed && !p.Listed && !before[len(before)-1].Asks() && !asksOfUser(before[len(before)-1].Words) {
		before = before[:len(before)-1]
	}
	if len(before) == 0 {
		return false
	}
	last := before[len(before)-1]
	previous := last.Words
	switch {
	case offer.In(previous) && condition.In(previous):
		return !at.Open || !courtesy.Begins(previous)
	case courtesy.In(previous) || idleOffer.In(previous):
		return false
	case last.Asks():
		return !at.Open || !free || sequel.Begins(p.Words) || offer.In(previous)
	case !asksOfUser(previous) && !waitsForUser(previous):
		return false
	case at.Now:
		return forInput.In(previous)
	}
	return sequel.Begins(p.Words) || forInput.In(previous) && !reportBack.In(own) || !free
}

// needsInput reports whether a sentence asks for something that the work before it cannot go without.
func needsInput(s sentence, questions bool) bool {
	ws := s.Words.Past(opener)
	switch {
	case courtesy.In(ws) || idleOffer.In(ws) || regardless.In(ws) || alsoAsks.In(s.Words):
		return false
	case s.Asks():
		return questions && whQuestion.Begins(ws) || asksOfUser(ws) && forInput.In(ws)
	}
	return asksOfUser(ws) && forInput.In(ws) || prerequisite.In(ws)
}

// nearby is how many sentences back a time may have been given.
const nearby = 3

// inContext dates "then", "when it opens" and a bare reminder by a time that was given earlier in the reply.
func (p passage) inContext(at When, lead, act words) When {
	refersBack := at.Open || pointsBack.In(act) || !at.Stated() && !at.Soon && (at.Reminder || reportBack.Begins(act))
	if at.NamesDay() || at.Seconds > 0 && !at.Open || at.Minute == 0 && !refersBack {
		return at
	}
	// A promise to report, with no time, takes its time only from an estimate: "It takes 10 minutes. I'll let you know."
	onlyLength := !at.Open && !at.Reminder && !pointsBack.In(act)
	context := when.Mentioned(lead)
	for _, s := range slices.Backward(p.before[max(0, len(p.before)-nearby):]) {
		if !context.Stated() && !past.In(s.Words) && !recurring.In(s.Words) && (!onlyLength || at.Minute > 0 || estimate.In(s.Words)) {
			context = when.Mentioned(s.Words)
		}
	}
	if at.Minute > 0 {
		if pointsBack.In(act) || at.Reminder && context.Period == Day {
			at.Period, at.Ahead, at.Weekday, at.Month, at.Date = context.Period, context.Ahead, context.Weekday, context.Month, context.Date
		}
		return at
	}
	if !context.Stated() {
		return at
	}
	if at.Seconds > 0 {
		context.Minute, context.EitherHalf = 0, false
	}
	context.Seconds, context.Before, context.Reminder = max(context.Seconds, at.Seconds), at.Before, at.Reminder
	context.Open, context.Soon = at.Seconds > 0, false
	if dayBefore.In(act) && context.NamesDay() {
		context.Minute, context.EitherHalf, context.DayPart, context.Before = 0, false, false, 15*3600
	}
	return context
}

var (
	past      = class(`was/were/ago/yesterday/took/since/ran/started/failed/last`)
	estimate  = class(`take/takes/eta/need/needs | should be/finish | ready/done in/by/around`)
	dayBefore = class(`the day/night/evening before`)
)

var (
	// adverbial opens a phrase that tells the time of the clause after it.
	adverbial = class(`in/at/on/by/within/around/about/after/once/when/as/before/later/tomorrow/tonight/today/this/next/first |
		overnight/come/give/shortly/the | monday/tuesday/wednesday/thursday/friday/saturday/sunday | let me give/wait | i need`)
	statement = class(`is/are/was/were/has/had/so/but`)
)

// fronted returns the end of lead if that tells when: "Tomorrow at noon, I'll ...".
func fronted(lead words) words {
	for i := range lead {
		if i > 0 && !joint.Has(lead[i-1]) || !adverbial.Begins(lead[i:]) {
			continue
		}
		if when.Event.Begins(lead[i:]) || lead[i] != "the" && !statement.In(lead[i:]) {
			return lead[i:]
		}
	}
	return nil
}
