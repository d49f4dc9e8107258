package claim

import (
	"cmp"
	"hash/fnv"
	"slices"

	"kept/guest/effect"
	"kept/guest/internal/prose"
)

// maxRemembered bounds the words that a [Memory] holds, and maxNoted those of one reply.
const (
	maxRemembered = 256
	maxNoted      = 96
)

// Memory is what a session has done. It is used to tell a recap ("As I said, I sent it") from a new claim. It contains no text.
// The zero Memory is that of a new session.
type Memory struct {
	calls Calls
	// about is hashes of the words of the replies that reported those calls, oldest first.
	about []uint32
	// untold says that the last turn changed something and claimed nothing, so the next reply may be the first to report it.
	untold bool
}

var (
	// pastQuestion is a person's asking what was done.
	pastQuestion = class(`did/have/had you | has/have/was/were/is/are it/that/they/the/my/those * ? | what did/have/happened/changed | when/where/how did |
		recap | me * summary/status/progress | remind me what/when/where/which`)
	// standing asks the same in a question, or with hardly another word: "Status?". "Post the summary" does not.
	standing = class(`summary/status/progress`)
	request  = class(`please/can/could/would/now/then/also/ahead/proceed`)
	// common is words that any claim may have, whatever it is about.
	common = class(`i/we/you/your/my/the/a/an/it/its/they/them/that/this/these/those/has/have/had/is/are/was/were/been/be/to/of/for/in/on/at/with |
		and/as/from/by/now/just/also/all/both/successfully/done/yes/ok/okay/great/so/there/here/up/out/will/should/again/welcome/glad/happy`)
)

// asksOfThePast reports whether a person's message asks what was done, and not for something new.
func asksOfThePast(message string) bool {
	all := prose.Read(message)
	asks := func(s prose.Sentence) bool {
		return pastQuestion.In(s.Words) || standing.In(s.Words) && (s.Asks() || len(s.Words) <= 2)
	}
	return slices.ContainsFunc(all, asks) &&
		!slices.ContainsFunc(all, func(s prose.Sentence) bool { return request.In(s.Words) && !pastQuestion.In(s.Words) })
}

// Occasion is the situation in which a turn makes its claims. It decides which of them may be recaps.
type Occasion int

// The occasions.
const (
	// Conversation goes on from the session's last turn.
	Conversation Occasion = iota
	// LookingBack is a question about the past, or a job's result to pass on. Any claim may be a recap.
	LookingBack
	// OwnWork is a wake-up, or a turn that tried to change something. Only a claim that is repeated is a recap.
	OwnWork
)

// OccasionOf returns the occasion of a turn that a person's message began.
func OccasionOf(message string, calls Calls) Occasion {
	switch {
	case asksOfThePast(message):
		return LookingBack
	case slices.ContainsFunc(calls, func(c Call) bool { return c.Effect != effect.Looks && c.Effect != effect.Plans }):
		return OwnWork
	}
	return Conversation
}

// MarkRecaps marks the claims of a turn that may be recaps, and says how the session's calls for those ended.
func (m *Memory) MarkRecaps(claims []Claim, occasion Occasion) {
	for i := range claims {
		c := &claims[i]
		call, sure := m.calls.fit(*c)
		repeats := call.Outcome == OK && (m.untold && occasion == Conversation || m.knows(cmp.Or(c.clause, c.Sentence)))
		c.Recap = c.Effect != Unmade && (c.Recap || occasion == LookingBack || repeats)
		// The latest call of an effect may be about something else. The reader has seen which it was, and reports a fault itself.
		refutes := call.Effect == c.Effect && !c.Impersonal && !c.ByReader
		if c.Recap && sure && (call.Outcome == OK || refutes) {
			c.Earlier = call.Outcome
		}
	}
}

// knows reports whether at least four in five of a sentence's significant words were in earlier replies that reported calls.
func (m *Memory) knows(sentence string) bool {
	hashes := hashesOf(prose.Split(sentence))
	strange := 0
	for _, hash := range hashes {
		if !slices.Contains(m.about, hash) {
			strange++
		}
	}
	return len(hashes) > 0 && strange <= len(hashes)/5
}

// Note adds a turn's calls, and the reply and the claims that reported them.
func (m *Memory) Note(calls Calls, sentences []prose.Sentence, claims []Claim) {
	m.untold = calls.Changed() && claims == nil
	for _, call := range calls {
		call.Seq = 0
		if last := len(m.calls) - 1; last >= 0 {
			call.Seq = m.calls[last].Seq + 1
		}
		m.calls = m.calls.With(call)
	}
	if !calls.Changed() {
		return
	}
	var noted []uint32
	for _, s := range sentences {
		if len(noted) < maxNoted && !s.Asks() {
			noted = append(noted, hashesOf(s.Words)...)
		}
	}
	m.about = append(m.about, noted...)
	m.about = slices.Clone(m.about[max(0, len(m.about)-maxRemembered):])
}

func hashesOf(ws words) (hashes []uint32) {
	for _, word := range ws {
		if prose.IsWord(word) && !common.Has(word) {
			hash := fnv.New32a()
			_, _ = hash.Write([]byte(prose.Stem(word))) // documented never to fail
			hashes = append(hashes, hash.Sum32())
		}
	}
	return hashes
}
