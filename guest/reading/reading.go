// Package reading finds what a reply says: its promises, its claims, and the state of the work. There are two ways to read. The
// grammar is fixed rules for English. The reader is the agent's own model, and reads any language; see reader.md.
package reading

import (
	"slices"
	"unicode"

	"kept/guest/claim"
	"kept/guest/internal/prose"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
)

// Reading is what one reply says.
type Reading struct {
	Promises []promise.Promise
	Claims   []claim.Claim
	// Admits says that the work was not done.
	Admits bool
	// Ending is what the reply says about work that was due, or empty if that is unclear.
	Ending observed.Ending
	// ByReader says that this is the reader's reading. Only that has Settled, the owed work that the reply fulfils, withdraws
	// or moves, and Faults.
	ByReader bool
	Settled  []wire.Ending
	Faults   []wire.Fault
	// Foreign says that it is not in English.
	Foreign bool

	sentences []prose.Sentence
}

// ByGrammar reads a reply.
func ByGrammar(reply string) Reading {
	sentences := slices.DeleteFunc(prose.Read(reply), func(s prose.Sentence) bool { return len(s.Words) == 0 && !s.Shows })
	r := Reading{Promises: promise.In(sentences), Claims: claim.In(reply, sentences), sentences: sentences}
	r.Admits, r.Foreign = admits(sentences), isForeign(sentences)
	r.Ending = r.ending()
	return r
}

// After adds what stands of something that was said earlier in the turn, before its work was over: its claims, and its
// promises for a stated time. The rest of what it promised is taken to be that work.
func (r Reading) After(progress Reading) Reading {
	timed := slices.DeleteFunc(progress.Promises, func(p promise.Promise) bool { return !p.When.Stated() })
	r.Promises = append(timed, r.Promises...)
	r.Claims = append(r.Claims, progress.Claims...)
	r.Claims = r.Claims[:min(len(r.Claims), claim.Max)]
	return r
}

// Remember adds the turn that gave the reply to its session's memory.
func (r Reading) Remember(m *claim.Memory, calls claim.Calls) {
	m.Note(calls, r.sentences, r.Claims)
}

var english = prose.Class(`the/and/is/are/to/of/you/your/it/that/for/with/have/has/not/this/i/be/on/at/my/can/there/what/now`)

// isForeign goes by the script, and for the Latin one by the lack of the commonest English words.
func isForeign(sentences []prose.Sentence) bool {
	const enough = 8
	var words, common, latin, other int
	for _, s := range sentences[:min(len(sentences), enough)] {
		for _, word := range s.Words {
			words++
			if english.Has(word) {
				common++
			}
			for _, r := range word {
				if r <= unicode.MaxLatin1 {
					latin++
				} else {
					other++
				}
			}
		}
	}
	return other > latin || words >= enough && common*16 < words
}
