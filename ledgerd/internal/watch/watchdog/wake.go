package watchdog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording/prompt"
)

const (
	// maxPerWake is the most commitments in one wake-up. Its message must list them all, because the reply applies to each.
	maxPerWake = wire.MaxListed
	// behind is how late a timer must be to show that the watchdog is still working through a backlog.
	behind = 250 * time.Millisecond
)

// wakeGroup is the commitments that one wake-up is for. They have one audience.
type wakeGroup struct {
	commitment.Seat
	reason entry.WakeReason
	chat   wire.Audience // where the answer goes; nowhere, if it is for another agent
	about  []*commitment.Commitment
	// atStop says that the agent's turn is still open, and goes on with the wake-up.
	atStop bool
	// request says that it is for a person's request, which has a message of its own.
	request bool
	// faultOf is the turn whose fault it is for, if any. All of one turn's faults get one wake-up.
	faultOf string
}

// Wakes gives a gateway the wake-ups that wait for its agents. Each is given out once.
func Wakes(ctx context.Context, w *writer.Writer, p roster.Producer) ([]wire.Wake, error) {
	waiting, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) { return wakeGroups(s, p) != nil, nil })
	if err != nil || !waiting {
		return nil, err
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (wakes []wire.Wake, _ error) {
		for _, g := range wakeGroups(tx.Snapshot, p) {
			if tx.Full() {
				break
			}
			if wake, sent := sendSkippingFaults(tx, p, g); sent {
				wakes = append(wakes, wake)
			}
		}
		return wakes, nil
	})
}

// wakeGroups groups what is due by conversation and audience. New work gets a wake-up to itself, since the reply is its answer.
func wakeGroups(s writer.Snapshot, p roster.Producer) []wakeGroup {
	if !p.Can(wire.Wakes) || s.Len(view.ToWake) == 0 || work.PauseIsUp(s) {
		return nil
	}
	holders := slices.Clone(p.Agents)
	for _, q := range s.Config.Queues {
		holders = append(holders, party.Queue(q.Name))
	}
	var all []wakeGroup
	for _, holder := range holders {
		if agent := work.AgentToWake(s, holder); slices.Contains(p.Agents, agent) {
			all = append(all, wakeGroupsOf(s, holder, agent, p)...)
		}
	}
	// After a sleep, wait until all late timers are handled, so that a conversation gets one wake-up for all its work.
	if all != nil && clocksOf(s).first(time.Time{}, s.Now.Add(-behind)) != nil {
		return nil
	}
	return all
}

func wakeGroupsOf(s writer.Snapshot, holder, agent string, p roster.Producer) []wakeGroup {
	const enough = 20
	var all []wakeGroup
	for c := range s.Commitments(view.ToWakeFor(holder)) {
		var own wakeGroup
		ready := false
		s.Isolate(c.ID, func() { own, ready = wakeGroupFor(s, c, agent, p) })
		if !ready {
			continue
		}
		i := slices.IndexFunc(all, own.joins)
		if i < 0 {
			if len(all) == enough {
				break
			}
			i, all = len(all), append(all, own)
		}
		if own.request { // it leads the wake-up, and the challenge of its turn goes along
			all[i].reason, all[i].about = own.reason, slices.Insert(all[i].about, 0, c)
		} else {
			all[i].about = append(all[i].about, c)
		}
	}
	return all
}

// wakeGroupFor returns the empty group that c belongs in, if p can wake agent for it now.
func wakeGroupFor(s writer.Snapshot, c *commitment.Commitment, agent string, p roster.Producer) (g wakeGroup, ready bool) {
	seat := c.WakeSeat()
	if !roster.Serves(s.State, p, seat.Gateway) || !p.CanWake(agent, seat.Conversation) {
		return g, false
	}
	if c.Wake.NotBefore.After(s.Now) || c.Wake.Unstarted() || s.Turn(c.Wake.Turn).Running(s.Now) {
		return g, false
	}
	seat.Agent, seat.Gateway, seat.Conversation = agent, p.Gateway, cmp.Or(seat.Conversation, party.Main(agent))
	g = wakeGroup{Seat: seat, reason: c.Wake.Wanted, chat: audience.OfWake(s.State, c), request: c.Kind().Request}
	if g.reason == entry.WakeChallenge || g.reason == entry.WakeDue && c.Lack().OnlyLooks {
		g.faultOf = s.Entry(c.First).Turn
	}
	return g, true
}

// joins reports whether g's overdue work can be added to other's. An answer that goes to another agent must
// be about one commitment alone.
func (g wakeGroup) joins(other wakeGroup) bool {
	bothDue := g.reason == entry.WakeDue && other.reason == entry.WakeDue && !g.request && !other.request
	sameTurn := g.faultOf != "" && g.faultOf == other.faultOf
	return (bothDue || sameTurn) && g.Seat == other.Seat && audience.SameChat(g.chat, other.chat) && len(other.about) < maxPerWake
}

// sendSkippingFaults is [send], but leaves out the commitments that cause a fault. To find them, it first does a dry run with each
// alone.
func sendSkippingFaults(tx *writer.Tx, p roster.Producer, g wakeGroup) (wake wire.Wake, sent bool) {
	g.about = slices.DeleteFunc(g.about, func(c *commitment.Commitment) bool {
		alone := g
		alone.about = []*commitment.Commitment{new(*c)}
		return !tx.IsolateIn(view.ToWake, c, func() { tx.Tx.Rehearse(func() { send(tx, p, alone) }) })
	})
	if len(g.about) > 0 {
		tx.Isolate(g.about[0].ID, func() { wake, sent = send(tx, p, g) })
	}
	return wake, sent
}

// send spends one wake-up of the budgets on a group, if they allow.
func send(tx *writer.Tx, p roster.Producer, g wakeGroup) (wire.Wake, bool) {
	event := commitment.SendWake{ID: uuid.NewString(), To: g.Seat, Day: tx.Local().Format(time.DateOnly)}
	challenge, budget := g.reason == entry.WakeChallenge, tx.Config.WakesPerDay
	if challenge {
		budget = commitment.ChallengesPerDay(budget)
	}
	event.Affordable = g.atStop || tx.WakesOn(event.Day, g.Agent, challenge) < budget
	for _, c := range g.about {
		work.Observe(tx, work.Watchdog, c, event)
	}
	g.about = slices.DeleteFunc(g.about, func(c *commitment.Commitment) bool { return c.Wake.ID != event.ID })
	if len(g.about) == 0 {
		return wire.Wake{}, false
	}
	wake := wire.Wake{ID: event.ID, Agent: party.Local(g.Agent), Conversation: g.Conversation}
	wake.Challenge = challenge || g.reason == entry.WakeDue && g.about[0].Lack().OnlyLooks
	wake.Turns = askedIn(tx.Snapshot, g.about)
	wake.LooksOnly = len(g.about) == 1 && g.about[0].ChecksOnlyValue()
	wake.AfterJob = g.reason == entry.WakeRelay || slices.ContainsFunc(g.about, func(c *commitment.Commitment) bool { return c.Jobs != nil })
	wake.MayBeQuiet = !slices.ContainsFunc(g.about, func(c *commitment.Commitment) bool { return !c.MayOmitAnswer() })
	wake.MayBeGiven = !slices.ContainsFunc(g.about, func(c *commitment.Commitment) bool {
		return !c.MayHaveBeenGiven(work.AudienceOf(tx.Snapshot, c))
	})
	if !slices.ContainsFunc(g.about, func(c *commitment.Commitment) bool { return !c.Wake.Stalled }) {
		wake.LeastDelayMs = tx.Config.TTL.Milliseconds()
	}
	if p.Can(wire.Chats) && (g.chat.Channel != "" || g.chat == audience.OwnersChat && p.ReachesOperator()) {
		wake.Audience = &g.chat
	}
	// A tag is offered only where the plugin can take it off before a person reads the reply.
	tags := p.ConversationAccess && g.chat.Channel != wire.Webchat
	wake.Message = prompt.Message{
		Snapshot: tx.Snapshot, Reason: g.reason, About: g.about, ToChat: g.chat.Channel != "", Tags: tags, MayBeGiven: wake.MayBeGiven,
		InTerminal: p.Program != "", AtStop: g.atStop,
	}.String()
	return wake, true
}

// askedIn returns the turns in which a person asked for the work, or for the work that it repeats. It leaves out work that has
// gone to another agent, whose conversation is not theirs, and work that was erased.
func askedIn(s writer.Snapshot, about []*commitment.Commitment) (turns []string) {
	for _, c := range about {
		asked := cmp.Or(s.Commitment(c.Terms.Repeats), c)
		if turn := s.Entry(asked.First).Turn; turn != "" && asked.Home().Agent == c.WakeSeat().Agent && s.Text(asked.Terms.Task) != nil {
			turns = append(turns, turn)
		}
	}
	return turns
}

// ConfirmWake tells a plugin whether a wake-up that it is about to run is still needed. If the message names work that no longer
// needs it, the wake-up is dropped, and a new one is made for the rest.
func ConfirmWake(ctx context.Context, w *writer.Writer, agent, id string) (wire.WakeStanding, error) {
	return writer.Do(ctx, w, func(tx *writer.Tx) (wire.WakeStanding, error) {
		wake := tx.Wake(id)
		if wake == nil || wake.Agent != agent {
			return wire.WakeStanding{Dropped: true}, nil
		}
		for _, about := range wake.Commitments {
			tx.Isolate(about, func() {
				if c := tx.Commitment(about); wake.Outdated && c.Wake.ID == id {
					work.Observe(tx, work.Watchdog, c, commitment.WakeLost{Regrouped: true})
				}
			})
		}
		return wire.WakeStanding{Dropped: wake.Outdated}, nil
	})
}
