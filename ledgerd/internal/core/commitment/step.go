package commitment

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Event is something that happens to a commitment. Each type of event is one rule.
type Event interface {
	decide(*step) error
}

// Actor is who acts, and from where.
type Actor struct {
	Agent    string // or party.Operator, party.Member or party.Watchdog
	Identity entry.Identity

	// These are set only if a gateway has confirmed who acts.
	Gateway, Conversation, Turn string
	// Once is the idempotency key of a person's action: if the request is sent twice, the action is done once.
	Once string
}

// Entry begins an entry of the actor's about commitment id.
func (a Actor) Entry(kind entry.Kind, id string) *entry.Entry {
	return &entry.Entry{
		Kind: kind, Commitment: id,
		Actor: a.Agent, Identity: a.Identity, Gateway: a.Gateway, Conversation: a.Conversation, Turn: a.Turn,
		Seen: entry.Seen{Call: a.Once},
	}
}

// World is all that the rules know beyond the commitment and the event.
type World struct {
	Now                 time.Time
	TTL, TurnTTL, Grace time.Duration
	// Wakeable reports whether some agent can be woken for what a holder owes.
	Wakeable func(holder string) bool
	// Audience is asked only when a rule needs it.
	Audience func() Audience
	// QuietUntil is the end of quiet hours, or zero outside them.
	QuietUntil time.Time
	// Pause is nil outside one.
	Pause *Pause
	// MoreStages says that the commitment is a stage of a case, and not the last.
	MoreStages bool
	// HeldDone returns the entry that opened its gate, with the outcome and the evidence of the done.
	HeldDone func() *entry.Entry
	// Running reports whether a turn is at work, and Vouched whether a gateway has named an agent as its own.
	Running, Vouched func(string) bool
}

// Decision is an entry to be appended, and the words that are to become its text.
type Decision struct {
	*entry.Entry
	Words string
}

// Decide returns the entries that follow from an event, or a refusal.
func Decide(c Commitment, by Actor, event Event, w World) ([]Decision, error) {
	s := &step{World: w, c: c, by: by}
	if err := event.decide(s); err != nil {
		return nil, err
	}
	s.syncWithJobs(event)
	s.dropUnneededWake()
	// Outside a turn, no reply is going to tell the audience.
	if by.Turn == "" && s.c.Told.Pending != c.Told.Pending && !s.Running(s.c.Told.Pending.Turn) {
		s.tellPending(TurnOver{})
	}
	return s.decided, nil
}

// step is one event on its way through the rules. c is the commitment after the entries decided so far.
type step struct {
	World
	c       Commitment
	by      Actor
	decided []Decision
}

// entry begins an entry of the actor's.
func (s *step) entry(kind entry.Kind, cause string) *entry.Entry {
	e := s.by.Entry(kind, s.c.ID)
	e.Cause = cause
	return e
}

// ownEntry begins an entry of Kept's own.
func (s *step) ownEntry(kind entry.Kind, cause string) *entry.Entry {
	e := Actor{Agent: party.Watchdog}.Entry(kind, s.c.ID)
	e.Cause = cause
	return e
}

func (s *step) record(e *entry.Entry, words string) {
	// The entry has no number yet. The next after the commitment's last stands in for it.
	e.At, e.Seq = s.Now, s.c.Last+1
	s.c = s.c.Apply(e)
	s.decided = append(s.decided, Decision{Entry: e, Words: words})
}

// post records e as a message on the commitment's channel, and to all who asked for the work. Work that was
// never on a channel has nobody to tell, unless it is now going to one.
func (s *step) post(e *entry.Entry, words string, kind entry.MessageType, also ...string) {
	channels := append([]string{s.c.Route.Channel}, also...)
	for _, asker := range s.c.Route.Askers {
		channels = append(channels, party.Channel(asker.Agent))
	}
	post := &entry.Post{Type: kind}
	for _, channel := range channels {
		if channel != "" && !slices.Contains(post.Channels, channel) {
			post.Channels = append(post.Channels, channel)
		}
	}
	if s.c.Route.Command != nil {
		post.InReplyTo = s.c.Route.Command.MessageSeq
	}
	if post.Channels != nil {
		e.Post = post
	}
	s.record(e, words)
}

func (s *step) alert(kind entry.AlertKind) {
	e := s.ownEntry(entry.AlertRaised, "")
	e.Alert = kind
	s.record(e, "")
}

// wakeFor is reason if holder can be woken, and otherwise empty.
func (s *step) wakeFor(holder string, reason entry.WakeReason) entry.WakeReason {
	if s.Wakeable(holder) {
		return reason
	}
	return ""
}

// deadlineWithTTL returns a deadline that leaves the time that remains, and at least the ttl. Time with the clock stopped is not
// counted: work that had 2h left when it began to wait for a person has 2h left after the answer.
func (s *step) deadlineWithTTL() time.Time {
	left := s.c.Due.At.Sub(s.Now)
	if !s.c.Wait.StoppedAt.IsZero() {
		left = s.c.Due.At.Sub(s.c.Wait.StoppedAt)
	}
	return s.Now.Add(max(left, s.TTL))
}
