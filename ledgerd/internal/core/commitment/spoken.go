package commitment

import (
	"slices"
	"time"

	"kept/guest/promise"
	"kept/ledgerd/internal/ledger/entry"
)

// sameTime is how far apart two reminders may be and still be one.
const sameTime = 2 * time.Minute

// Promise is one that a reply made.
type Promise struct {
	Sentence string
	When     promise.When
	Due      time.Time
	Vague    bool // it names no time
	Reminder bool
	// Span is the length of a range such as "tomorrow morning", which ends at Due. EitherHalf says that the hour has no am or
	// pm, as in "at 5".
	Span       time.Duration
	EitherHalf bool
	Exact      bool
	// Starting says that it only announces work as starting.
	Starting bool
	// WithJob says that its turn leaves a job running. A promise with no subject, such as "I'll let you know", is then about
	// that job.
	WithJob bool
	// OfPlan says that it names a step which is left of its turn's plan.
	OfPlan bool
	// Distant says that it names a time at least half a day away.
	Distant bool
}

// IsThePlan reports whether a promise, in a turn that leaves steps of its plan, only says that the plan goes on: "Next I'll
// sort them" does, and "I'll tell you when the parcel ships" does not.
func (p Promise) IsThePlan() bool {
	return !p.Reminder && (p.Starting || p.OfPlan || !promise.HasSubject(p.Sentence))
}

// Task is a live commitment of the same agent to the same audience, with its words.
type Task struct {
	*Commitment
	Words string
	// Fresh says that the turn which made the promises opened it, continued it or was woken for it.
	Fresh bool
}

// Join returns, for each promise of one reply, the open commitment that it repeats, or nil if it is new.
//
// Each Fresh task matches one promise, even if their words differ. An agent that commits to "send the invoice" by a tool call
// and then replies "I'll do it by 5" means one piece of work. For older work, [Promise.repeats] decides.
func Join(promises []Promise, open []Task) []*Commitment {
	joined := make([]*Commitment, len(promises))
	spoken := 0
	for _, task := range open {
		if task.Kind().ReadFromWords && !task.Terms.Reminder {
			spoken++
		}
	}
	for _, fits := range []func(Promise, Task) bool{
		func(p Promise, t Task) bool { return t.Fresh && promise.SameSubject(p.Sentence, t.Words) },
		func(_ Promise, t Task) bool { return t.Fresh },
		func(p Promise, t Task) bool { return p.repeats(t, spoken == 1) },
	} {
		for i, p := range promises {
			for _, task := range open {
				if joined[i] == nil && !slices.Contains(joined, task.Commitment) && fits(p, task) {
					joined[i] = task.Commitment
				}
			}
		}
	}
	return joined
}

// repeats reports whether p promises t again. A promise with a subject must have t's subject. One with none ("I'll get back to
// you") repeats t if it names no time, if t is a spoken promise with no subject either, or if it delays the only open spoken
// promise.
func (p Promise) repeats(t Task, only bool) bool {
	switch {
	case p.Reminder != t.Terms.Reminder && t.Kind().ReadFromWords:
		return false
	case p.Reminder && !p.Vague && !IsSameTime(p.Due, t.Due.At):
		return false
	case promise.HasSubject(p.Sentence):
		return promise.SameSubject(p.Sentence, t.Words)
	case p.WithJob || p.Starting:
		return false
	case p.Vague || p.Reminder:
		return true
	}
	return t.Kind().ReadFromWords && (!promise.HasSubject(t.Words) || only && p.Due.After(t.Due.At))
}

// Repeat is a promise that repeats this commitment. If it names a time, it moves the deadline of a spoken promise.
type Repeat struct{ Promise }

func (r Repeat) decide(s *step) error {
	e := s.entry(entry.Repeated, "")
	if !r.Vague && s.c.Kind().ReadFromWords && (s.c.Ticking() || s.c.Wait.On == OnJob) && !s.c.ForAnAgent() {
		e.Deadline = r.Due
	}
	s.record(e, r.Sentence)
	return nil
}
