package web

import (
	"crypto/sha256"
	"fmt"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// once names one filling-in of the form. Sent again with the same values it is the same act, and with other values it is not.
func (f form) once() string {
	if f.Order.Once == "" {
		return ""
	}
	return fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%q", []string{f.Order.Once, f.Order.Text, f.Order.Due, f.Order.To})))
}

// sentBefore reports whether this very form has already acted on c. It refuses a form that was shown before a person's
// act on c, or before a new question, and says what that was. The form comes back with c as it now is, and can be sent again.
func (f form) sentBefore(s writer.Snapshot, c *commitment.Commitment) (sent bool, err error) {
	for e := range s.Chain(c.Last) {
		switch {
		case f.Seen == 0 || e.Seq <= f.Seen:
			return false, err
		case e.Call != "" && e.Call == f.once():
			return true, nil
		case err != nil: // the latest is the one to tell of
		case e.Actor == party.Operator || e.Actor == party.Member:
			err = overtaken(s, "this was already decided", e)
		case e.Kind == entry.Waiting || e.Kind == entry.Escalated:
			err = overtaken(s, "a new question came", e)
		}
	}
	return false, err
}

func overtaken(s writer.Snapshot, lead string, e *entry.Entry) error {
	what := wording.Entry(e)
	if words := s.Words(e.Text); words != "" {
		what += " (" + display.Quote(words, excerptLength) + ")"
	}
	return refusal.New(refusal.InvalidArgument, "%s %s: %s. What you have just sent changed nothing", lead, display.Relative(e.At, s.Now), what)
}
