// Package promise finds the spoken promise in an agent's reply: a sentence in
// which the agent, in its own voice and on no condition, says that it will do
// or send something later. It reads English only, and prefers a miss to a false alarm.
//
// Detect is a pure function. Its work is linear in the reply and bounded
// whatever the reply's size. Of the reply's text, only the sentences that promise leave it.
package promise

import (
	"iter"
	"slices"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	// maxReply is the size in bytes past which a reply is a document, and is not read.
	maxReply = 128 << 10
	// edge is how many sentences are examined at each end of a long reply.
	edge = 30
	// maxWords is the length past which a run of words is data, not a sentence.
	maxWords = 100
	// maxFutures is how many future forms are examined in one sentence.
	maxFutures = 4
	// maxSentence is the most characters in Promise.Sentence.
	maxSentence = 300
	// maxPromises is the most promises that one reply makes.
	maxPromises = 5
)

// A Promise is what an agent said that it will do later.
type Promise struct {
	// Sentence is the sentence that makes the promise, cut to 300 characters.
	Sentence string
	When     When
}

// Detect returns the promise that reply makes, if it makes one. Of several, it
// returns the one that states the latest time.
func Detect(reply string) (best Promise, found bool) {
	for p := range promisesIn(reply) {
		if !found || p.When.outranks(best.When) {
			best, found = p, true
		}
	}
	return best, found
}

// DetectAll returns the different promises that reply makes, at most five. Sentences about one piece of work,
// such as its next step or the report on it, are one promise, which is due at the latest time that they state.
func DetectAll(reply string) []Promise {
	var all []Promise
	for p := range promisesIn(reply) {
		i := slices.IndexFunc(all, p.continues)
		if i < 0 && len(all) > 0 && (p.followsOn() || len(all) == maxPromises) {
			i = len(all) - 1
		}
		switch {
		case i < 0:
			all = append(all, p)
		case p.When.outranks(all[i].When) && (HasSubject(p.Sentence) || !HasSubject(all[i].Sentence)):
			all[i] = p
		case p.When.outranks(all[i].When):
			all[i].When = p.When
		}
	}
	return all
}

// promisesIn yields a promise for each sentence that makes one.
func promisesIn(reply string) iter.Seq[Promise] {
	return func(yield func(Promise) bool) {
		all := readSentences(reply)
		for i, s := range all {
			when, ok := passage{before: all[:i], sentence: s, after: all[i+1:]}.promise()
			if ok && !yield(Promise{Sentence: shorten(s.text), When: when}) {
				return
			}
		}
	}
}

// readSentences returns the agent's own sentences, or of a long reply those at its ends.
func readSentences(reply string) []sentence {
	if len(reply) > maxReply {
		return nil
	}
	all := ownSentences(reply)
	if len(all) > 2*edge {
		all = append(all[:edge], all[len(all)-edge:]...)
	}
	for i := range all {
		all[i].words = split(all[i].masked)
	}
	return all
}

// outranks prefers a stated time to none, and otherwise the later of two as
// they would fall at noon on a Wednesday: the guest knows no better.
func (w When) outranks(other When) bool {
	if w.Stated() != other.Stated() {
		return w.Stated()
	}
	said := time.Date(2025, time.January, 1, 12, 0, 0, 0, time.UTC)
	return w.Due(said).After(other.Due(said))
}

func shorten(text string) string {
	text = strings.Join(strings.Fields(strings.ToValidUTF8(text, "\uFFFD")), " ")
	if utf8.RuneCountInString(text) <= maxSentence {
		return text
	}
	return string([]rune(text)[:maxSentence-1]) + "…"
}
