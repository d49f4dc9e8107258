package stories

import (
	"fmt"
	"reflect"
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// fieldsHold checks what the comment of each field of a commitment says. A field that has no check here fails.
func (k *checker) fieldsHold(s writer.Snapshot, c *commitment.Commitment) error {
	was, seen := k.last[c.ID]
	if !seen {
		was = *c
	}
	k.last[c.ID] = *c
	holds := invariants(s, &was, c)
	for field := range reflect.TypeFor[commitment.Commitment]().Fields() {
		if !holds[field.Name] {
			return fmt.Errorf("%s breaks its invariant in\n%+v, which was\n%+v", field.Name, *c, was)
		}
	}
	return nil
}

func invariants(s writer.Snapshot, was, c *commitment.Commitment) map[string]bool {
	frozen := func(before, now any) bool { return was.Live() || reflect.DeepEqual(before, now) }
	own := func(seq int64) bool { return seq == 0 || s.Entry(seq).Commitment == c.ID }
	adopted := was.Terms.Origin == entry.FromTurn && (c.Terms.Origin == entry.FromSelf || c.Terms.Origin == entry.FromRequest)
	reworded := was.Terms
	reworded.Task = c.Terms.Task
	moved := c.Terms == reworded && c.IsReminder(s.Words(c.Terms.Task))
	stopped := c.Wait.On == commitment.OnPerson || c.Wait.On == commitment.AtGate
	waitsForOthers := c.Gate.ID != "" || c.Holder.Agent == party.Operator || c.Wait.On == commitment.OnBallots
	lostRule := slices.ContainsFunc(was.Gate.Rules, func(old entry.Steps) bool {
		return !slices.ContainsFunc(c.Gate.Rules, func(r entry.Steps) bool { return r.Rule == old.Rule })
	})
	return map[string]bool{
		"ID":    c.Terms.Origin != entry.FromTurn || s.Turn(c.ID) != nil,
		"First": c.First == was.First && c.First > 0 && own(c.First),
		"Last":  c.Last >= max(c.First, was.Last) && own(c.Last),
		"Terms": c.Terms == was.Terms || adopted || moved,
		"Due":   !c.Due.At.IsZero() && !c.Due.First.IsZero() && frozen(was.Due, c.Due),

		"Holder": c.Holder.Agent != "" && frozen(was.Holder, c.Holder),
		"Route": distinct(c.Route.Former, func(agent string) string { return agent }) &&
			distinct(c.Route.Askers, func(s commitment.Seat) commitment.Place { return s.Place }),
		"Wait": (c.Wait.On == "") == (c.End.State != "") && stopped == !c.Wait.StoppedAt.IsZero() &&
			(c.Wait.Escalation != nil) == (c.Live() && c.Holder.Agent == party.Operator && c.Wait.On == commitment.OnPerson),
		"End": c.Live() == (c.End == commitment.End{}) &&
			frozen(was.End.State, c.End.State) && frozen(was.End.At, c.End.At) && frozen(was.End.Outcome, c.End.Outcome),
		"Evidence": (c.Evidence != nil) == (c.End.State == commitment.Fulfilled || c.Terms.Origin == entry.FromClaim),
		"CheckAt":  !c.Live() || !c.CheckAt.IsZero() || waitsForOthers,

		"Jobs":         len(c.Jobs) <= commitment.MaxLinks && (c.Wait.On != commitment.OnJob || len(c.Jobs) > 0),
		"CatchUpUntil": c.CatchUpUntil.Equal(was.CatchUpUntil) || len(c.Jobs)+len(was.Jobs) > 0,
		"Gate":         !lostRule && (c.Gate.ID != "") == (c.Gate.Step != "") && (!c.Live() || (c.Gate.ID != "") == (c.Wait.On == commitment.AtGate)),
		"Votes": distinct(c.Votes.Ballots, func(b commitment.Ballot) string { return b.Agent }) &&
			(c.Votes.Ballots == nil || c.Gate.WasGated() || c.Terms.Origin == entry.FromBroadcast),
		"Poll": (c.Poll != commitment.Poll{}) == (c.Terms.Origin == entry.FromBallot),

		"Wake":   (c.Wake.ID == "") == (c.Wake.Reason == "") && (c.Wake.Turn == "" || c.Wake.ID != ""),
		"Paused": !c.Paused || s.Pause() != nil,
		"Told":   own(c.Told.Notice) && own(c.Told.Pending.Seq),
		"Notes":  len(c.Notes.All) <= commitment.MaxNotes,
		"Score":  frozen(was.Score, c.Score),
	}
}

func distinct[T any, K comparable](all []T, key func(T) K) bool {
	keys := map[K]bool{}
	for _, v := range all {
		keys[key(v)] = true
	}
	return len(keys) == len(all)
}
