package commitment

import (
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// longDelay is how long an agent may delay work before the person who waits must be told.
const longDelay = 24 * time.Hour

// Audience is what the rules know of the people for whom the work is done. They never see the address.
type Audience struct {
	Waits bool // a person is known to wait for the work
	// Owner says that they are the operator, and Asked that the operator asked for it outside any chat.
	Owner, Asked bool
	// GetsAlerts says that the operator's alerts go to their chat.
	GetsAlerts bool
	// Reachable says that a gateway can put words in their chat: a notice, or a wake-up's answer.
	Reachable bool
	// Spoken says that the agent has sent them a message since it last promised the work. That message may have been the
	// result.
	Spoken bool
	// Gone says that they have ended the coding agent's session in which the work is owed.
	Gone bool
	// WroteAt is when they last wrote, as far as is known.
	WroteAt time.Time
}

// Told is what the operator and the audience have been told, and what they must still be told.
type Told struct {
	// Alerted says that the operator knows that the work is stuck, with its present deadline.
	Alerted bool          `json:"alerted,omitempty"`
	Pending PendingNotice `json:"pending,omitzero"`
	// Notice is the number of the notice.raised entry whose line is yet to be sent.
	Notice int64 `json:"notice,omitempty"`
}

// PendingNotice is the agent's latest change that the person must be told of, such as a refusal. If the reply of that turn does
// not reach them, Kept tells them itself.
type PendingNotice struct {
	News entry.News `json:"news"`
	Turn string     `json:"turn,omitempty"`
	Seq  int64      `json:"seq"`
}

var closingNews = map[State]entry.News{
	Fulfilled: entry.NewsDone, Declined: entry.NewsDeclined, Failed: entry.NewsFailed,
	Cancelled: entry.NewsCancelled, Expired: entry.NewsExpired,
}

// Ending is the news of how a closed commitment ended.
func (c *Commitment) Ending() entry.News {
	switch {
	case c.End.ResolvedLate:
		return entry.NewsDone
	case c.Kind().ChecksClaim && c.State() != Fulfilled && c.State() != Cancelled:
		return entry.NewsRetracted
	case c.Terms.Case != "" && c.State() == Fulfilled && doubted(c.Evidence, c.End.Cause):
		return entry.NewsStalled
	}
	return closingNews[c.State()]
}

func (c *Commitment) applyNews(before *Commitment, e *entry.Entry) {
	var news entry.News
	switch {
	case e.Kind == entry.NoticeRaised:
		c.Told.Notice = e.Seq
	case e.Kind == entry.NoticeSent:
		c.Told.Notice = 0
	case !party.IsAgent(e.Actor) || e.Actor != before.Holder.Agent && e.Kind != entry.Acknowledged:
	case e.Cause == entry.CauseTurn || e.Cause == entry.CauseRestart || e.Cause == entry.CauseLapsed || e.Cause == entry.CauseAdmitted:
	case e.Cause == entry.CauseJob || e.Cause == entry.CauseRemoved || e.Kind == entry.Linked: // the audience knows
	case before.Live() && !c.Live():
		news = c.Ending()
	case e.Kind == entry.Waiting:
		news = entry.NewsQuestion
	case before.Ticking() && c.Due.At.Sub(later(before.Due.At, e.At)) > longDelay:
		news = entry.NewsPutOff
	case before.Wait.On == InTurn && e.Kind == entry.Blocked && c.Due.At.Sub(e.At) > longDelay:
		news = entry.NewsPutOff
	}
	if news != "" {
		c.Told.Pending = PendingNotice{News: news, Turn: e.Turn, Seq: e.Seq}
	}
}

// TurnOver is the end of a turn that acted on the commitment. If the turn made a change that the audience must know of, and its
// reply did not reach them, Kept sends a notice. Example: the agent declines the work by a tool call and says nothing.
type TurnOver struct {
	Heard     bool // its reply reached the audience
	Woken     bool // it was a wake-up for this commitment
	Elsewhere bool // it was a turn in another chat
	// Unsent says that it gave an answer for which its gateway had no chat.
	Unsent bool
}

func (t TurnOver) decide(s *step) error {
	// No reply can have told them that a gate has passed the work, since the agent is not told that.
	if s.c.Told.Pending.Turn == s.by.Turn && (!t.Heard || s.c.End.Cause == entry.CausePassed) {
		s.tellPending(t)
	}
	return nil
}

func (s *step) tellPending(t TurnOver) {
	c := &s.c
	if c.Told.Pending.News == "" || !c.Live() && c.ForAnAgent() { // the agent that asked is woken to tell the person
		return
	}
	audience := s.Audience()
	nothingToTell := c.Kind().ChecksClaim && (c.Told.Pending.News != entry.NewsRetracted || !audience.Reachable)
	if c.End.Cause == entry.CauseEarlier || c.End.Cause == entry.CauseNothing || nothingToTell {
		return
	}
	owed := audience.Waits
	switch c.Told.Pending.News {
	case entry.NewsDone:
		neverTold := !audience.Spoken || c.Terms.Reminder
		approvedByAnother := c.End.Cause == entry.CauseApproval && !audience.Owner
		owed = owed && (audience.Asked || t.Elsewhere || c.End.Cause == entry.CausePassed || neverTold && (t.Woken || approvedByAnother))
	case entry.NewsCancelled: // they withdrew it themselves
		owed = audience.Asked
	default:
	}
	if owed || t.Unsent && c.Told.Pending.News != entry.NewsCancelled {
		s.tell(c.Told.Pending.News)
	}
}

// tell sends the audience a notice. If their chat cannot be reached, it alerts the operator. It does not if the operator asked
// for the work outside any chat, because they read the result in the ledger.
func (s *step) tell(news entry.News) {
	switch audience := s.Audience(); {
	case s.c.Kind().IsBroadcast() && !audience.Waits:
	case audience.Reachable:
		s.record(s.ownEntry(entry.NoticeRaised, string(news)), "")
	case !audience.Asked:
		e := s.ownEntry(entry.AlertRaised, string(news))
		e.Alert = entry.AlertUntold
		s.record(e, "")
	}
}

// postAndRelay records how the work ended. If agent A asked for the work on behalf of a person, A is woken to tell that person.
// This is called a relay. The agent that asked a broadcast is woken even if no person waits.
func (s *step) postAndRelay(e *entry.Entry, words string, kind entry.MessageType) {
	var audience Audience
	if s.c.ForAnAgent() {
		audience = s.Audience()
	}
	ownAct := s.by.Agent == party.Member || s.by.Agent == party.Operator && audience.Owner && e.Cause != entry.CauseApproval
	needed := (audience.Waits && audience.Reachable || s.c.Kind().IsBroadcast()) && !ownAct
	if needed && s.Wakeable(s.c.Home().Agent) {
		e.WakeFor, e.Until = entry.WakeRelay, s.Now.Add(s.Grace)
	}
	s.post(e, words, kind)
	if needed && !s.c.Relaying() {
		s.tell(s.c.Ending())
	}
}

// NoticeSent is a gateway's report of whether it delivered a notice.
type NoticeSent struct {
	Seq     int64
	Outcome observed.Outcome
}

func (n NoticeSent) decide(s *step) error {
	if s.c.Told.Notice != n.Seq { // a later one has taken its place
		return nil
	}
	e := s.ownEntry(entry.NoticeSent, "")
	e.Outcome = n.Outcome
	s.record(e, "")
	if n.Outcome != observed.OK {
		s.undelivered()
	}
	return nil
}

func (s *step) undelivered() {
	if s.c.Kind().ChecksClaim {
		return
	}
	e := s.ownEntry(entry.AlertRaised, "")
	e.Alert, e.Obligor, e.Conversation = entry.AlertUndelivered, s.c.Home().Agent, s.c.Home().Conversation
	s.record(e, "")
}
