package commitment

import (
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// WakeEnded is the end of a wake-up's turn, and what its reply says of the commitment.
type WakeEnded struct {
	Outcome   observed.Outcome
	Restarted bool // the gateway restarted during the turn
	// Idle says that it called no work tool, and Worked that one succeeded.
	Idle, Worked bool
	// LeavesSteps says that it worked on a plan and stopped before the last step, with no question.
	LeavesSteps bool
	// Acted says that the turn called a tool on the commitment. Skipped says that its reply deals only with other
	// commitments.
	Acted, Skipped bool

	Ending observed.Ending
	Tagged bool // a [[kept: ...]] tag or a done gave the ending, so Kept did not infer it
	// Says is the ending that the reply's words give, whatever its tag. Faulted says that the reader found a fault in the turn.
	Says    observed.Ending
	Faulted bool
	// TaggedUntil is the time in a tag such as [[kept: later 2h]], or zero.
	TaggedUntil time.Time
	// Promises is what the reply promised, and Task the words of the commitment's own task.
	Promises []Promise
	Task     string
	// Reminder says that the work is one, and NamesSubject that the reply speaks of what it is about.
	Reminder, NamesSubject bool
	// LeavesJob says that a job which the turn started is still at work, and AnnouncesJob that the reply says only that.
	LeavesJob, AnnouncesJob bool

	// Spoke says that the reply is not empty, Heard that it was delivered to the audience, and Undelivered that the gateway
	// tried to deliver it and failed.
	Spoke, Heard, Undelivered bool
	// Withheld says that the gateway did not send it, because it is the second stall in a row.
	Withheld bool
	// Done is the reply as a report that the work is finished.
	Done Done
}

func (w WakeEnded) decide(s *step) error {
	wake := s.c.Wake
	if wake.Turn != s.by.Turn {
		return nil
	}
	switch {
	case w.reminds():
		w.Ending, w.Says = observed.GaveResult, observed.GaveResult
	case w.PutsOff():
		w.Ending = observed.NeedsLonger
	}
	_, queued := party.AsQueue(s.c.Holder.Agent)
	holds := s.c.Ticking() && (s.c.Holder.Agent == s.by.Agent || queued) && wake.Wanted == ""

	e := s.entry(entry.WakeEnded, "")
	e.Wake, e.Outcome, e.Until = wake.ID, w.Outcome, s.Now.Add(s.Grace)
	switch {
	case w.Restarted:
		e.Cause = entry.CauseRestart
	case w.stalls(s):
		e.Cause = entry.CauseStalled
	}
	missed := holds && w.missesReminder(s)
	secondChance := !missed && w.Outcome == observed.Failed && w.Idle && !w.Acted && !wake.Crashed
	// If the woken agent handed the work on, do not repeat this wake-up: its reason does not apply to the new holder.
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
	case missed:
		s.miss()
	case holds && s.c.Kind().Request && w.settleRequest(s, wake):
	case wake.Reason == entry.WakeRelay:
		if !w.Heard && !w.Undelivered {
			s.tell(s.c.Ending())
		}
	case w.Outcome != observed.OK:
	case holds:
		return w.settleOwed(s, wake)
	case s.c.FulfilledIn(s.by.Turn):
		return w.judgeEarlyDone(s)
	}
	return nil
}

// settleOwed applies the answer of a wake-up that ended well to work that its agent still owes.
func (w WakeEnded) settleOwed(s *step, wake Wake) error {
	switch {
	case wake.Reason == entry.WakeChallenge:
		return w.settleClaim(s)
	case wake.Reason == entry.WakeVote:
		return w.settleBallot(s)
	case wake.Stalled && s.c.Wake.Stalled:
		return StalledTwice{}.decide(s)
	case w.Tagged || !w.Acted:
		return w.settle(s, w.ending(s, wake.Reason))
	}
	return nil
}

// FulfilledIn reports whether c is a promise that a turn has reported done.
func (c *Commitment) FulfilledIn(turn string) bool {
	return c.State() == Fulfilled && c.End.Turn == turn && c.Kind().Promise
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

// ending returns the reply's ending if the facts support it, and otherwise "". For example, "I already told you" does not count
// if the agent has sent the audience nothing since its promise.
func (w WakeEnded) ending(s *step, reason entry.WakeReason) observed.Ending {
	c, ending := &s.c, w.Ending
	judgedAgain := c.Gate.Setbacks > 0 // a gate will judge it again, so it is safe to treat the reply as a done
	answerIsResult := c.Kind().PersonWaits || c.Route.Channel != "" || reason == entry.WakeNew || reason == entry.WakeAnswered || judgedAgain
	if ended := c.lastEnded(); reason == entry.WakeJob && ended != nil && ended.State != observed.JobEnded {
		answerIsResult = false // the job never ran to its end, so there is no result yet
		if ending == observed.GaveResult && !w.Tagged {
			ending = ""
		}
	}
	if ending == observed.Stands { // Stands means "my claim was right", and applies only to a challenge
		ending = observed.GaveResult
	}
	if ending == observed.Unsure {
		ending = observed.CouldNot
	}
	if ending == "" && w.Spoke && answerIsResult {
		ending = observed.GaveResult
	}
	if ending == observed.GaveResult && !w.Spoke {
		ending = observed.GaveEarlier
	}
	if (ending == "" || ending == observed.GaveEarlier) && !w.Spoke && c.jobHadNoNews() {
		ending = observed.NothingToReport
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

// MayHaveBeenGiven reports whether Kept can believe an agent which says that the audience already has the result. It normally
// cannot for a reminder, because words sent before the time do not remind anybody.
func (c *Commitment) MayHaveBeenGiven(audience Audience) bool {
	if c.jobProbablyRan() {
		return !c.ForAnAgent()
	}
	return audience.Spoken && !c.Terms.Reminder && !c.ForAnAgent() && !c.jobResultUndelivered()
}

var doneCauses = map[observed.Ending]string{
	observed.GaveResult: entry.CauseAnswer, observed.GaveEarlier: entry.CauseEarlier, observed.NothingToReport: entry.CauseNothing,
}

func (w WakeEnded) settle(s *step, ending observed.Ending) error {
	if ending != "" && s.c.Holder.Agent != s.by.Agent { // the member of a queue that was woken need not claim first
		_ = TakeUp{}.decide(s) // which refuses nothing
	}
	// Store the reply's words only if they go to a channel, or are a result or a failure that the audience did not get.
	// Anything else is private conversation.
	private := s.c.Route.Channel == "" && (w.Heard || ending != observed.GaveResult && ending != observed.CouldNot)
	words := w.Done.Outcome
	if private {
		words = ""
	}
	switch ending {
	case observed.GaveResult, observed.GaveEarlier, observed.NothingToReport:
		w.Done.Cause, w.Done.Private, w.Done.Evidence = doneCauses[ending], private, w.evidence(&s.c)
		return w.Done.decide(s)
	case observed.Withdrawn:
		return GiveUp{Kind: entry.Cancelled, Reason: words}.decide(s)
	case observed.CouldNot:
		return GiveUp{Kind: entry.Failed, Reason: words}.decide(s)
	case observed.AsksPerson:
		return Ask{Question: lastWords(w.Done.Outcome)}.decide(s)
	case observed.NeedsLonger:
		w.postpone(s)
	default:
		// A spoken promise with no time, such as "I'll look into it", expires here with no alert. Other work expires with an
		// alert when its grace period is over.
		idle := s.c.Due.Vague && s.c.Kind().ReadFromWords && len(s.c.Jobs) == 0 && !s.c.Gate.WasGated()
		if idle && s.c.Route.Channel == "" && s.c.Overdue() && !w.Undelivered {
			s.close(s.entry(entry.Expired, entry.CauseLapsed), "")
		}
	}
	return nil
}
