package commitment

import (
	"strings"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/text/display"
)

// Answer is a person's reply to a question or an escalation, given outside the agent's own turn. The work is the agent's again,
// and it is woken with the reply.
type Answer struct{ Words string }

func (a Answer) decide(s *step) error {
	if err := s.c.needLive(); err != nil {
		return err
	}
	switch {
	case s.c.Wait.On != OnPerson:
		return refusal.New(refusal.InvalidArgument, "%s is not waiting for an answer; it may have had one already", display.ShortID(s.c.ID))
	case strings.TrimSpace(a.Words) == "":
		return refusal.New(refusal.InvalidArgument, "the answer is empty; write what the agent should be told")
	}
	return Resume{Answer: a.Words}.decide(s)
}
