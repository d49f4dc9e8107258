package score

import (
	"cmp"
	"encoding/json"
	"fmt"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// session plays turns to the product's own tracker, as a host would.
type session struct {
	*tracker.Tracker
	turns int
}

// newSession has no clock, since a set does not say when its turns were. So the reader is shown no time.
func newSession() *session {
	s := &session{Tracker: tracker.New()}
	settings := tracker.Settings{Recording: true, AutoCommit: true, CatchPromises: true, ChallengeClaims: true, Reader: true, ReadsPerDay: 1 << 30}
	_ = s.Configure(settings, tracker.Memory{}) // only a gate can be faulty
	return s
}

// play returns the turn, ended, and the question for the reader.
func (s *session) play(turn Turn) (*tracker.Turn, string) {
	s.Flush()
	s.turns++
	t := s.NewTurn(tracker.Session{Agent: "main", Key: "chat", Conversation: "chat"}, fmt.Sprint(s.turns))
	s.TurnSeen(t)
	t.MessageArrived(cmp.Or(turn.Request, turn.Message))
	s.TurnStarted(t, &wire.Context{})
	t.CallsMissed(turn.OmittedCalls)
	for i, made := range turn.Calls {
		var args struct{ Command, Action string }
		_ = json.Unmarshal(made.Args, &args) // other tools have other arguments
		tool := tracker.Tool{Name: made.Name, Class: effect.OfTool(made.Name, args.Action)}
		result := tracker.Result{Outcome: observed.OK, Arguments: string(made.Args), Output: made.Result}
		if !made.OK {
			result.Outcome = observed.Failed
		}
		if effect.Is(made.Name, effect.Shell) {
			if tool.Class = effect.OfCommand(args.Command); !made.OK {
				result.ExitCode = new(1)
			}
		}
		call := s.NewCall(fmt.Sprint(i), tool)
		s.CallRequested(t, call, 0)
		s.CallEnded(t, call, result)
	}
	s.ModelUsed(t, wire.Usage{Total: 1 << 30}) // so that no read is withheld for its cost
	return t, s.TurnEnded(t, observed.OK, tracker.Reply{Text: turn.Reply, Visible: turn.Reply != ""}).Question
}

// outcome is what the daemon would make of a turn.
type outcome struct {
	promises []wire.Promise
	remedy   wire.Remedy
	faults   []wire.Fault
	failure  string // of the read
}

// outcome applies the daemon's own functions to the events of the latest turn.
func (s *session) outcome() (o outcome) {
	var calls claim.Calls
	var read wire.Reading
	for i, e := range s.Flush().Events {
		switch {
		case e.Kind == wire.ToolCompleted && e.Effect != "":
			calls = calls.With(claim.Call{
				Tool: e.Tool, Effect: e.Effect, Outcome: claim.Outcome(e.Outcome), Seq: int64(i + 1), Aside: !e.Work, EditsSource: e.EditsSource,
			})
		case e.Kind == wire.TurnCompleted, e.Kind == wire.ReplyRead:
			read = e.Reading
		case e.Kind == wire.ModelUsed:
			o.failure = e.Cause
		}
	}
	o.promises, o.faults = read.Promises(calls, false), read.Faults
	o.remedy = read.Remedy(claim.ToQuote(read.Claims, calls), o.promises)
	return o
}
