package commitment

import (
	"cmp"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// WakeEnded is the end of a wake-up's turn, and what its reply says of the commitment.
type WakeEnded struct {
	Outcome   observed.Outcome
	Restarted bool // the gateway restarted under it
	Idle      bool // it called no work tool
	// Acted says that the turn called a tool on the commitment, and Skipped that its reply speaks only of others.
	Acted, Skipped bool

	Ending observed.Ending
	Tagged bool // the ending was stated, not read from the words
	// TaggedUntil is the time in a tag such as [[kept: later 2h]], or zero.
	TaggedUntil time.Time
	// Promises is what the reply promised, and Task the words of the commitment's own task.
	Promises []Promise
	Task     string
	// LeavesJob says that a job which the turn started is still at work, and AnnouncesJob that the reply says only that.
	LeavesJob, AnnouncesJob bool

	// Spoke says that the reply has words, Heard that they reached the audience, and Undelivered that the
	// gateway tried in vain.
	Spoke, Heard, Undelivered bool
	// Done is the reply as a report that the work is finished.
	Done Done
}

func (w WakeEnded) decide(s *step) error {
	wake := s.c.Wake
	if wake.Turn != s.by.Turn {
		return nil
	}
	if w.putsOff() {
		w.Ending = observed.NeedsLonger
	}
	_, queued := party.AsQueue(s.c.Holder.Agent)
	holds := s.c.Ticking() && (s.c.Holder.Agent == s.by.Agent || queued) && wake.Wanted == ""

	e := s.entry(entry.WakeEnded, "")
	e.Wake, e.Outcome, e.Until = wake.ID, w.Outcome, s.Now.Add(s.Grace)
	if w.Restarted {
		e.Cause = entry.CauseRestart
	}
	secondChance := w.Outcome == observed.Failed && w.Idle && !w.Acted && !wake.Crashed
	// Why the last holder was woken, such as for its job, is nothing to the one that it handed the work to.
	handedOn := s.c.Holder.Agent != s.by.Agent && !queued && wake.Reason != entry.WakeRelay
	if !handedOn && (w.Restarted || secondChance || w.Skipped && holds && !w.Acted) {
		e.WakeFor = s.stillWanted(wake.Reason)
	}
	s.record(e, "")

	if w.Undelivered && !w.Restarted {
		defer s.undelivered()
	}
	switch {
	case e.WakeFor != "":
	case wake.Reason == entry.WakeRelay:
		if !w.Heard && !w.Undelivered {
			s.tell(s.c.Ending())
		}
	case holds && w.Outcome == observed.OK && wake.Reason == entry.WakeChallenge:
		return w.settleClaim(s)
	case holds && w.Outcome == observed.OK && wake.Reason == entry.WakeVote:
		return w.settleBallot(s)
	case holds && w.Outcome == observed.OK && (w.Tagged || !w.Acted):
		return w.settle(s, w.ending(s, wake.Reason))
	}
	return nil
}

// putsOff reports whether the turn puts the work off without saying so in a tag: it promises again, or leaves it to a job.
// A reply that gives the result and promises something else does not.
func (w WakeEnded) putsOff() bool {
	aboutIt := func(p Promise) bool {
		return w.Ending != observed.GaveResult || promise.SameSubject(p.Sentence, w.Task)
	}
	return !w.Tagged && (w.AnnouncesJob || slices.ContainsFunc(w.Promises, aboutIt)) || w.Ending == "" && !w.Spoke && w.LeavesJob
}

// laterTime returns the time that the tag or else the reply names for the work, if any, and the sentence that promises it.
func (w WakeEnded) laterTime(s *step) (until time.Time, sentence string) {
	for i, p := range w.Promises {
		if i > 0 && !promise.SameSubject(p.Sentence, w.Task) {
			continue
		}
		until, sentence = time.Time{}, p.Sentence
		if !p.Vague || p.Due.Before(s.Now.Add(s.TTL)) { // "shortly" names no time, but is sooner
			until = p.Due
		}
	}
	return cmp.Or(w.TaggedUntil, until), sentence
}

// lastWords is the end of a reply, which is where its question is.
func lastWords(reply string) string {
	const most = 300 // characters
	words := []rune(reply)
	if len(words) <= most {
		return reply
	}
	return "…" + string(words[len(words)-most+1:])
}

// ending returns the ending that the facts bear out, or none.
func (w WakeEnded) ending(s *step, reason entry.WakeReason) observed.Ending {
	c, ending := &s.c, w.Ending
	judgedAgain := c.Gate.Setbacks > 0 // by a check or a reviewer, so taking the words for a done risks nothing
	answerIsResult := c.Kind().PersonWaits || c.Route.Channel != "" || reason == entry.WakeNew || judgedAgain
	if ended := c.lastEnded(); reason == entry.WakeJob && ended != nil && ended.State != observed.JobEnded {
		answerIsResult = false // its time has not come
		if ending == observed.GaveResult && !w.Tagged {
			ending = ""
		}
	}
	if ending == observed.Stands { // which answers only a challenge
		ending = observed.GaveResult
	}
	if ending == "" && w.Spoke && answerIsResult {
		ending = observed.GaveResult
	}
	if ending == observed.GaveResult && !w.Spoke {
		ending = observed.GaveEarlier
	}
	switch ending {
	case observed.GaveResult, observed.AsksPerson:
		if !w.Spoke || w.Undelivered && !s.Audience().Asked {
			return ""
		}
	case observed.GaveEarlier:
		if !c.MayHaveBeenGiven(s.Audience()) {
			return ""
		}
	case observed.NothingToReport:
		if !c.MayHaveNoNews() {
			return ""
		}
	default:
	}
	return ending
}

// MayHaveBeenGiven reports whether an agent can be believed that the audience has had the result already.
// A reminder is worth nothing before its time.
func (c *Commitment) MayHaveBeenGiven(audience Audience) bool {
	if ended := c.lastEnded(); ended != nil && ended.Outcome == observed.JobUnseen {
		return !c.ForAnAgent()
	}
	return audience.Spoken && !c.Terms.Reminder && !c.ForAnAgent() && !c.leftUnheard()
}

var doneCauses = map[observed.Ending]string{
	observed.GaveResult: entry.CauseAnswer, observed.GaveEarlier: entry.CauseEarlier, observed.NothingToReport: entry.CauseNothing,
}

func (w WakeEnded) settle(s *step, ending observed.Ending) error {
	if ending != "" && s.c.Holder.Agent != s.by.Agent { // the member of a queue that was woken need not claim first
		_ = TakeUp{}.decide(s) // which refuses nothing
	}
	// What the audience has heard from the agent itself is conversation, and is not stored.
	private := s.c.Route.Channel == "" && (w.Heard || ending != observed.GaveResult && ending != observed.CouldNot)
	words := w.Done.Outcome
	if private {
		words = ""
	}
	switch ending {
	case observed.GaveResult, observed.GaveEarlier, observed.NothingToReport:
		w.Done.Cause, w.Done.Private = doneCauses[ending], private
		return w.Done.decide(s)
	case observed.Withdrawn:
		return GiveUp{Kind: entry.Cancelled, Reason: words}.decide(s)
	case observed.CouldNot:
		return GiveUp{Kind: entry.Failed, Reason: words}.decide(s)
	case observed.AsksPerson:
		return Ask{Question: lastWords(w.Done.Outcome)}.decide(s)
	case observed.NeedsLonger:
		e := s.entry(entry.Extended, entry.CausePromise)
		until, sentence := w.laterTime(s)
		e.Deadline, e.Vague = until, until.IsZero()
		if e.Vague {
			e.Deadline = s.leavingTTL()
		}
		s.post(e, sentence, entry.MsgStatus)
	default:
		// A promise with no time to it pages nobody. Other work expires, with an alert, when its grace is over.
		idle := s.c.Due.Vague && s.c.Kind().ReadFromWords && len(s.c.Jobs) == 0 && !s.c.Gate.HasHeld()
		if idle && s.c.Route.Channel == "" && s.c.Overdue() && !w.Undelivered {
			s.close(s.entry(entry.Expired, entry.CauseLapsed), "")
		}
	}
	return nil
}
