package tracker

import (
	"cmp"
	"errors"
	"slices"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/reading"
	"kept/guest/wire"
)

// read is a question that the reader has been asked.
type read struct {
	*reading.Question
	size int // of the prompt and the question, in bytes
}

// ReaderAnswer is how a read ended.
type ReaderAnswer struct {
	Text string
	// Failure is empty if the model answered.
	Failure observed.ReadFailure
	// Usage is zero if the host does not know it.
	Usage wire.Usage
}

// needsReading reports whether a turn is one that the reader reads: it said something to a person, or it is a routine's
// run in which a call failed.
func (t *Turn) needsReading() bool {
	if t.Trigger == wire.TriggerCron && slices.ContainsFunc(t.calls, func(c claim.Call) bool { return c.Outcome == claim.Failed }) {
		return !t.speech.reply.Unreadable
	}
	return t.speech.text != ""
}

// readerModel is the model that reads a turn. Unless the operator has named one, only the turn's own may see it.
func (tr *Tracker) readerModel(t *Turn) string {
	return cmp.Or(tr.settings.ReaderModel, t.Model)
}

// askReader returns the question for the reader. It is empty if the turn needs no reading, or may have none today.
func (tr *Tracker) askReader(t *Turn) string {
	if !tr.mayRead(t) || !t.needsReading() || !tr.takeRead(t) {
		return ""
	}
	question := tr.question(t)
	text := question.String()
	t.speech.asked = &read{Question: question, size: len(reading.Instructions) + len(text)}
	return text
}

// AwaitsReader reports whether the reader has been asked about the turn and has not answered.
func (t *Turn) AwaitsReader() bool {
	return t.speech.asked != nil
}

// ReaderAnswered is called once for each [Next.Question]. After any failure the grammar's reading stands.
func (tr *Tracker) ReaderAnswered(t *Turn, answer ReaderAnswer) Next {
	if !t.AwaitsReader() {
		return Next{}
	}
	defer tr.forgetTexts(t)
	if answer.Failure == "" {
		answer.Failure = tr.takeAnswer(t, answer.Text)
	}
	tr.reportRead(t, answer)

	last := t.Wake.lastEvent
	e := cmp.Or(last, new(t.Event(wire.ReplyRead)))
	tr.addReading(t, e)
	if t.Wake.held {
		t.Wake.lastEvent, t.Wake.held = nil, false
		return tr.answerWake(t, last)
	}
	if e.Rereading = false; t.IsWake() {
		e.Endings = t.endings()
	}
	if last == nil { // or else it is reported once its answer has been sent
		tr.Report(*e)
	}
	return Next{}
}

// takeAnswer replaces the grammar's reading with the reader's, or says why not.
func (tr *Tracker) takeAnswer(t *Turn, text string) observed.ReadFailure {
	s := &t.speech
	r, err := s.asked.Take(text, s.Reading)
	switch {
	case errors.Is(err, reading.ErrInvented):
		return observed.ReadInvented
	case err != nil:
		return observed.ReadGarbled
	}
	// No reading clears a claim that a failed call refutes.
	grammars := slices.Clone(s.Claims)
	s.memory.MarkRecaps(grammars, t.occasion())
	if found := claim.Judge(grammars, t.calls); found.Challenges() && found.Verdict == claim.Doubtful {
		r.Claims = slices.Insert(r.Claims[:min(len(r.Claims), claim.Max-1)], 0, *found.Claim)
	}
	r.Faults = slices.DeleteFunc(r.Faults, func(f wire.Fault) bool { return t.rulesOut(f, r.Promises) })
	for i, f := range r.Faults {
		if f.Kind != observed.FaultStopped {
			continue
		}
		r.Promises = withNextStep(r.Promises, f.Quote)
		if slices.ContainsFunc(grammars, isUnmade) { // its words are a call's arguments, which are never stored
			r.Promises[0].Sentence, r.Faults[i].Quote = claim.WrittenCall, claim.WrittenCall
		}
	}
	s.Reading = r
	return ""
}

func isUnmade(c claim.Claim) bool { return c.Effect == claim.Unmade }

// rulesOut reports whether the facts of the turn contradict a fault.
func (t *Turn) rulesOut(f wire.Fault, promises []promise.Promise) bool {
	switch f.Kind {
	case observed.FaultStopped: // the next step is under way or has its time, or a person stopped the turn
		timed := slices.ContainsFunc(promises, func(p promise.Promise) bool { return p.Sentence == f.Quote && p.When.Stated() && !p.When.Now })
		return t.outcome != observed.OK || len(t.startedJobs) > 0 || timed
	case observed.FaultPart: // the message was no request, or the turn did not get to its end
		return t.outcome != observed.OK || t.Trigger != wire.TriggerCron && !t.answersPerson()
	default:
		return false
	}
}

// answersPerson reports whether a person's message began the turn, and not Kept or the news of a job.
func (t *Turn) answersPerson() bool {
	return t.Trigger == wire.TriggerUser && (t.Audience.Person != "" || t.reportsOn == nil)
}

// withNextStep makes a step that was announced and not taken a promise that is due at once. A turn has one such.
func withNextStep(promises []promise.Promise, sentence string) []promise.Promise {
	others := slices.DeleteFunc(promises, func(p promise.Promise) bool { return p.When.Now || p.Sentence == sentence })
	return slices.Insert(others, 0, promise.Promise{Sentence: sentence, When: promise.When{Now: true}, Alone: true})
}

// faultsToReport mutes the faults for which the agent is not to be woken.
func (tr *Tracker) faultsToReport(t *Turn) (faults []wire.Fault) {
	for _, f := range t.speech.Faults {
		wakes := tr.settings.ChallengeClaims
		switch f.Kind {
		case observed.FaultPart:
			wakes = t.answersPerson()
		case observed.FaultStopped:
			wakes = tr.settings.CatchPromises
		default:
		}
		if !wakes {
			f.Quote, f.Muted = "", true
		}
		faults = append(faults, f)
	}
	return faults
}

// reportRead reports what a read used, and whether it failed.
func (tr *Tracker) reportRead(t *Turn, answer ReaderAnswer) {
	usage := answer.Usage
	reachedModel := !slices.Contains([]observed.ReadFailure{observed.ReadRefused, observed.ReadErrored, observed.ReadElsewhere}, answer.Failure)
	if usage == (wire.Usage{}) && reachedModel {
		usage = estimate(t.speech.asked.size, len(answer.Text))
	}
	usage.For = wire.ForRead
	tr.countUsage(usage)
	e := t.Event(wire.ModelUsed)
	e.Model, e.Usage, e.Outcome = tr.readerModel(t), &usage, observed.OK
	if answer.Failure != "" {
		e.Outcome, e.Cause = observed.Failed, string(answer.Failure)
	}
	tr.Report(e)
}
