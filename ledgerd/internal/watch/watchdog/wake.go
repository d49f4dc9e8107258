package watchdog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	// maxPerWake keeps a wake-up, and the entries of its turn's end, within one transaction.
	maxPerWake = 50
	// behind is how late a timer must be to show that the watchdog is still working through a backlog.
	behind = 250 * time.Millisecond
)

// wakeGroup is the commitments that one wake-up is for.
type wakeGroup struct {
	commitment.Place
	reason entry.WakeReason
	about  []*commitment.Commitment
}

// Wakes gives a gateway the wake-ups that wait for its agents. Each is given out once.
func Wakes(ctx context.Context, w *writer.Writer, p roster.Producer) ([]wire.Wake, error) {
	waiting, err := writer.Read(ctx, w, func(s writer.Snapshot) (bool, error) { return wakeGroups(s, p) != nil, nil })
	if err != nil || !waiting {
		return nil, err
	}
	return writer.Do(ctx, w, func(tx *writer.Tx) (wakes []wire.Wake, _ error) {
		for _, e := range wakeGroups(tx.Snapshot, p) {
			if tx.Full() {
				break
			}
			if wake, sent := send(tx, p.Gateway, e); sent {
				wakes = append(wakes, wake)
			}
		}
		return wakes, nil
	})
}

// wakeGroups groups what is due by conversation. New work gets a wake-up to itself, since the reply is its answer.
func wakeGroups(s writer.Snapshot, p roster.Producer) []wakeGroup {
	if s.Len(view.ToWake) == 0 {
		return nil
	}
	holders := slices.Clone(p.Agents)
	for _, q := range s.Config.Queues {
		holders = append(holders, party.Queue(q.Name))
	}
	var all []wakeGroup
	for _, holder := range holders {
		if agent := work.AgentToWake(s, holder); slices.Contains(p.Agents, agent) {
			all = append(all, wakeGroupsOf(s, holder, agent, p.Gateway)...)
		}
	}
	// All that fell due during a sleep is marked first, so that a conversation is woken once for it.
	if all != nil && s.First(view.TimersBetween(time.Time{}, s.Now.Add(-behind))) != nil {
		return nil
	}
	return all
}

func wakeGroupsOf(s writer.Snapshot, holder, agent, gateway string) []wakeGroup {
	const enough = 20
	var all []wakeGroup
	due := -1 // the group that gathers the current conversation's overdue work
	for c := range s.Commitments(view.ToWakeFor(holder)) {
		place := commitment.Place{Agent: agent, Conversation: cmp.Or(c.Conversation, party.Main(agent))}
		switch {
		case c.Gateway != "" && c.Gateway != gateway:
		case c.WakeFor == entry.WakeDue && due >= 0 && all[due].Place == place && len(all[due].about) < maxPerWake:
			all[due].about = append(all[due].about, c)
		case len(all) == enough:
			return all
		default:
			if c.WakeFor == entry.WakeDue {
				due = len(all)
			}
			all = append(all, wakeGroup{place, c.WakeFor, []*commitment.Commitment{c}})
		}
	}
	return all
}

// send spends one wake-up of the budgets on a group, if they allow.
func send(tx *writer.Tx, gateway string, e wakeGroup) (wire.Wake, bool) {
	id, day := uuid.NewString(), tx.Local().Format(time.DateOnly)
	affordable := tx.WakesOn(day, e.Agent) < tx.Config.WakesPerDay
	var woken []*commitment.Commitment
	for _, c := range e.about {
		if affordable && c.Wakes < commitment.MaxWakes {
			sent := work.Watchdog.Entry(entry.WakeSent, c.ID)
			sent.Obligor, sent.Gateway, sent.Conversation, sent.Wake, sent.Day, sent.Cause = e.Agent, gateway, e.Conversation, id, day, string(e.reason)
			work.Record(tx, c, sent)
			woken = append(woken, c)
			continue
		}
		work.Record(tx, c, work.Watchdog.Entry(entry.WakeWithheld, c.ID))
		if e.reason != entry.WakeDue && !c.Alerted { // what is due will expire, and alert, by itself
			work.Alert(tx, c, entry.AlertUnwoken)
		}
	}
	if woken == nil {
		return wire.Wake{}, false
	}
	e.about = woken
	return wire.Wake{ID: id, Agent: party.Local(e.Agent), Conversation: e.Conversation, Message: e.message(tx.Snapshot), NewWork: e.reason == entry.WakeNew}, true
}
