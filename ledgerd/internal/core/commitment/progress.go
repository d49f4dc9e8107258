package commitment

import (
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/ledger/entry"
)

// MaxWaiting is how long a question waits for the person's answer.
const MaxWaiting = 7 * 24 * time.Hour

// TakeUp is an agent's acceptance of work that was posted on a channel.
type TakeUp struct {
	Note     string
	Deadline time.Time // or zero, to leave it
}

func (t TakeUp) decide(s *step) error {
	e := s.entry(entry.Acknowledged, "")
	e.Obligor, e.Deadline = s.by.Agent, t.Deadline
	s.post(e, t.Note, entry.MsgStatus)
	return nil
}

// Checkpoint notes progress. It ends a block or a wait, and moves the deadline if less than the ttl is left.
type Checkpoint struct{ Note string }

func (c Checkpoint) decide(s *step) error {
	if err := s.c.needWorkable(); err != nil {
		return err
	}
	e := s.entry(entry.Checkpointed, "")
	e.Deadline = s.deadlineWithTTL()
	s.post(e, c.Note, entry.MsgStatus)
	return nil
}

// Block puts the work off until a stated time.
type Block struct {
	Reason string
	Until  time.Time
}

func (b Block) decide(s *step) error {
	if err := s.c.needWorkable(); err != nil {
		return err
	}
	e := s.entry(entry.Blocked, "")
	e.Deadline = b.Until
	s.post(e, b.Reason, entry.MsgStatus)
	return nil
}

// Ask stops the clock until the person answers.
type Ask struct{ Question string }

func (a Ask) decide(s *step) error {
	if err := s.c.needWorkable(); err != nil {
		return err
	}
	e := s.entry(entry.Waiting, "")
	e.Until = s.Now.Add(MaxWaiting)
	s.post(e, a.Question, entry.MsgStatus)
	return nil
}

// Resume starts the clock of work that waited on a person, and gives an escalation back to its agent.
type Resume struct {
	// Answer is set where the holder was not there to read it. The holder is then woken with it.
	Answer string
}

func (r Resume) decide(s *step) error {
	if s.c.Wait.On != OnPerson {
		return nil
	}
	e := s.entry(entry.Resumed, "")
	e.Obligor, e.Deadline = s.c.Holder.Agent, s.deadlineWithTTL()
	if s.c.Wait.Escalation != nil {
		e.Obligor = s.c.Wait.Escalation.Agent
	}
	if r.Answer != "" {
		e.WakeFor = s.wakeFor(e.Obligor, entry.WakeAnswered)
	}
	s.post(e, r.Answer, entry.MsgStatus)
	return nil
}

// Extend is a person's moving of the deadline.
type Extend struct {
	Until time.Time
	Cause string
}

func (x Extend) decide(s *step) error {
	if err := s.c.needWorkable(); err != nil {
		return err
	}
	if s.c.Wait.On == OnPerson && s.c.Wait.Escalation == nil {
		resumed := s.entry(entry.Resumed, x.Cause)
		resumed.Obligor, resumed.Deadline = s.c.Holder.Agent, x.Until
		s.record(resumed, "")
	}
	e := s.entry(entry.Extended, x.Cause)
	e.Deadline = x.Until
	s.record(e, "")
	return nil
}

// HandOff gives the work to another holder, who gets at least the ttl.
type HandOff struct {
	Kind       entry.Kind // [entry.Delegated], [entry.Escalated] or [entry.Assigned]
	To, Reason string
}

func (h HandOff) decide(s *step) error {
	if err := s.c.needWorkable(); err != nil {
		return err
	}
	// The operator may assign waiting work to its present holder. That is how they answer a question from outside the chat.
	answers := h.Kind == entry.Assigned && s.c.Wait.On == OnPerson
	if h.To == s.c.Holder.Agent && !answers {
		return refusal.New(refusal.InvalidArgument, "%s already holds %s; name another agent", h.To, s.c.ID)
	}
	e := s.entry(h.Kind, "")
	e.Obligor, e.Deadline, e.WakeFor = h.To, s.deadlineWithTTL(), s.wakeFor(h.To, entry.WakeNew)
	s.post(e, h.Reason, entry.MsgHandoff, party.Channel(h.To))
	if h.Kind == entry.Escalated {
		s.alert(entry.AlertEscalated)
	}
	return nil
}
