// Package promise finds the spoken promise in an agent's reply.
package promise

import "strings"

// A Promise is a sentence in which the agent says that it will do something later.
type Promise struct {
	Sentence string
	When     When
}

// Detect returns the reply's promise, if it makes one.
func Detect(reply string) (Promise, bool) {
	for s := range strings.SplitSeq(reply, ". ") {
		if len(s) <= 300 && strings.Contains(s, "I'll get back to you") {
			return Promise{Sentence: s}, true
		}
	}
	return Promise{}, false
}
