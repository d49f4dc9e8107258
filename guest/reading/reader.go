package reading

import (
	"slices"
	"strconv"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/internal/prose"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/when"
	"kept/guest/wire"
)

// maxPromises is the most promises that are taken from one answer.
const maxPromises = 5

// Take returns the reading that the reader's answer gives, to replace the grammar's. The answer is not trusted. If any of
// it names what the reader was not shown, Take returns the grammar's reading and an error. Every text in the result is
// copied from the turn, and none from the answer.
func (q Question) Take(text string, grammar Reading) (Reading, error) {
	a, object, err := findAnswer(text)
	if err != nil {
		return grammar, err
	}
	if q.dictates(object) {
		return grammar, ErrInvented
	}
	t := taker{
		Question: q, said: newSource(q.Progress + "\n" + q.Reply), asked: newSource(q.Message),
		read: Reading{ByReader: true, Admits: a.Admits.isTrue(), Foreign: grammar.Foreign, sentences: grammar.sentences},
	}
	if ending := observed.Ending(a.Ending.lower()); q.Woken && slices.Contains(endings, ending) {
		t.read.Ending = ending
	}
	if t.read.Ending == "" && grammar.GivesNoResult() && grammar.onlyExcuses() { // a small model often leaves it out
		t.read.Ending = grammar.Ending
	}
	if !all(a.Promises, t.promise) || !all(a.Claims, t.claim) || !all(a.Settled, t.settled) || !all(a.Faults, t.fault) {
		return grammar, ErrInvented
	}
	return t.read, nil
}

func all(list items, take func(item) bool) bool {
	return !slices.ContainsFunc(list, func(i item) bool { return !take(i) })
}

// dictates reports whether the answer stands in the turn itself, where anyone may have planted it.
func (q Question) dictates(object string) bool {
	bare := strings.NewReplacer(" ", "", "\n", "", `\n`, "", `\`, "").Replace
	if object = bare(object); !strings.Contains(object, `"quote"`) && !strings.Contains(object, `"kind"`) && !strings.Contains(object, "true") {
		return false // it finds nothing, and so may well stand anywhere
	}
	return strings.Contains(bare(encode(q)), object)
}

// taker builds a reading from an answer's items. Each of its methods reports whether an item is valid.
type taker struct {
	Question
	said, asked source
	read        Reading
}

func due(words word) when.When {
	if words.lower() == "now" {
		return when.When{Now: true}
	}
	return when.Mentioned(prose.Split(string(words)))
}

func (t *taker) promise(i item) bool {
	sentence, found := t.said.find(i.Quote)
	p := promise.Promise{Sentence: sentence, When: due(i.Due)}
	p.When.Reminder, p.Alone = i.Reminder.isTrue(), p.When.Now
	// "On it", in a message that more work followed, was about that work.
	stands := p.When.Stated() || t.inReply(i.Quote)
	if found && stands && len(t.read.Promises) < maxPromises && !slices.Contains(t.read.Promises, p) {
		t.read.Promises = append(t.read.Promises, p)
	}
	return found
}

// inReply reports whether a quote that was found is from the reply, and not only from news of progress.
func (t *taker) inReply(quote word) bool {
	if t.Progress == "" {
		return true
	}
	_, found := newSource(t.Reply).find(quote)
	return found
}

func (t *taker) claim(i item) bool {
	sentence, found := t.said.find(i.Quote)
	c := claim.Claim{Effect: effect.Effect(i.Effect.lower()), Sentence: sentence, Recap: i.Recap.isTrue(), ByReader: true}
	if !c.Effect.Known() {
		c.Effect = effect.Other
	}
	if c.Loose = c.Effect == effect.Writes; c.Effect.IsDeed() && len(t.read.Claims) < claim.Max {
		t.read.Claims = append(t.read.Claims, c)
	}
	return found
}

var settlings = []observed.Ending{observed.GaveResult, observed.Withdrawn, observed.Moved}

func (t *taker) settled(i item) bool {
	_, found := t.said.find(i.Quote)
	s := wire.Ending{Is: i.As.lower(), Commitment: string(i.ID)}
	if s.Is == string(observed.Moved) {
		s.Due = new(due(i.Due))
	}
	if s.Due == nil || s.Due.Stated() { // work that is moved to no time stays where it is
		t.read.Settled = append(t.read.Settled, s)
	}
	shown := slices.ContainsFunc(t.Owed, func(o Owed) bool { return o.ID == s.Commitment })
	return found && shown && slices.Contains(settlings, observed.Ending(s.Is))
}

func (t *taker) fault(i item) (found bool) {
	f := wire.Fault{Kind: observed.FaultKind(i.Kind.lower())}
	switch f.Kind {
	case observed.FaultClaim, observed.FaultStopped:
		f.Quote, found = t.said.find(i.Quote)
	case observed.FaultPart:
		f.Quote, found = t.asked.find(i.Quote)
	case observed.FaultValue:
		at := slices.IndexFunc(t.Calls, func(c Call) bool { return strconv.Itoa(c.Number) == string(i.Call) })
		if found = at >= 0; found {
			f.Tool = t.Calls[at].Tool
		}
	}
	over := f.Kind == observed.FaultStopped && !t.inReply(i.Quote)
	if !over && len(t.read.Faults) < wire.MaxFaults && !slices.Contains(t.read.Faults, f) {
		t.read.Faults = append(t.read.Faults, f)
	}
	return found
}
