// Package promise finds the spoken promises in an agent's reply: sentences in which the agent says, for itself and with no
// condition, that it will do or send something later, or is starting to. "I'll send the report at 5" is one. It reads English
// only, and prefers a miss to a false alarm.
//
// Its functions are pure. Their work is bounded whatever the reply's size. The only text that they return is the sentences that
// make a promise.
package promise

import (
	"iter"
	"slices"
	"time"

	"kept/guest/internal/prose"
	"kept/guest/when"
)

const (
	// maxFutures is how many future forms are examined in one sentence.
	maxFutures = 4
	// maxPromises is the most promises that one reply makes.
	maxPromises = 5
)

// When is the time that a promise names.
type When = when.When

// Period is a day, a week, a month or a year.
type Period = when.Period

// The periods.
const (
	Day   = when.Day
	Week  = when.Week
	Month = when.Month
	Year  = when.Year
)

type (
	words    = prose.Words
	sentence = prose.Sentence
)

var class = prose.Class

// A Promise is what an agent said that it will do later.
type Promise struct {
	// Sentence is the sentence that makes the promise, cut to 300 characters.
	Sentence string
	When     When
	// These apply if When.Now is set, which means that the work is announced as starting. Alone says that the reply promises
	// nothing more. Narrated says that the words may also describe what the turn has just done ("Restarting it now.").
	Alone, Narrated bool
}

// In returns the different promises that sentences make, at most five. Those about one piece of work, such as its next
// step or the report on it, are one promise, which is due at the latest time that they state.
func In(sentences []prose.Sentence) []Promise {
	var all []Promise
	for p := range promisesIn(sentences) {
		i := slices.IndexFunc(all, p.continues)
		if i < 0 && len(all) > 0 && (p.followsOn() || len(all) == maxPromises) {
			i = len(all) - 1
		}
		switch {
		case i < 0:
			all = append(all, p)
		case outranks(p.When, all[i].When) && (HasSubject(p.Sentence) || !HasSubject(all[i].Sentence)):
			all[i] = p
		case outranks(p.When, all[i].When):
			all[i].When = p.When
		}
	}
	return withStart(all, sentences)
}

// promisesIn yields a promise for each sentence that makes one.
func promisesIn(all []sentence) iter.Seq[Promise] {
	return func(yield func(Promise) bool) {
		for i, s := range all {
			due, ok := passage{before: all[:i], sentence: s, after: all[i+1:]}.promise()
			if ok && !yield(Promise{Sentence: prose.Quote(s.Text), When: due}) {
				return
			}
		}
	}
}

// outranks reports whether w is preferred to other. A stated time wins over none, and otherwise the later one wins. The guest
// does not know the local time, so it compares them as if both were said at noon on a Wednesday.
func outranks(w, other When) bool {
	if w.Stated() != other.Stated() {
		return w.Stated()
	}
	said := time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)
	return w.Due(said).After(other.Due(said))
}
