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
	Due      time.Time
	Vague    bool // it names no time
	Reminder bool
	// Span is how long before Due the time that it names begins. EitherHalf says that it names a bare hour.
	Span       time.Duration
	EitherHalf bool
	Exact      bool
	// Starting says that it only announces work as starting.
	Starting bool
	// WithJob says that its turn leaves a job, which is what a promise with no subject is then about.
	WithJob bool
}

// Task is a live commitment of the same agent to the same audience, with its words.
type Task struct {
	*Commitment
	Words string
	// Fresh says that the turn which made the promises opened it, kept it alive or was woken for it.
	Fresh bool
}

// Join returns, for each promise of one reply, the open commitment that it repeats, or nil if it is new.
//
// What the turn has just taken on stands for one promise each, whatever the words, since an agent that commits
// and then says so means one thing. Older work is repeated only by a promise about the same subject.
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

// repeats takes a promise with no subject ("I'll get back to you") for a repetition if it names no time, or
// if it puts off the only promise that is open.
func (p Promise) repeats(t Task, only bool) bool {
	switch {
	case p.Reminder != t.Terms.Reminder && t.Kind().ReadFromWords:
		return false
	case p.Reminder && !p.Vague && p.Due.Sub(t.Due.At).Abs() > sameTime:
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

// Repeat is a promise that joins the open commitment. It moves a spoken one if it names a time.
type Repeat struct{ Promise }

func (r Repeat) decide(s *step) error {
	e := s.entry(entry.Repeated, "")
	if !r.Vague && s.c.Kind().ReadFromWords && (s.c.Ticking() || s.c.Wait.On == OnJob) && !s.c.ForAnAgent() {
		e.Deadline = r.Due
	}
	s.record(e, r.Sentence)
	return nil
}
