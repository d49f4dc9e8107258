package tracker

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"kept/guest/effect"
	"kept/guest/observed"
	"kept/guest/reading"
	"kept/guest/wire"
)

// Bounds on the texts that are held in memory for the reader. Sizes are in bytes.
const (
	// MaxResult is how much of a call's result is searched for the values that later calls used.
	MaxResult = 64 << 10
	// A turn has maxHeldCalls calls and maxHeldResults of their results, and only the latest maxHeldTurns have any.
	maxHeldCalls   = 60
	maxHeldResults = 256 << 10
	maxHeldTurns   = 32
	argumentRoom   = 1500
	// A session remembers this much of its earlier turns.
	maxEarlierCalls = 8
	earlierCallRoom = 120
	earlierRoom     = 1500
)

// transcript is what the reader is shown of a turn, apart from its words.
type transcript struct {
	calls  []reading.Call
	made   int // how many calls were noted
	missed int
	// owed and routines are the chat's when the turn began.
	owed     []reading.Owed
	routines []string
}

// history is what the reader is shown of a session's earlier turns.
type history struct {
	reply   string
	changes []reading.Call
}

// mayRead reports whether any of a turn's texts may be held for the reader.
func (tr *Tracker) mayRead(t *Turn) bool {
	return tr.settings.Reader && !t.Incognito && !t.Unattended
}

// noteContext takes what the daemon has said at a turn's start.
func (tr *Tracker) noteContext(t *Turn, c wire.Context) {
	tr.zone = time.FixedZone(cmp.Or(c.Zone, "UTC"), c.Offset)
	if !tr.mayRead(t) {
		return
	}
	tr.budgetWarned[t.Agent] = c.BudgetWarned
	for _, item := range slices.Concat(c.Questions, c.Owed) {
		owed := reading.Owed{ID: item.ID, Task: tr.withUnanswered(t, item), Due: tr.clock(item.Deadline), JobRuns: tr.clock(item.JobAt)}
		t.transcript.owed = append(t.transcript.owed, owed)
	}
	for _, r := range c.Routines {
		t.transcript.routines = append(t.transcript.routines, r.Name+", next run: "+cmp.Or(tr.clock(r.Next), "none"))
	}
}

func (tr *Tracker) clock(at time.Time) string {
	if at.IsZero() {
		return ""
	}
	return at.In(tr.zone).Format("Mon 2 Jan 2006 15:04")
}

// CallsMissed notes that the turn made n calls that the tracker is not told of, so that the reader knows it.
func (t *Turn) CallsMissed(n int) {
	t.transcript.missed += n
}

// noteCall holds a call that has ended, for the reader.
func (tr *Tracker) noteCall(t *Turn, c *Call, r Result, outcome observed.Outcome) {
	if !tr.mayRead(t) || t.ended {
		return
	}
	s := &t.transcript
	if !slices.Contains(tr.transcribed, t) {
		if tr.transcribed = append(tr.transcribed, t); len(tr.transcribed) > maxHeldTurns {
			tr.transcribed[0].transcript.calls, tr.transcribed = nil, slices.Clone(tr.transcribed[1:])
		}
	}
	s.made++
	call := reading.Call{
		Number: s.made, Tool: c.Name, Args: reading.Arguments(r.Arguments), Outcome: string(outcome),
		Changes: c.Class.Effect != effect.Looks && c.Class.Effect != effect.Plans,
	}.Cut(argumentRoom)
	call.Result = reading.Ends(r.Output, MaxResult)
	if r.ExitCode != nil && *r.ExitCode != 0 {
		call.Outcome += fmt.Sprint(", exit code ", *r.ExitCode)
	}
	if s.calls = append(s.calls, call); len(s.calls) > maxHeldCalls {
		s.calls = reading.WithoutLeast(s.calls)
	}
	room := maxHeldResults
	for i := range slices.Backward(s.calls) { // the earliest results give way
		result := &s.calls[i].Result
		if room -= len(*result); room < 0 && len(*result) > 2*argumentRoom {
			*result = reading.Ends(*result, argumentRoom)
		}
	}
}

// question gathers all that the reader is shown of a turn that has ended.
func (tr *Tracker) question(t *Turn) *reading.Question {
	s, before := &t.transcript, tr.session(t.Session).history
	q := &reading.Question{
		Woken: t.IsWake(),
		Owed:  s.owed, Routines: s.routines, EarlierCalls: before.changes, EarlierReply: before.reply,
		Message: t.message, Calls: s.calls, CallsLeftOut: s.missed + s.made - len(s.calls),
		Progress: t.speech.progress, Reply: t.speech.text,
	}
	if tr.now != 0 {
		q.Now = tr.clock(time.UnixMilli(tr.now)) + " " + tr.zone.String()
	}
	if trim := tr.settings.TrimPrompt; trim != nil {
		q.Message = strings.TrimSpace(trim(q.Message))
	}
	for _, step := range tr.OpenPlan(t) {
		if !step.Done {
			q.Plan = append(q.Plan, step.Text)
		}
	}
	for _, j := range t.reportsOn {
		if j.State == observed.JobEnded || j.result != "" {
			q.Jobs = append(q.Jobs, strings.TrimSpace(fmt.Sprintf("%s, %s: %s", j.Kind, cmp.Or(string(j.Outcome), "ended"), j.result)))
		}
	}
	return q
}

// noteHistory adds a turn that has ended to what its session's later turns are read with.
func (tr *Tracker) noteHistory(t *Turn, reply Reply) {
	if !tr.mayRead(t) {
		return
	}
	h := &tr.session(t.Session).history
	if t.speech.text != "" {
		h.reply = strings.Clone(reading.Ends(t.speech.text, earlierRoom))
	}
	for _, call := range t.transcript.calls {
		if call.Changes {
			call.Number = 0
			h.changes = append(slices.Clone(h.changes[max(0, len(h.changes)-maxEarlierCalls+1):]), call.Cut(earlierCallRoom))
		}
	}
	if j := cmp.Or(tr.Job(t.Session), tr.Job(t.Run)); j != nil {
		j.result = strings.Clone(reading.Ends(reply.ForAgent, earlierRoom))
	}
}
