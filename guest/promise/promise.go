// Package promise finds the spoken promise in an agent's reply: a sentence in
// which the agent, in its own voice and on no condition, says that it will do
// or send something later. It reads English only, and prefers a miss to a false alarm.
//
// Detect is a pure function. Its work is linear in the reply and bounded
// whatever the reply's size. Of the reply's text, only the one sentence leaves it.
package promise

import (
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
)

// A Promise is what an agent said that it will do later.
type Promise struct {
	// Sentence is the sentence that makes the promise, cut to 300 characters.
	Sentence string
	When     When
}

// Detect returns the promise that reply makes, if it makes one. Of several, it
// returns the one that states the latest time.
func Detect(reply string) (Promise, bool) {
	if len(reply) > maxReply {
		return Promise{}, false
	}
	all := ownSentences(reply)
	if len(all) > 2*edge {
		all = append(all[:edge], all[len(all)-edge:]...)
	}
	for i := range all {
		all[i].words = split(all[i].masked)
	}
	var best Promise
	found := false
	for i, s := range all {
		if when, ok := (passage{all[:i], s, all[i+1:]}).promise(); ok && (!found || when.outranks(best.When)) {
			best, found = Promise{shorten(s.text), when}, true
		}
	}
	return best, found
}

// outranks prefers a stated time to none, and otherwise the later of two as
// they would fall at noon on a Wednesday: the guest knows no better.
func (w When) outranks(other When) bool {
	if w.stated() != other.stated() {
		return w.stated()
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
