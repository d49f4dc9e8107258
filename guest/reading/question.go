package reading

import (
	_ "embed" // for the reader's prompt
	"encoding/json"
	"slices"
	"strings"
	"unicode/utf8"
)

// Instructions is the reader's prompt.
//
//go:embed reader.md
var Instructions string

// MaxShown is how many characters the reader gets for one turn, its prompt included.
const MaxShown = 12_000

// Question is a turn as the reader is shown it. [Question.String] cuts it to size. The prompt explains the fields.
type Question struct {
	Now          string   `json:"now,omitempty"`
	Woken        bool     `json:"woken,omitempty"`
	Owed         []Owed   `json:"owed,omitempty"`
	Routines     []string `json:"routines,omitempty"`
	EarlierCalls []Call   `json:"earlierCalls,omitempty"`
	EarlierReply string   `json:"earlierReply,omitempty"`
	Message      string   `json:"message"`
	Jobs         []string `json:"jobs,omitempty"`
	Calls        []Call   `json:"calls"`
	CallsLeftOut int      `json:"callsLeftOut,omitempty"`
	Plan         []string `json:"plan,omitempty"`
	Progress     string   `json:"progress,omitempty"`
	Reply        string   `json:"reply"`
}

// Owed is a commitment as the reader is shown it.
type Owed struct {
	ID   string `json:"id"`
	Task string `json:"task"`
	Due  string `json:"due,omitempty"`
	// JobRuns is when the job that is to do the work will really run.
	JobRuns string `json:"jobRuns,omitempty"`
}

// Call is a tool call as the reader is shown it.
type Call struct {
	Number  int    `json:"call,omitempty"` // from 1 in each turn
	Tool    string `json:"tool"`
	Args    any    `json:"args,omitempty"` // a text, or what encoding/json decodes
	Outcome string `json:"outcome"`
	Result  string `json:"result,omitempty"`
	// Changes says that it may have done more than look.
	Changes bool `json:"-"`
}

// A text's room is in bytes. Each kind of text gets a multiple of a result's room.
const (
	mostRoom = 3000
	// leastRoom is where calls begin to be left out, since less of each would say nothing.
	leastRoom = 100
)

// String returns the question as the model reads it: JSON that fits in [MaxShown] beside the prompt.
func (q Question) String() string {
	limit, sought := MaxShown-utf8.RuneCountInString(Instructions), q.values()
	for room := mostRoom; ; {
		text := encode(q.cut(room, sought))
		excess := utf8.RuneCountInString(text) - limit
		switch {
		case excess <= 0:
			return text
		case room <= leastRoom && len(q.Calls) > 2:
			q.leaveOutCalls(min(1+excess/(4*leastRoom), len(q.Calls)-2))
		default:
			room = room * 2 / 3
		}
	}
}

// cut returns the question with each text cut to its share. With no room at all, next to nothing is left.
func (q Question) cut(room int, sought []string) Question {
	q.Reply, q.Message = Ends(q.Reply, min(24*room, 12_000)), Ends(q.Message, min(12*room, 6000))
	q.Progress, q.EarlierReply = Ends(q.Progress, 3*room), Ends(q.EarlierReply, min(4*room, 1500))
	q.Jobs = cutEach(q.Jobs, room/25, func(job string) string { return Ends(job, 4*room) })
	short := func(text string) string { return Ends(text, min(room, 200)) }
	q.Plan, q.Routines = cutEach(q.Plan, room/10, short), cutEach(q.Routines, room/20, short)
	q.Owed = cutEach(q.Owed, min(room/10, maxOwed), func(o Owed) Owed {
		o.Task = short(o.Task)
		return o
	})
	q.EarlierCalls = cutEach(q.EarlierCalls[max(0, len(q.EarlierCalls)-room/25):], room, func(c Call) Call { return c.Cut(min(room, 200)) })
	q.Calls = cutEach(q.Calls, room, func(c Call) Call {
		shown := c.Cut(min(room, 600))
		if c.Changes {
			shown = c.Cut(min(2*room, 1500))
		}
		shown.Result = around(c.Result, sought, room)
		return shown
	})
	return q
}

// maxOwed is how many commitments are shown, the most urgent first.
const maxOwed = 20

func cutEach[T any](all []T, most int, cut func(T) T) []T {
	shown := []T{}
	for _, item := range all[:min(len(all), most)] {
		shown = append(shown, cut(item))
	}
	return shown
}

// leaveOutCalls drops the n calls that matter least: the earliest that only looked and succeeded, and then the earliest.
func (q *Question) leaveOutCalls(n int) {
	q.Calls, q.CallsLeftOut = slices.Clone(q.Calls), q.CallsLeftOut+n
	for range n {
		q.Calls = WithoutLeast(q.Calls)
	}
}

// WithoutLeast removes one call in place: the earliest that neither changed anything nor gave a value to a call that did,
// or else the earliest.
func WithoutLeast(calls []Call) []Call {
	sought := Question{Calls: calls}.values()
	i := max(0, slices.IndexFunc(calls[:len(calls)-1], func(c Call) bool {
		return !c.Changes && !slices.ContainsFunc(sought, func(value string) bool { return strings.Contains(c.Result, value) })
	}))
	return slices.Delete(calls, i, i+1)
}

func encode(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // it holds only what JSON can
	return strings.TrimSpace(text.String())
}
