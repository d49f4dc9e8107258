package commitment

import (
	"slices"

	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// maxSetbacks is how often a gate gives work back by itself. The next failure brings in a person.
const maxSetbacks = 2

// Step is who must next judge the done that waits at a gate.
type Step string

// The steps, in their order.
const (
	AtCheck  Step = "check"
	AtReview Step = "review"
	AtPerson Step = "person"
)

// GateProgress is how far a done has come through its gate. Rules, Reason and Setbacks outlast that gate, so that the next
// done meets the same rules whatever its words.
type GateProgress struct {
	// ID names the gate while a done waits at it. That done may have come after expiry.
	ID string `json:"id,omitempty"`
	// Rules is every rule that has matched a done of this work, and Reason is why they matched.
	Rules    []entry.Steps `json:"rules,omitempty"`
	Reason   string        `json:"reason,omitempty"`
	Step     Step          `json:"step,omitempty"`
	Checked  bool          `json:"checked,omitempty"`
	Setbacks int           `json:"setbacks,omitempty"`
}

// WasGated reports whether a gate has ever stopped a done of this work. From then on, no agent can close the work without
// approval.
func (t GateProgress) WasGated() bool {
	return t.Rules != nil
}

// Checks returns the rules whose checks a done must pass.
func (t GateProgress) Checks() (rules []string) {
	for _, r := range t.Rules {
		if r.Check {
			rules = append(rules, r.Rule)
		}
	}
	return rules
}

// HasJudges reports whether a check or a reviewer judges a done, and not only a person.
func (t GateProgress) HasJudges() bool {
	return slices.ContainsFunc(t.Rules, func(r entry.Steps) bool { return r.Check || r.Quorum > 0 })
}

func (t GateProgress) firstStep() Step {
	switch {
	case t.Checks() != nil:
		return AtCheck
	case t.HasJudges():
		return AtReview
	}
	return AtPerson
}

// hasQuorum reports whether every rule has its quorum, counting only the reviewers for whom counts is true.
func (t GateProgress) hasQuorum(counts func(reviewer string) bool) bool {
	return !slices.ContainsFunc(t.Rules, func(r entry.Steps) bool {
		missing := r.Quorum
		for _, reviewer := range r.Reviewers {
			if counts(reviewer) {
				missing--
			}
		}
		return missing > 0
	})
}

func (c *Commitment) applyGate(e *entry.Entry) {
	switch t := &c.Gate; e.Kind {
	case entry.GateOpened:
		t.Rules, t.Reason, t.Checked = e.GateRules(), e.Cause, false
		t.Step = t.firstStep()
	case entry.GateChecked:
		t.Step, t.Checked = AtReview, e.Outcome == observed.OK
	case entry.GateReferred:
		t.Step = AtPerson
	case entry.GateDenied:
		if e.Rules != nil { // see [GivenBack]
			t.Rules = e.Rules
		}
		t.Setbacks++
		if e.Cause == "" { // a person denied it, so the count starts again
			t.Setbacks = 0
		}
		t.Step = ""
	case entry.GateApproved:
		t.Step = ""
	default:
	}
}

func (d Done) openGate(s *step) {
	e := s.entry(entry.GateOpened, d.Hold)
	e.Gate, e.Evidence, e.Rules = d.GateID, EvidenceAtGate(d.Evidence), d.Rules
	s.record(e, d.Outcome)
	switch s.c.Gate.Step {
	case AtPerson:
		s.alert(entry.AlertGate)
	case AtReview:
		s.review()
	default: // the check is leased work, which any daemon may take
	}
}

// gateEntry begins an entry of Kept's own about the present gate.
func (s *step) gateEntry(kind entry.Kind, cause string) *entry.Entry {
	e := s.ownEntry(kind, cause)
	e.Gate = s.c.Gate.ID
	return e
}

// Checked is the result of a gate's checks: that of the first to fail, or else that all passed.
type Checked struct {
	Gate, Program string
	// Cause is empty if it ran to its end, and else [entry.CauseTimeout] or [entry.CauseUnchecked].
	Cause    string
	ExitCode int
	Output   string
}

func (r Checked) decide(s *step) error {
	if s.c.Gate.ID != r.Gate || s.c.Gate.Step != AtCheck { // a second report or a person came first
		return nil
	}
	e := s.gateEntry(entry.GateChecked, r.Cause)
	e.Tool, e.Outcome = r.Program, observed.Failed
	if r.Cause == "" {
		e.ExitCode = &r.ExitCode
	}
	switch {
	case r.Cause == "" && r.ExitCode == 0:
		e.Outcome = observed.OK
		s.record(e, "")
		s.review()
	case r.Cause == entry.CauseUnchecked:
		s.record(e, r.Output)
		s.refer(r.Cause)
	default:
		s.record(e, r.Output)
		s.setBack(entry.CauseCheck, r.Output)
	}
	return nil
}

// review asks the reviewers of all the rules, each once. It asks nobody if a quorum is out of reach from the start.
func (s *step) review() {
	if s.c.Gate.hasQuorum(func(string) bool { return true }) {
		for _, rule := range s.c.Gate.Rules {
			for _, reviewer := range rule.Reviewers {
				if s.c.ballotOf(reviewer) == nil {
					s.askVote(reviewer, s.Now.Add(s.TTL))
				}
			}
		}
	}
	s.countReviews()
}

func (c *Commitment) ballotOf(agent string) *Ballot {
	if i := slices.IndexFunc(c.Votes.Ballots, func(b Ballot) bool { return b.Agent == agent }); i >= 0 {
		return &c.Votes.Ballots[i]
	}
	return nil
}

// countReviews goes on once every quorum has approved, or one no longer can.
func (s *step) countReviews() {
	approved := func(reviewer string) bool {
		b := s.c.ballotOf(reviewer)
		return b != nil && b.Cause == entry.Approve
	}
	mayApprove := func(reviewer string) bool {
		b := s.c.ballotOf(reviewer)
		return b != nil && (b.Awaited() || b.Cause == entry.Approve)
	}
	switch trial := s.c.Gate; {
	case !trial.hasQuorum(mayApprove):
		s.refer(entry.CauseUnreviewed)
	case !trial.hasQuorum(approved):
	case slices.ContainsFunc(trial.Rules, func(r entry.Steps) bool { return r.Person }):
		s.refer("")
	default:
		s.approveDone(s.gateEntry(entry.GateApproved, entry.CausePassed), "", entry.CausePassed)
	}
}

func (c *Commitment) approvals() (count int) {
	for _, b := range c.Votes.Ballots {
		if b.Cause == entry.Approve {
			count++
		}
	}
	return count
}

func (s *step) refer(cause string) {
	s.record(s.gateEntry(entry.GateReferred, cause), "")
	s.alert(entry.AlertGate)
}

func (s *step) setBack(cause, reason string) {
	if s.c.Gate.Setbacks >= maxSetbacks {
		s.refer(cause)
		return
	}
	s.recordDenial(s.gateEntry(entry.GateDenied, cause), reason)
}

// Approve is a person's approval of the done that waits at a gate. It works at any step, even while a check runs.
type Approve struct{ Note string }

func (a Approve) decide(s *step) error {
	approval := s.entry(entry.GateApproved, "")
	approval.Gate = s.c.Gate.ID
	s.approveDone(approval, a.Note, entry.CauseApproval)
	return nil
}

func (s *step) approveDone(approval *entry.Entry, note, cause string) {
	done := *s.HeldDone()
	evidence := *done.Evidence
	evidence.Checked, evidence.Approvals = s.c.Gate.Checked, s.c.approvals()
	done.Kind, done.Cause, done.Evidence = entry.Fulfilled, cause, &evidence
	done.Rules, done.Steps = nil, nil
	s.record(approval, note)
	s.accept(&done, "")
}

// Deny is a person's rejection of the done that waits at a gate. The work goes back to its holder.
type Deny struct{ Reason string }

func (d Deny) decide(s *step) error {
	e := s.entry(entry.GateDenied, "")
	e.Gate = s.c.Gate.ID
	s.recordDenial(e, d.Reason)
	return nil
}

// GivenBack repeats a denial on a new commitment. Expired work cannot be reopened, so when its done is denied a new commitment
// takes its place, and is held by the same rules.
type GivenBack struct {
	Denial *entry.Entry
	Rules  []entry.Steps
	Reason string
}

func (g GivenBack) decide(s *step) error {
	e := s.entry(entry.GateDenied, g.Denial.Cause)
	e.Gate, e.Rules = g.Denial.Gate, g.Rules
	s.recordDenial(e, g.Reason)
	return nil
}

// recordDenial records a denial and wakes the holder. The holder gets the time that was left when the gate opened, and at least
// the ttl. For expired work, see [GivenBack].
func (s *step) recordDenial(denial *entry.Entry, reason string) {
	if s.c.Live() {
		denial.Deadline, denial.WakeFor = s.deadlineWithTTL(), s.wakeFor(s.c.Holder.Agent, entry.WakeDenied)
	}
	s.record(denial, reason)
}
