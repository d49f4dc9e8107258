package stories

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/stories/ledgertest"
)

// claimStandsOnACall wants a successful call behind each claim that its agent closes as true.
func claimStandsOnACall(s writer.Snapshot, e *entry.Entry) error {
	byAgent := e.Kind == entry.Fulfilled && party.IsAgent(e.Actor)
	if byAgent && s.Commitment(e.Commitment).Terms.Origin == entry.FromClaim && e.Evidence.Ran == e.Evidence.Failed {
		return fmt.Errorf("in entry %d a claim stands with no call", e.Seq)
	}
	return nil
}

// scoreIsTrue counts the work again: what is unconfirmed is in the score as that, and never as kept.
func (k *checker) scoreIsTrue() (err error) {
	k.Look(k.t, func(s writer.Snapshot) {
		var want, got view.Tally
		for c := range s.In(view.All) {
			decided := slices.Contains([]string{entry.CauseApproval, entry.CausePassed}, c.End.Cause)
			switch {
			case c.State() != commitment.Fulfilled || !c.Counts():
			case c.Evidence.Unconfirmed && !decided:
				want.Unconfirmed++
				k.reached["not-confirmed"] = true
			case !c.Score.Late:
				want.Kept++
			}
		}
		for _, t := range s.Tallies(ledgertest.Start.AddDate(0, 0, -1)) {
			got = got.Plus(t)
		}
		if got.Kept != want.Kept || got.Unconfirmed != want.Unconfirmed {
			err = fmt.Errorf("the score is %+v, and the commitments give %+v", got, want)
		}
	})
	return err
}

func TestNoRunOfStallsGoesOnForEver(t *testing.T) {
	t.Parallel()
	words := []string{
		"Sorry, on it, you'll have it shortly.", "Still at it.", "One moment.", "I'll send you the report in 3 minutes.",
		"The line is slow. I'll send you the report in 1 hour.", "I couldn't get it. I'll try again in 5 minutes.",
	}
	tags := []string{"", "[[kept: done]]", "[[kept: later 2m]]", "[[kept: later]]"}
	calls := []string{"", "", "tool $ ok run=ls", "done $", "block $ reason=busy blockedUntil=2m", "checkpoint $ note=soon"}
	for seed := range uint64(25) {
		dice := rand.New(rand.NewPCG(seed, 3))
		pick := func(from []string) string { return from[dice.IntN(len(from))] }
		w := newWorld(t, "")
		history := []string{"terse", "stride 10m", "gateway start main", "turn t main from=ann", `end t ok reply="I'll send you the report in 5 minutes."`}
		told := w.play(strings.Join(history, "\n"))
		for round := 0; round < 200 && !strings.Contains(told, "ALERT"); round++ {
			moves := []string{"advance 2m"}
			for _, wake := range w.gateway.holding {
				moves = append(moves, "turn $ "+wake, pick(calls), fmt.Sprintf(`end $ ok reply="%s %s"`, pick(words), pick(tags)))
			}
			moves = slices.DeleteFunc(moves, func(move string) bool { return move == "" })
			history = append(history, strings.ReplaceAll(strings.Join(slices.Concat(moves[1:], moves[:1]), "\n"), "$", fmt.Sprint("r", round)))
			told += w.play(history[len(history)-1])
		}
		var score view.Tally
		w.Look(t, func(s writer.Snapshot) {
			for _, day := range s.Tallies(ledgertest.Start) {
				score = score.Plus(day)
			}
		})
		if sent := strings.Count(told, "CHAT ann"); sent > commitment.MaxWakes || score.Expired != 1 || score.Kept+score.Late > 0 {
			t.Errorf("%d messages and the score %+v, after:\n%s", sent, score, strings.ReplaceAll(strings.Join(history, "\n"), "advance 2m\n", ""))
		}
		w.Close()
	}
}
