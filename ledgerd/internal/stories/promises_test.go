package stories

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

// checker holds a world to what Kept promises. It keeps its own account from the log and the chats, and asks
// the rules nothing.
type checker struct {
	*world
	reached map[string]bool
	read    int64

	last     map[string]commitment.Commitment // each as it was after the command before
	wakeOf   map[string]string                // by commitment, the wake-up that it has
	approved map[string]bool
	gated    map[string]bool   // the commitments that a gate has ever held
	chatOf   map[string]string // by commitment, or by case
	repeated map[string]bool   // the marks of tasks that the operator has asked for again, and so made their own
	markOf   map[string]string // by a task's mark, the chat in which it was said
}

func newChecker(w *world, reached map[string]bool) *checker {
	return &checker{
		world: w, reached: reached, last: map[string]commitment.Commitment{}, wakeOf: map[string]string{},
		approved: map[string]bool{}, gated: map[string]bool{},
		chatOf: map[string]string{}, markOf: map[string]string{}, repeated: map[string]bool{},
	}
}

func (k *checker) all() (err error) {
	k.Look(k.t, func(s writer.Snapshot) {
		for e := range s.Entries(ledger.After(k.read)) {
			k.read, k.reached[string(e.Kind)], k.reached[string(e.WakeFor)] = e.Seq, true, true
			k.noteChat(s, e)
			err = errors.Join(err, k.oneWakeAtATime(e), k.gateHoldsForLife(e), k.gatedIsApproved(s, e), expiryIsTold(s, e), claimStandsOnACall(s, e))
			if c := s.Commitment(e.Commitment); c != nil {
				k.reached[string(c.State())], k.reached[string(c.Wait.On)] = true, true
				k.reached[string(c.Terms.Origin)], k.reached[e.Cause] = true, true
				err = errors.Join(err, k.fieldsHold(s, c))
			}
		}
	})
	return errors.Join(err, k.staysInItsAudience())
}

func (k *checker) oneWakeAtATime(e *entry.Entry) error {
	switch present := k.wakeOf[e.Commitment]; e.Kind {
	case entry.WakeSent:
		if present != "" {
			return fmt.Errorf("entry %d sends a wake-up beside %s", e.Seq, present)
		}
		k.wakeOf[e.Commitment] = e.Wake
	case entry.WakeStarted, entry.WakeEnded, entry.WakeDropped:
		if present != e.Wake {
			return fmt.Errorf("entry %d is about another wake-up than %s", e.Seq, present)
		}
		if e.Kind != entry.WakeStarted {
			delete(k.wakeOf, e.Commitment)
		}
	default:
	}
	return nil
}

// gateHoldsForLife wants work that a gate has held to end only by an approval, by a person's act or by the clock.
func (k *checker) gateHoldsForLife(e *entry.Entry) error {
	k.gated[e.Commitment] = k.gated[e.Commitment] || e.Kind == entry.GateOpened
	ends := e.Kind.ClosingMessage() != "" || e.Cause == entry.CauseLate
	if !k.gated[e.Commitment] || k.approved[e.Commitment] || !party.IsAgent(e.Actor) {
		return nil
	}
	k.reached["agent-after-denial"] = true
	if ends {
		return fmt.Errorf("in entry %d, %s ends work that a gate has held", e.Seq, e.Actor)
	}
	return nil
}

func (k *checker) gatedIsApproved(s writer.Snapshot, e *entry.Entry) error {
	wasApproved := k.approved[e.Commitment]
	k.approved[e.Commitment] = e.Kind == entry.GateApproved
	if e.Kind != entry.Fulfilled && e.Cause != entry.CauseLate || wasApproved || e.Actor == party.Operator {
		return nil
	}
	c := s.Commitment(e.Commitment)
	if slices.Contains([]entry.Origin{entry.FromBroadcast, entry.FromBallot, entry.FromClaim}, c.Terms.Origin) {
		return nil // an answer is no work, and meets no gate
	}
	if said := s.Words(c.Terms.Task) + s.Words(e.Text); strings.Contains(said, "risky") {
		return fmt.Errorf("entry %d accepts %q with no approval", e.Seq, said)
	}
	return nil
}

// expiryIsTold wants an alert after an expiry, or its note in the digest that is gathering or was just raised.
// A ballot's is counted by whoever asked for it.
func expiryIsTold(s writer.Snapshot, expiry *entry.Entry) error {
	if expiry.Kind != entry.Expired {
		return nil
	}
	notes := s.Digest().Notes
	for e := range s.Entries(ledger.After(expiry.Seq)) {
		if e.Alert == entry.AlertExpired && e.Commitment == expiry.Commitment || e.Kind == entry.VoteMissed && e.Ballot == expiry.Commitment {
			return nil
		}
		notes = append(notes, e.Summary...)
	}
	for _, note := range notes {
		ofExpiries := slices.Contains([]string{view.TopicLapsed, view.TopicExpired, view.TopicUnsettled}, note.Topic)
		if ofExpiries && note.Agent == s.Commitment(expiry.Commitment).Holder.Agent {
			return nil
		}
	}
	return fmt.Errorf("nobody is told of the expiry in entry %d", expiry.Seq)
}

var mark = regexp.MustCompile(`mark\d+x`)

// noteChat works out where work arose: in its turn's chat, in that of the work for which its turn was woken, in
// that of its case, or else with the owner.
func (k *checker) noteChat(s writer.Snapshot, e *entry.Entry) {
	switch e.Kind {
	case entry.WakeStarted:
		if c := s.Commitment(e.Commitment); k.wakes[e.Wake].Audience != nil {
			k.turnChats[e.Turn] = k.chatOf[c.ID]
		}
	case entry.CaseOpened:
		k.chatOf[e.Case] = cmp.Or(k.turnChats[e.Turn], "owner")
	case entry.Opened, entry.Adopted:
		k.chatOf[e.Commitment] = cmp.Or(k.chatOf[e.Case], k.turnChats[e.Turn], "owner")
		if said := mark.FindString(s.Words(e.Text)); k.markOf[said] == "" {
			k.markOf[said] = k.chatOf[e.Commitment]
		} else if e.Again != "" {
			k.repeated[said] = true
		}
	default:
	}
}

func (k *checker) staysInItsAudience() error {
	for _, m := range k.messages {
		for _, id := range m.about {
			k.reached["message"] = true
			if k.chatOf[id] != m.chat {
				return fmt.Errorf("%s was told of %s, which is for %s", m.chat, id, k.chatOf[id])
			}
		}
	}
	k.messages = nil
	for name, t := range k.turns {
		operators := t.chat == "" || t.chat == "owner" || t.context["channel"] == "webchat"
		for _, said := range mark.FindAllString(t.injected, -1) {
			k.reached["words"] = true
			// The operator's own turns may be shown more, but a turn with no chat is shown no person's.
			allowed := k.markOf[said] == t.chat || t.chat == "owner" || operators && (k.markOf[said] == "owner" || k.repeated[said])
			if !allowed && !strings.HasPrefix(fmt.Sprint(t.context["runId"]), "kept-wake:") {
				return fmt.Errorf("%s, in %q, was shown %s, which is for %s", name, t.chat, said, k.markOf[said])
			}
		}
	}
	return nil
}
