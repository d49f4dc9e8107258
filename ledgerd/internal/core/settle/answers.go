package settle

import (
	"slices"
	"strings"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/reading"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
)

// subjectOf is all the words by which an answer may name a commitment: its task, its jobs' names, and the request.
func (end ended) subjectOf(c *commitment.Commitment) string {
	words := []string{end.Words(c.Terms.Task), end.Words(c.Notes.Request)}
	for _, link := range c.Jobs {
		words = append(words, end.Words(link.Name))
	}
	return strings.Join(words, ". ")
}

// namesSubject reports whether the answer speaks of c's subject, other than to promise it again.
func (end ended) namesSubject(c *commitment.Commitment) bool {
	answer := end.event.Answer
	for _, p := range end.promises() {
		answer = strings.Replace(answer, p.Sentence, "", 1)
	}
	return promise.SentencesAbout(answer, end.subjectOf(c)) != nil
}

// partsOf returns, for each commitment that the turn was woken for, the sentences of a text that name it. One that is not
// named has no part.
func (end ended) partsOf(text string) map[string]string {
	var subjects []string
	for _, id := range end.woken {
		subjects = append(subjects, end.subjectOf(end.Commitment(id)))
	}
	parts := map[string]string{}
	for i, id := range end.woken {
		if about := promise.SentencesAbout(text, subjects[i], slices.Concat(subjects[:i], subjects[i+1:])...); about != nil {
			parts[id] = strings.Join(about, "\n")
		}
	}
	return parts
}

// takeOwnPart narrows an answer about several commitments to what it says of one. If the answer names others and not this
// one, it has passed this one over. If it names none, it is about them all.
func (end ended) takeOwnPart(w *commitment.WakeEnded, id string, parts map[string]string) {
	w.Promises = slices.DeleteFunc(w.Promises, func(p commitment.Promise) bool {
		about := end.partsOf(p.Sentence)
		return len(about) > 0 && about[id] == ""
	})
	settled := slices.DeleteFunc(slices.Clone(end.event.Settled), func(e wire.Ending) bool { return !slices.Contains(end.woken, e.Commitment) })
	at := slices.IndexFunc(settled, func(e wire.Ending) bool { return e.Commitment == id })
	own := reading.ByGrammar(parts[id])
	take := func(ending observed.Ending) { w.Ending, w.Says, w.Tagged, w.Skipped = ending, ending, false, false }
	switch {
	case at >= 0 && settled[at].Due != nil:
		take(observed.NeedsLonger)
		w.TaggedUntil = settled[at].Due.Due(end.at)
	case at >= 0:
		take(observed.Ending(settled[at].Is))
	case own.GivesNoResult() || own.Ending == observed.AsksPerson:
		take(own.Ending)
	case len(settled) > 0 || len(parts) > 0 && parts[id] == "":
		w.Skipped = true
	case own.Ending == observed.GaveResult:
		take(own.Ending)
	case len(parts) < 2 || end.event.ByReader || w.Skipped:
	case w.Tagged: // what grammar found in the whole reply was about the other work
		w.Says = ""
	default:
		take("")
	}
}
