package commitment

import (
	"strings"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Done is a report that the work is finished. It may come from a tool, an HTTP route or a wake-up's answer, even after expiry.
type Done struct {
	Outcome  string
	Cause    string
	Evidence *entry.Evidence
	// Rules is the gate rules that match this done or matched an earlier one, and Hold is why they match. GateID is the id to
	// use if a gate opens.
	Rules        []entry.Steps
	Hold, GateID string
	// Repeats says that it adds nothing to the done that already waits at a gate.
	Repeats bool
	// Calls is those of the turn that reports it.
	Calls claim.Calls
	// Private says that the outcome is conversation, to be stored only if the operator must decide on it.
	Private bool
}

func (d Done) decide(s *step) error {
	if s.c.Kind().Vote {
		return d.answer(s)
	}
	if s.c.State() != Expired {
		if err := s.c.needLive(); err != nil {
			return err
		}
	}
	if s.c.Kind().ChecksClaim && party.IsAgent(s.by.Agent) {
		var err error
		if d.Cause, err = d.checkClaim(&s.c); err != nil {
			return err
		}
	}
	switch {
	case s.c.Gate.ID != "" && d.Repeats:
	case s.c.Gate.ID != "":
		replaced := s.entry(entry.GateReplaced, "")
		replaced.Gate = s.c.Gate.ID
		s.record(replaced, "")
		d.openGate(s)
	case d.Rules != nil && !d.skipsGates(&s.c):
		d.openGate(s)
	default:
		e := s.entry(entry.Fulfilled, d.Cause)
		e.Evidence = d.Evidence
		if d.Private {
			d.Outcome = ""
		}
		s.accept(e, d.Outcome)
	}
	return nil
}

// skipsGates reports whether the done skips the gates. The operator's done always does. So do a turn's own end, the answer to
// a challenge and a delivered reminder, unless a gate has stopped this work before.
func (d Done) skipsGates(c *Commitment) bool {
	reminded := c.Terms.Reminder && (d.Cause == entry.CauseAnswer || d.Cause == entry.CauseJob || c.Wake.Turn != "")
	return d.Cause == entry.CauseOperator ||
		!c.Gate.WasGated() && (d.Cause == entry.CauseTurn || c.Kind().ChecksClaim || reminded)
}

// accept records a done that has passed the gates. After expiry it reopens nothing.
func (s *step) accept(e *entry.Entry, outcome string) {
	if s.c.Live() {
		s.close(e, outcome)
		return
	}
	e.Kind, e.Cause, e.Evidence, e.Gate = entry.Status, entry.CauseLate, nil, ""
	if s.c.End.ResolvedLate { // only the first late done is relayed and alerted
		s.post(e, outcome, entry.MsgStatus)
		return
	}
	s.postAndRelay(e, outcome, entry.MsgStatus)
	if s.c.Told.Alerted && s.by.Agent != party.Operator {
		s.alert(entry.AlertResolvedLate)
	}
}

// close is the one place where a commitment ends.
func (s *step) close(e *entry.Entry, words string) {
	if caseGoesOn := s.MoreStages && e.Kind == entry.Fulfilled && !Stalls(e); caseGoesOn {
		s.post(e, words, e.Kind.ClosingMessage())
		return
	}
	s.postAndRelay(e, words, e.Kind.ClosingMessage())
}

// Stalls reports whether the entry that closes a stage stops its case. A failure, a refusal or an expiry does. So does a done
// whose deciding call failed, unless the operator reported it or a gate approved it.
func Stalls(closing *entry.Entry) bool {
	if closing.Kind != entry.Fulfilled {
		return closing.Kind != entry.Cancelled
	}
	return doubted(closing.Evidence, closing.Cause)
}

func doubted(evidence *entry.Evidence, cause string) bool {
	return DecidingCallFailed(evidence) && !vouchedFor(cause)
}

// vouchedFor reports whether the cause of a fulfilment is a decision of the operator or of a gate.
func vouchedFor(cause string) bool {
	return cause == entry.CauseApproval || cause == entry.CauseOperator || cause == entry.CausePassed
}

// GiveUp is the holder's report that the work will not be done. If a gate has ever stopped the work, it goes to the operator
// and stays open. Otherwise an agent could escape a denial by saying "it was withdrawn".
type GiveUp struct {
	// Kind is [entry.Declined] for "I will not", [entry.Failed] for "I could not" and [entry.Cancelled] for
	// "the person withdrew it".
	Kind   entry.Kind
	Reason string
}

func (g GiveUp) decide(s *step) error {
	err := s.c.needWorkable()
	if s.c.Kind().IsBallot() {
		err = s.needOwnBallot()
	}
	if err != nil {
		return err
	}
	if s.c.Gate.WasGated() {
		return HandOff{Kind: entry.Escalated, To: party.Operator, Reason: g.question()}.decide(s)
	}
	cause := entry.CauseSaid
	if g.Kind == entry.Cancelled {
		cause = entry.CauseWithdrawn
	}
	s.close(s.entry(g.Kind, cause), g.Reason)
	return nil
}

var givingUp = map[entry.Kind]string{
	entry.Declined: "I will not do it", entry.Failed: "I could not do it", entry.Cancelled: "I take it to be withdrawn",
}

// question returns the text of the escalation to the operator.
func (g GiveUp) question() string {
	return strings.TrimSpace(givingUp[g.Kind] + ". A gate has held it, so only you can close it. " + g.Reason)
}

// Cancel is a person's withdrawal of the work.
type Cancel struct{ Reason, Cause string }

func (c Cancel) decide(s *step) error {
	if err := s.c.needLive(); err != nil {
		return err
	}
	if s.c.Gate.ID != "" {
		denial := s.entry(entry.GateDenied, "")
		denial.Gate = s.c.Gate.ID
		s.record(denial, "")
	}
	s.close(s.entry(entry.Cancelled, c.Cause), c.Reason)
	return nil
}

// OwnTurnEnded is the end of the turn whose commitment this is.
type OwnTurnEnded struct {
	Outcome   observed.Outcome
	Restarted bool // the gateway restarted during the turn
	Admits    bool // its reply says that the work was not done
	Evidence  *entry.Evidence
}

func (t OwnTurnEnded) decide(s *step) error {
	wentSilent := s.c.End.Cause == entry.CauseSilence
	switch {
	case t.Outcome == observed.OK && t.Admits:
		if s.c.Wait.On == InTurn {
			s.close(s.entry(entry.Failed, entry.CauseAdmitted), "")
		}
	case t.Outcome == observed.OK && (s.c.Wait.On == InTurn || wentSilent && !s.c.Gate.WasGated()):
		return Done{Cause: entry.CauseTurn, Evidence: t.Evidence}.decide(s)
	case s.c.Wait.On != InTurn: // a tool call, such as a commit, made it outlast the turn
	case t.Outcome == observed.Aborted:
		s.close(s.entry(entry.Cancelled, entry.CauseTurn), "")
	case t.Restarted:
		s.close(s.entry(entry.Failed, entry.CauseRestart), "")
	default:
		s.close(s.entry(entry.Failed, entry.CauseTurn), "")
	}
	return nil
}
