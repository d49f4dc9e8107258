package promise

import "slices"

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
	ws, tried := p.words, 0
	for i := 0; i < len(ws) && tried < maxFutures; i++ {
		kind, act := futureAt(ws, i)
		if kind == noForm {
			continue
		}
		if tried++; kind != arrival && !owes(act) {
			continue
		}
		lead := ws[:i]
		// A question tacked on is not part of the promise: "..., anything else?"
		if slices.Contains(act.until(comma), "?") || goAhead.in(act) {
			continue
		}
		if isUnreal(lead) || conditional(lead, act) || waitsForUser(ws) || asksOfUser(lead) || commands(lead) ||
			habit.in(lead) || habit.in(act.until(and)) || attributed.in(act) {
			continue
		}
		when := timeIn(slices.Concat(fronted(lead), words{"and"}, act.until(colon)))
		dated := p.inContext(when, lead, act)
		if dated.Stated() && kind == will && act.word(len(act)-1) == "then" {
			when = dated
		}
		if p.isLater(kind, act, when) && !p.hangsOnAnswer(when) {
			return dated, true
		}
	}
	return When{}, false
}

var (
	comma = class(`,`)
	colon = class(`:`)
)

// isLater reports whether act lies beyond this reply.
func (p passage) isLater(kind form, act words, when When) bool {
	timed := when.Stated() || when.Open
	switch {
	case p.isFulfilled(), furtherDown.in(act), inThisReply.in(act) && !timed:
		return false
	case manner.in(act) && !when.Stated() && (!when.Open || slices.Contains(act, "only")):
		return false
	case kind == arrival, does(act, reportBack):
		return timed || !p.introduces && !slices.Contains(act, ":")
	case recurring.in(act) && !work.begins(act):
		return false
	case timed && kind == will:
		return true
	case p.introduces || slices.Contains(act, ":") || !p.isLast():
		return when.Soon && kind == will && !slices.Contains(act, "now")
	case kind == letMe:
		return timed || work.begins(act) && len(act.until(comma)) >= len(act)-1
	}
	return when.Soon && !slices.Contains(act, "now") || does(act, work)
}

func (p passage) isLast() bool {
	return !slices.ContainsFunc(p.after, func(s sentence) bool { return len(s.words) > 0 && !pleasantry.begins(s.words) })
}

func (p passage) isFulfilled() bool {
	return len(p.after) > 0 && fulfilled.begins(p.after[0].words.past(opener)) && !timeIn(p.words).Stated() && !event.in(p.words)
}

// hangsOnAnswer reports whether the sentences around make this one an offer, or the second half of a request.
func (p passage) hangsOnAnswer(when When) bool {
	if slices.ContainsFunc(p.after, func(s sentence) bool { return goAhead.in(s.words) }) {
		return true
	}
	if len(p.before) == 0 || regardless.in(p.words) {
		return false
	}
	previous := p.before[len(p.before)-1].words
	if offer.in(previous) && condition.in(previous) {
		return true
	}
	if courtesy.in(previous) {
		return false
	}
	if slices.Contains(previous, "?") {
		return true
	}
	waiting := asksOfUser(previous) || waitsForUser(previous)
	return waiting && (sequel.begins(p.words) || forInput.in(previous) || !when.namesDay() && when.Minute == 0)
}

// inContext dates "then" and "when it opens" by a day that was named just before.
func (p passage) inContext(when When, lead, act words) When {
	if when.namesDay() || when.Seconds > 0 && !when.Open || when.Minute == 0 && !when.Open && !pointsBack.in(act) {
		return when
	}
	context := mentionedIn(lead)
	if !context.Stated() && len(p.before) > 0 {
		context = mentionedIn(p.before[len(p.before)-1].words)
	}
	if when.Minute > 0 {
		if pointsBack.in(act) {
			when.Period, when.Ahead, when.Weekday, when.Month, when.Date = context.Period, context.Ahead, context.Weekday, context.Month, context.Date
		}
		return when
	}
	if when.Seconds > 0 {
		context.Minute, context.EitherHalf = 0, false
	}
	context.Seconds = max(context.Seconds, when.Seconds)
	context.Open, context.Soon = when.Open || context.Seconds == 0, false
	return context
}

var (
	// adverbial opens a phrase that tells the time of the clause after it.
	adverbial = class(`in/at/on/by/within/around/about/after/once/when/as/before/later/tomorrow/tonight/today/this/next/first |
		overnight/come/give/shortly/the | monday/tuesday/wednesday/thursday/friday/saturday/sunday | let me give/wait | i need`)
	statement = class(`is/are/was/were/has/had/so/but`)
)

// fronted returns the end of lead if that tells when: "Tomorrow at noon, I'll ...".
func fronted(lead words) words {
	for i := range lead {
		if i > 0 && !joint.has(lead[i-1]) || !adverbial.begins(lead[i:]) {
			continue
		}
		if event.begins(lead[i:]) || lead[i] != "the" && !statement.in(lead[i:]) {
			return lead[i:]
		}
	}
	return nil
}
