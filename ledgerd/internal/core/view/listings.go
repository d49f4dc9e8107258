package view

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

// Lists of commitments, in order of opening unless they say otherwise.
const (
	All       List = "all"
	Live      List = "live"
	Attention List = "attention" // gated, escalated or overdue
	Review    List = "review"    // expired or doubtful, and not dealt with
	Promises  List = "promises"  // all but the turns
	ToCheck   List = "to-check"  // whose gate's check is yet to give its result
	Paused    List = "paused"
	Ended     List = "ended"  // by when they closed; of the turns, only those that expired or were doubted
	Timers    List = "timers" // by when the watchdog must check them
)

// Stuck lists the commitments that have one status: checking, gated, escalated, overdue or waiting.
func Stuck(status string) List { return list("stuck", status) }

// AssignedTo lists all commitments whose last obligor is party.
func AssignedTo(party string) List { return list("held", party) }

// ClosedAs lists the commitments that ended in state.
func ClosedAs(state commitment.State) List { return list("closed", string(state)) }

// Judged lists the commitments that got verdict.
func Judged(verdict entry.Verdict) List { return list("judged", string(verdict)) }

// OwedBy lists, by deadline, what agent owes beyond its running turns.
func OwedBy(agent string) List { return list("owed", agent) }

// OwedIn is the part of [OwedBy] that belongs to one conversation.
func OwedIn(p commitment.Place) List { return list("owed-in", p.Agent, p.Conversation) }

// AwaitedIn lists, by deadline, what a conversation asked of others or handed to them.
func AwaitedIn(p commitment.Place) List { return list("awaited", p.Agent, p.Conversation) }

// BallotsOf lists the answers that agent owes.
func BallotsOf(agent string) List { return list("ballots", agent) }

// InTurnOf lists the commitments of agent's running turns.
func InTurnOf(agent string) List { return list("in-turn", agent) }

// OpenedBy lists the live commitments that agent opened on purpose.
func OpenedBy(agent string) List { return list("opened", agent) }

// LapsedBy lists, by when it expired, what agent let expire and has not finished since.
func LapsedBy(agent string) List { return list("lapsed", agent) }

// OfferedOn lists the work that waits on a channel: urgent first, then oldest.
func OfferedOn(channel string) List { return list("offered", channel) }

// ToWake lists, conversation by conversation, the commitments that wait for a wake-up.
const ToWake List = "to-wake"

// UnstartedIn lists the commitments whose wake-up a gateway has, and has not started.
func UnstartedIn(gateway string) List { return list("unstarted", gateway) }

// ToTell lists the commitments whose audience is yet to be sent a notice.
const ToTell List = "to-tell"

// Questions lists the work that waits on a person, escalations included.
const Questions List = "questions"

// QuestionsOf is the part of [Questions] whose audience talks to agent.
func QuestionsOf(agent string) List { return list("questions", agent) }

// RunningIn lists the turns of a gateway that have not ended.
func RunningIn(gateway string) List { return list("running", gateway) }

func listings(c *commitment.Commitment) []listing {
	if c.ID == "" {
		return nil
	}
	opened := store.Number(c.First)
	in := []listing{{list: All, order: opened + textMarks(c)}, {list: AssignedTo(c.Holder.Agent), order: opened}}
	add := func(condition bool, l List, order string) {
		if condition {
			in = append(in, listing{list: l, order: order})
		}
	}
	add(c.Live(), Live, opened)
	add(!c.Kind().IsTurn(), Promises, opened)
	add(c.Paused, Paused, opened)
	if !c.CheckAt.IsZero() {
		add(true, Timers, stamp(c.CheckAt)+opened)
	}
	if c.Wait.On == commitment.InTurn {
		return append(in, listing{list: InTurnOf(c.Holder.Agent), order: opened})
	}

	status := c.Status()
	stuck := status == "gated" || status == "escalated" || status == "overdue"
	add(stuck, Attention, opened)
	add(stuck || status == "waiting" || status == "checking", Stuck(status), opened)
	add(c.Gate.Step == commitment.AtCheck, ToCheck, opened)
	add(c.Told.Notice != 0, ToTell, opened)
	add(c.Wake.Unstarted(), UnstartedIn(c.Wake.Gateway), opened)
	if c.Wake.Wanted != "" {
		seat := c.WakeSeat()
		add(true, ToWake, store.Key(seat.Agent, seat.Gateway, seat.Conversation, opened))
	}
	if c.Kind().IsBallot() { // a ballot is in none of the lists of owed work
		add(c.Live(), BallotsOf(c.Holder.Agent), opened)
		add(!c.Live(), ClosedAs(c.State()), opened)
		return in
	}
	if !c.Live() {
		ended := stamp(c.End.At) + opened
		add(true, ClosedAs(c.State()), opened)
		add(c.NeedsReview(), Review, opened)
		add(!c.Kind().IsTurn() || c.State() == commitment.Expired || c.Doubted(), Ended, ended)
		add(c.State() == commitment.Expired && !c.End.ResolvedLate && !c.Kind().ChecksClaim, LapsedBy(c.Holder.Agent), ended)
		if c.Evidence != nil && !c.Kind().IsBroadcast() {
			add(true, Judged(c.Evidence.Verdict), opened)
		}
		return in
	}

	due, rank := stamp(c.Due.At)+opened, "1"
	if c.Terms.Urgent {
		rank = "0"
	}
	owed := party.IsAgent(c.Holder.Agent) && !c.Kind().ChecksClaim // a claim is not listed as owed work
	add(owed, OwedBy(c.Holder.Agent), due)
	add(owed, OwedIn(c.Holder.Place), due)
	add(party.IsAgent(c.Terms.OpenedBy), OpenedBy(c.Terms.OpenedBy), opened)
	add(slices.ContainsFunc(c.Jobs, func(l commitment.Link) bool { return l.Pending() }), LinkedToJobsIn(c.Holder.Gateway), opened)
	add(c.Offered(), OfferedOn(c.Route.Channel), rank+opened)
	add(c.Wait.On == commitment.OnPerson, Questions, opened)
	add(c.Wait.On == commitment.OnPerson, QuestionsOf(c.Home().Agent), opened)
	for _, asker := range c.Route.Askers {
		add(asker.Agent != c.Holder.Agent, AwaitedIn(asker.Place), due)
	}
	return in
}

func turnListings(t *commitment.Turn) []listing {
	if t.ID == "" || t.Outcome != "" {
		return nil
	}
	return []listing{{list: RunningIn(t.Gateway), order: store.Key(t.ID)}}
}

// TimersBetween is the part of [Timers] from one instant through another.
func TimersBetween(from, through time.Time) store.Range {
	return Timers.Between(from, through)
}

// Between is the part of a list in order of time from one instant through another.
func (l List) Between(from, through time.Time) store.Range {
	prefix := l.Range().From
	return store.Range{From: prefix + stamp(from), To: prefix + stamp(through.Add(time.Millisecond))}
}

// ToWakeFor is the part of [ToWake] for which holder is to be woken.
func ToWakeFor(holder string) store.Range {
	return store.Under(ToWake.Range().From + store.Key(holder) + "/")
}
