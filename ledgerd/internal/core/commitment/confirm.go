package commitment

import (
	"slices"

	"kept/guest/observed"
	"kept/guest/promise"
	"kept/ledgerd/internal/ledger/entry"
)

// ReplyTool is the tool name in a verdict on work that is only words, such as a reminder. The reply that arrived backs it.
const ReplyTool = "reply"

// IsReminder reports whether the work is to say something at a set time. task is its words. A job that is set to deliver a
// message counts, and so does a commitment such as "remind Ann of the dentist".
func (c *Commitment) IsReminder(task string) bool {
	return c.Terms.Reminder || c.Kind().Punctual || !c.Kind().ReadFromWords && !c.Kind().NoGrace && promise.MentionsReminding(task)
}

// reminds reports whether the answer gives a reminder, whatever its form: "Have you taken your pills?" does. "What was I to
// remind you of?" does not.
func (w WakeEnded) reminds() bool {
	switch {
	case !w.Reminder || !w.Spoke:
		return false
	case w.Ending == observed.AsksPerson:
		return w.NamesSubject || !promise.MentionsReminding(w.Done.Outcome)
	}
	return w.NamesSubject && (w.Ending == "" || w.Ending == observed.GaveResult)
}

// confirms reports whether anything shows that the answer is the result: its words, a tag that they do not gainsay, a tool or
// a job. A job confirms no bare silence.
func (w WakeEnded) confirms(c *Commitment) bool {
	byWords := w.Says == observed.GaveResult || w.Says == observed.GaveEarlier || w.Says == observed.NothingToReport || w.Says == observed.Stands
	byJob := slices.ContainsFunc(c.Jobs, func(l Link) bool { return l.State == observed.JobEnded && l.Outcome == observed.JobOK })
	return byWords || w.Tagged && w.Says != observed.CouldNot || w.Worked || byJob && (w.Spoke || w.Ending != "")
}

// isTheWork reports whether the work is only words, and those have reached the person.
func (w WakeEnded) isTheWork() bool {
	return w.Heard && !w.Faulted && (w.Says == observed.GaveResult || w.Reminder && w.Tagged && w.Ending == observed.GaveResult)
}

// evidence is the verdict on an answer that closes the work.
func (w WakeEnded) evidence(c *Commitment) *entry.Evidence {
	evidence := *w.Done.Evidence
	evidence.Unconfirmed = !w.confirms(c)
	if w.isTheWork() && (w.Done.Rules == nil || w.Reminder) { // a gate is told that no tool ran
		return BackedByReply(&evidence)
	}
	return &evidence
}

// BackedByReply returns the verdict on work whose result is a reply that has arrived. Such work needs no tool, unless the reply
// claims a deed.
func BackedByReply(ev *entry.Evidence) *entry.Evidence {
	if ev.Verdict != entry.Unbacked || ev.Claim != "" {
		return ev
	}
	backed := *ev
	backed.Verdict, backed.Tool = entry.Backed, ReplyTool
	return &backed
}

// judgeEarlyDone sets the answer beside the done that its turn had reported by a tool call. That call is the agent's word, as a
// tag is, but the work has closed.
func (w WakeEnded) judgeEarlyDone(s *step) error {
	switch backed := BackedByReply(s.c.Evidence); {
	case w.Ending == observed.NeedsLonger || w.Ending == observed.CouldNot:
		return Confirmation{}.decide(s)
	case w.isTheWork() && backed != s.c.Evidence:
		s.rejudge(backed, entry.CauseReply)
	}
	return nil
}

// Confirmation is later news of whether fulfilled work was really done. A challenge of the claim that closed it takes the
// confirmation away, and gives it back if the claim stands or is put right.
type Confirmation struct{ Holds bool }

func (n Confirmation) decide(s *step) error {
	if s.c.State() != Fulfilled || !s.c.Kind().Promise || vouchedFor(s.c.End.Cause) || s.c.Evidence.Unconfirmed != n.Holds {
		return nil
	}
	evidence, cause := *s.c.Evidence, entry.CauseUnconfirmed
	if evidence.Unconfirmed = !n.Holds; n.Holds {
		cause = entry.CauseStands
	}
	s.rejudge(&evidence, cause)
	return nil
}

// rejudge replaces the evidence of work that has closed.
func (s *step) rejudge(evidence *entry.Evidence, cause string) {
	e := s.ownEntry(entry.Judged, cause)
	e.Evidence = evidence
	s.record(e, "")
}
