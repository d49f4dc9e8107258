package commitment

import (
	"cmp"
	"slices"
	"time"

	"github.com/google/uuid"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/ledger/entry"
)

// Ballot is one agent's part in a review or a broadcast. While it is awaited, it is also a commitment of that agent's.
type Ballot struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	// Cast says that the agent answered. If it did, Cause is a reviewer's choice. If it did not, Cause says why.
	Cast   bool      `json:"cast,omitempty"`
	Cause  string    `json:"cause,omitempty"`
	Choice int       `json:"choice,omitempty"`
	Words  entry.Ref `json:"words,omitempty"`
}

// Awaited reports whether the agent may still answer.
func (b Ballot) Awaited() bool {
	return !b.Cast && b.Cause == ""
}

// Votes is the ballots of the latest review, or of a broadcast.
type Votes struct {
	Ballots []Ballot    `json:"ballots,omitempty"`
	Options []entry.Ref `json:"options,omitempty"` // of a broadcast
}

// Poll is what a ballot's commitment is about.
type Poll struct {
	For  string `json:"for"`
	Gate string `json:"gate,omitempty"` // of a review
	// Options is how many a broadcast offers. With none, and no gate, any reply is the answer.
	Options int `json:"options,omitempty"`
}

// NeedsChoice reports whether only casehub_vote answers it.
func (p Poll) NeedsChoice() bool {
	return p.Gate != "" || p.Options > 0
}

// applyVote copies the lists, since other copies of the commitment share them.
func (c *Commitment) applyVote(e *entry.Entry) {
	switch e.Kind {
	case entry.GateOpened:
		c.Votes.Ballots = nil
	case entry.VoteOption:
		c.Votes.Options = append(slices.Clip(c.Votes.Options), e.Text)
	case entry.VoteAsked:
		c.Votes.Ballots = append(slices.Clip(c.Votes.Ballots), Ballot{ID: e.Ballot, Agent: e.Obligor})
	case entry.VoteCast, entry.VoteMissed:
		c.Votes.Ballots = slices.Clone(c.Votes.Ballots)
		b := &c.Votes.Ballots[slices.IndexFunc(c.Votes.Ballots, func(b Ballot) bool { return b.ID == e.Ballot })]
		b.Cast, b.Cause, b.Choice, b.Words = e.Kind == entry.VoteCast, e.Cause, e.Choice, e.Text
	default:
	}
}

// TakesVotes reports whether an answer can still change anything.
func (c *Commitment) TakesVotes() bool {
	return c.Wait.On == OnBallots || c.Gate.ID != "" && c.Gate.Step == AtReview
}

func (s *step) askVote(agent string, due time.Time) {
	e := s.gateEntry(entry.VoteAsked, "")
	e.Ballot = uuid.NewSHA1(uuid.NameSpaceOID, []byte(cmp.Or(s.c.Gate.ID, s.c.ID)+agent)).String()
	e.Obligor, e.Until = agent, due
	s.record(e, "")
}

// Broadcast puts a question that has just been opened to its agents.
type Broadcast struct{ To, Options []string }

func (b Broadcast) decide(s *step) error {
	for _, option := range b.Options {
		s.record(s.entry(entry.VoteOption, ""), option)
	}
	for _, agent := range b.To {
		s.askVote(agent, s.c.Due.At)
	}
	return nil
}

// Vote is an agent's answer on its ballot.
type Vote struct {
	// Cause is a reviewer's choice, and Choice the number of a broadcast's option.
	Cause  string
	Choice int
	Words  string
}

// noEvidence is the evidence for an answer or a vote, which has no tool calls to judge.
func noEvidence() *entry.Evidence {
	return &entry.Evidence{Verdict: entry.Unknown, Unseen: "it is an answer, and no work"}
}

func (v Vote) decide(s *step) error {
	if err := s.needOwnBallot(); err != nil {
		return err
	}
	e := s.entry(entry.Fulfilled, cmp.Or(v.Cause, entry.CauseVote))
	e.Choice, e.Evidence = v.Choice, noEvidence()
	s.close(e, v.Words)
	return nil
}

// needOwnBallot refuses a second answer, and one that anybody could have given in the agent's name.
func (s *step) needOwnBallot() error {
	switch c := &s.c; {
	case c.State() == Fulfilled:
		return refusal.New(refusal.AlreadyClosed, "%s has already answered, and an answer cannot be changed", c.Holder.Agent)
	case !c.Live():
		return refusal.New(refusal.AlreadyClosed, "the answer of %s is no longer needed; there is nothing more to do", c.Holder.Agent)
	case s.by.Identity == entry.Claimed && s.Vouched(c.Holder.Agent):
		return refusal.New(refusal.Unauthorized,
			"a gateway vouches for %s, so its answer counts only from one of its own turns there", c.Holder.Agent)
	}
	return nil
}

// answer treats a done on a ballot as the agent's answer. It refuses if the ballot needs a choice.
func (d Done) answer(s *step) error {
	if s.c.Kind().IsBroadcast() || s.by.Agent != s.c.Holder.Agent {
		return errVote(&s.c)
	}
	if s.c.Poll.NeedsChoice() {
		return refusal.New(refusal.InvalidArgument, "%s is a ballot; answer it with casehub_vote", s.c.ID)
	}
	if d.Outcome == "" {
		return refusal.New(refusal.InvalidArgument, "%s is a question; give your answer as the outcome", s.c.ID)
	}
	return Vote{Words: d.Outcome}.decide(s)
}

func errVote(c *Commitment) error {
	return refusal.New(refusal.InvalidArgument,
		"%s is a %s, which only its agents can answer, with casehub_vote; the operator may cancel it", c.ID, c.Terms.Origin)
}

// settleBallot treats a wake-up's reply as the answer, unless the ballot needs a choice. In that case an agent that replies and
// does not vote is woken once more.
func (w WakeEnded) settleBallot(s *step) error {
	switch {
	case !w.Spoke || w.Done.Outcome == "":
	case !s.c.Poll.NeedsChoice():
		return Vote{Words: w.Done.Outcome}.decide(s)
	case s.c.Wake.Count == 1:
		e := s.ownEntry(entry.Extended, entry.CauseVote)
		e.Deadline, e.WakeFor = s.c.Due.At, entry.WakeVote
		s.record(e, "")
	}
	return nil
}

// Unneeded withdraws a ballot whose question has been settled without it.
type Unneeded struct{}

func (Unneeded) decide(s *step) error {
	if s.c.Live() {
		s.close(s.ownEntry(entry.Cancelled, entry.CauseUnneeded), "")
	}
	return nil
}

// BallotClosed tells a review or a broadcast how one of its ballots has ended.
type BallotClosed struct {
	Agent   string
	Closing *entry.Entry
	Words   string
}

func (b BallotClosed) decide(s *step) error {
	awaited := func(own Ballot) bool { return own.ID == b.Closing.Commitment && own.Awaited() }
	if !s.c.TakesVotes() || !slices.ContainsFunc(s.c.Votes.Ballots, awaited) {
		return nil
	}
	e := s.gateEntry(entry.VoteMissed, cmp.Or(missedFor[b.Closing.Kind], string(entry.NewsDeclined)))
	if b.Closing.Kind == entry.Fulfilled {
		e.Kind, e.Cause, e.Choice = entry.VoteCast, b.Closing.Cause, b.Closing.Choice
		e.Actor, e.Identity, e.Gateway = b.Agent, b.Closing.Identity, b.Closing.Gateway
	}
	e.Ballot, e.Obligor, e.Text = b.Closing.Commitment, b.Agent, b.Closing.Text
	s.record(e, "")
	switch {
	case e.Cause == entry.Reject:
		s.setBack(entry.CauseRejected, b.Words)
	case s.c.Gate.ID != "":
		s.countReviews()
	}
	return nil
}

var missedFor = map[entry.Kind]string{entry.Expired: entry.CauseSilence, entry.Cancelled: string(entry.NewsCancelled)}

// Counted ends a broadcast on which no answer is awaited any more.
type Counted struct{ Summary string }

func (c Counted) decide(s *step) error {
	e := s.ownEntry(entry.Fulfilled, entry.CauseVote)
	e.Evidence = noEvidence()
	s.close(e, c.Summary)
	return nil
}
