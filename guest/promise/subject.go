package promise

import (
	"slices"

	"kept/guest/internal/prose"
)

var (
	// reminding is a promise to remind, which is useful only at the right time.
	reminding = class(`remind/nudge/wake you | a/the/your reminder/nudge | ping/message/text/poke/buzz you * to`)
	// nextStep opens a sentence that goes on with the work of the one before.
	nextStep = class(`then/afterwards/next $/i | after that/this | and then | once/when that/this/it/done/i | as soon as`)

	// filler is the words of a promise that do not say what it is about: grammar, times, and verbs of any errand.
	filler = class(`i/me/my/we/us/our/you/your/it/its/that/this/these/those/them/they/their/there/here/a/an/the/some/any |
		will/shall/am/is/are/be/been/was/have/has/had/do/does/going/can/would/should/not |
		to/of/on/in/into/at/by/for/with/about/around/from/over/up/out/off/back/within/until/as/and/or/but/so/if/of |
		when/once/after/before/then/while/what/how/whether/still/again/also/just/right/away/more/yet/asap/all/instead |
		ok/okay/sure/yes/sorry/thanks/alright/got/promise/definitely/no/problem/worries/thing/first/bit/few/couple |
		let/know/get/come/circle/tell/send/give/share/post/ping/message/text/notify/update/updates/report/follow/keep |
		posted/updated/informed/touch/remind/reminder/nudge/check/look/see/take/work/working/try/find/hear/run |
		done/ready/finished/finishes/finish/complete/completes/result/results/answer/news/something/anything/word |
		now/soon/shortly/later/today/tonight/tomorrow/morning/afternoon/evening/night/noon/midnight/next/end/pm/o/clock |
		second/seconds/minute/minutes/min/mins/hour/hours/h/day/days/week/weeks/month/moment/half/quarter/time |
		monday/tuesday/wednesday/thursday/friday/saturday/sunday/weekend |
		one/two/three/four/five/six/seven/eight/nine/ten/fifteen/twenty/thirty`)
	// timeBefore and timeAfter show that a number between them tells a time, and is not part of the subject.
	timeBefore = class(`at/by/in/around/within/about/until/before/after/to/not/of`)
	timeAfter  = class(`am/pm/second/seconds/minute/minutes/min/mins/hour/hours/h/day/days/week/weeks`)
)

// IsReminder reports whether p is a promise to remind.
func (p Promise) IsReminder() bool {
	return p.When.Reminder
}

// HasSubject reports whether a sentence says what it is about. "I'll send the invoice" does, and "I'll get back to you" does
// not.
func HasSubject(sentence string) bool {
	return len(subjectOf(sentence)) > 0
}

// SameSubject reports whether two sentences are about one thing: both have a subject, and all the subject words of one are in
// the other. "I'll send the invoice" matches "I'll send the March invoice", but not "I'll send the contract".
func SameSubject(a, b string) bool {
	few, many := subjectOf(a), subjectOf(b)
	if len(few) > len(many) {
		few, many = many, few
	}
	return len(few) > 0 && !slices.ContainsFunc(few, func(word string) bool { return !slices.Contains(many, word) })
}

// subjectOf returns the stems of the words that say what a sentence is about.
func subjectOf(sentence string) []string {
	var stems []string
	ws := prose.Split(sentence)
	for i, word := range ws {
		tellsTime := prose.IsDigit(word) && (timeBefore.Has(ws.Word(i-1)) || timeAfter.Has(ws.Word(i+1)))
		if !prose.IsWord(word) || tellsTime || filler.Has(word) {
			continue
		}
		if stem := prose.Stem(word); !slices.Contains(stems, stem) {
			stems = append(stems, stem)
		}
	}
	return stems
}

// continues reports whether p, later in a reply, is the same promise as earlier.
func (p Promise) continues(earlier Promise) bool {
	if p.IsReminder() != earlier.IsReminder() || p.IsReminder() && p.When.Stated() && p.When != earlier.When {
		return false
	}
	return SameSubject(p.Sentence, earlier.Sentence) || !HasSubject(earlier.Sentence)
}

// followsOn reports whether p is only the next step of the promise before it, or the report on that.
func (p Promise) followsOn() bool {
	ws := prose.Split(p.Sentence)
	if p.IsReminder() && p.When.Stated() {
		return false
	}
	return !HasSubject(p.Sentence) || nextStep.Begins(ws) || reportBack.In(ws) && !p.When.Stated()
}
