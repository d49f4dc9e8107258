package tracker_test

import (
	"slices"
	"testing"

	"kept/guest/effect"
	"kept/guest/observed"
	"kept/guest/risk"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// These tests play a host that has no chats, and its own names for sessions and tools.

func startTurn(t *testing.T, s tracker.Settings) (*tracker.Tracker, *tracker.Turn) {
	t.Helper()
	tr := tracker.New()
	s.Gateway, s.Recording, s.AutoCommit, s.CatchPromises, s.ChallengeClaims = "laptop", true, true, true, true
	if err := tr.Configure(s, tracker.Memory{}); err != nil {
		t.Fatal(err)
	}
	tr.SetTime(1000)
	turn := tr.NewTurn(tracker.Session{Agent: "coder", Key: "7f3a", Conversation: "7f3a"}, "prompt-1")
	tr.TurnSeen(turn)
	turn.MessageArrived("Please run the tests, and watch the deploy.")
	tr.TurnStarted(turn, &wire.Context{})
	return tr, turn
}

func wantKinds(t *testing.T, events []wire.Event, want ...wire.Kind) {
	t.Helper()
	var got []wire.Kind
	for _, e := range events {
		got = append(got, e.Kind)
	}
	if !slices.Equal(got, want) {
		t.Fatalf("the events are %v, want %v", got, want)
	}
}

func TestATurnWithACallAPromiseAndAClaim(t *testing.T) {
	const claimed, promised = "I ran the tests and they pass.", "I'll check the deploy in 10 minutes."
	// Only a claim that the call does not back may leave the tracker as text.
	for outcome, quoted := range map[observed.Outcome]string{observed.OK: "", observed.Failed: claimed} {
		t.Run(string(outcome), func(t *testing.T) {
			tr, turn := startTurn(t, tracker.Settings{})
			call := tr.NewCall("toolu_1", tracker.Tool{Name: "Bash", Class: effect.OfCommand("go test ./...")})
			tr.CallRequested(turn, call, 0)
			tr.CallEnded(turn, call, tracker.Result{Outcome: outcome})
			tr.SetTime(2000)
			if next := tr.TurnEnded(turn, observed.OK, tracker.Reply{Text: claimed + " " + promised, Visible: true}); next != (tracker.Next{}) {
				t.Errorf("the host is asked for %+v", next)
			}

			events := tr.Flush().Events
			wantKinds(t, events, wire.SessionStarted, wire.TurnStarted, wire.ToolRequested, wire.ToolCompleted, wire.TurnCompleted)
			requested, completed, end := events[2], events[3], events[4]
			if !requested.Opens || requested.Turn != turn.ID {
				t.Errorf("the call did not open the turn's commitment: %+v", requested)
			}
			if completed.Effect != effect.Tests || completed.Outcome != outcome {
				t.Errorf("the call ended as %+v", completed)
			}
			if end.At != 2000 || !end.Replied || end.Promise == nil || end.Promise.Sentence != promised || end.Promise.When.Seconds != 600 {
				t.Errorf("the promise is %+v in %+v", end.Promise, end)
			}
			if len(end.Claims) != 1 || end.Claims[0].Effect != effect.Tests || end.Claims[0].Sentence != quoted {
				t.Errorf("the claims are %+v, want one about tests with the sentence %q", end.Claims, quoted)
			}
		})
	}
}

func TestAJobIsReportedOnlyIfItOutlastsItsTurn(t *testing.T) {
	tr, turn := startTurn(t, tracker.Settings{})
	call := tr.NewCall("toolu_1", tracker.Tool{Name: "Bash", Class: effect.OfCommand("make")})
	quick := tr.JobStarted(turn, call, wire.Task{Kind: observed.JobCommand, Ref: "quick", Session: turn.Session})
	slow := tr.JobStarted(turn, call, wire.Task{Kind: observed.JobCommand, Ref: "slow", Session: turn.Session})
	tr.JobEnded(quick, tracker.JobOutcome(true), turn)
	tr.TurnEnded(turn, observed.OK, tracker.Reply{})
	tr.JobEnded(slow, tracker.JobOutcome(false), nil)

	events := tr.Flush().Events
	wantKinds(t, events, wire.SessionStarted, wire.TurnStarted, wire.JobChanged, wire.TurnCompleted, wire.JobChanged)
	if left, ended := events[2].Jobs[0], events[4].Jobs[0]; left.Ref != "slow" || left.State != observed.JobRunning || ended.ID != left.ID || ended.State != observed.JobEnded {
		t.Errorf("the job was left as %+v, and ended as %+v", left, ended)
	}
}

func TestAnApprovalCoversOnlyItsOwnArguments(t *testing.T) {
	tr, turn := startTurn(t, tracker.Settings{Gates: []risk.Rule{{Tool: "Bash", Pattern: "deploy"}}})
	call := tr.NewCall("toolu_1", tracker.Tool{Name: "Bash"})
	asks := func(command string) bool {
		action := tracker.Action{Action: risk.Action{Agent: turn.Agent, Tool: "Bash", Texts: []string{command}}}
		d := tr.CallGated(turn, call, action, tr.Classify(action))
		return d.Gated && !d.Block
	}
	if !asks("deploy staging") {
		t.Fatal("nobody is asked about a gated call")
	}
	tr.CallDecided(turn, call, observed.Approved, "yes")
	if asks("deploy staging") || !asks("deploy production") {
		t.Error("the approval must cover staging, and not production")
	}
}
