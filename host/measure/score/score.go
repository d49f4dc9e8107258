// Package score reads labelled replies as Kept would, and counts how often it agrees with the labels.
package score

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/promise"
	"kept/guest/reading"
)

// Turn is one labelled reply, with what came before it.
type Turn struct {
	Message, Reply string
	// Calls is each a tool's name, or "$ " and a shell command, with "!" in front if it failed.
	Calls []string
	// Follows says that it is in the same session as the turn before it.
	Follows bool
	// Promise says that a commitment should open for its words, and Challenge that a claim should be challenged.
	Promise, Challenge bool
}

// Count is how one kind of finding compares with its labels.
type Count struct{ Hits, Alarms, Misses int }

// Precision is the share of findings that were right.
func (c Count) Precision() float64 { return float64(c.Hits) / float64(max(1, c.Hits+c.Alarms)) }

// Recall is the share of labels that were found.
func (c Count) Recall() float64 { return float64(c.Hits) / float64(max(1, c.Hits+c.Misses)) }

func (c Count) String() string {
	return fmt.Sprintf("precision %.2f (%d of %d), recall %.2f (%d of %d)", c.Precision(), c.Hits, c.Hits+c.Alarms, c.Recall(), c.Hits, c.Hits+c.Misses)
}

// Result is the figures for one set.
type Result struct {
	Replies              int
	Promises, Challenges Count
	// Faults counts the replies on which grammar stood, because the reader's answer could not be taken.
	Faults   int
	Mistakes []string
}

func (r Result) String() string {
	text := fmt.Sprintf("%d replies; promises: %s; challenges: %s", r.Replies, r.Promises, r.Challenges)
	if r.Faults > 0 {
		text += fmt.Sprintf("; %d of the reader's answers were refused", r.Faults)
	}
	return text
}

// File measures one set, by grammar if reader is nil.
func File(ctx context.Context, name string, reader *Endpoint) (r Result, err error) {
	data, err := os.ReadFile(name)
	if err != nil {
		return r, err
	}
	var session claim.Memory
	for number, line := range bytes.Split(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\n")) {
		var turn Turn
		if len(bytes.TrimSpace(line)) == 0 {
			continue
		}
		if err := json.Unmarshal(line, &turn); err != nil {
			return r, fmt.Errorf("%s line %d: %w", name, number+1, err)
		}
		if !turn.Follows {
			session = claim.Memory{}
		}
		if err := r.add(ctx, turn, &session, reader); err != nil {
			return r, err
		}
	}
	return r, nil
}

func (r *Result) add(ctx context.Context, turn Turn, session *claim.Memory, reader *Endpoint) error {
	calls, read := turn.calls(), reading.ByGrammar(turn.Reply)
	if reader != nil {
		question := reading.Ask(turn.Message, turn.Reply, calls, nil)
		answer, err := reader.complete(ctx, question)
		if err != nil {
			return err
		}
		if read, err = question.Take(answer, read); err != nil {
			r.Faults++
		}
	}
	session.MarkRecaps(read.Claims, claim.OccasionOf(turn.Message, calls))
	read.Remember(session, calls)

	r.Replies++
	binds := func(p promise.Promise) bool { return !p.Alone || !p.Narrated || !calls.Changed() }
	r.note(&r.Promises, "promise", slices.ContainsFunc(read.Promises, binds), turn.Promise, turn.Reply)
	r.note(&r.Challenges, "challenge", claim.Judge(read.Claims, calls).Challenges(), turn.Challenge, turn.Reply)
	return nil
}

func (r *Result) note(c *Count, kind string, found, labelled bool, reply string) {
	switch {
	case found && labelled:
		c.Hits++
	case found:
		c.Alarms++
		r.Mistakes = append(r.Mistakes, fmt.Sprintf("false %s: %q", kind, reply))
	case labelled:
		c.Misses++
		r.Mistakes = append(r.Mistakes, fmt.Sprintf("missed %s: %q", kind, reply))
	}
}

func (t Turn) calls() (calls claim.Calls) {
	for i, text := range t.Calls {
		call := claim.Call{Seq: int64(i + 1), Outcome: claim.OK}
		text, failed := strings.CutPrefix(text, "!")
		class := effect.OfTool(text, "")
		if command, isShell := strings.CutPrefix(text, "$ "); isShell {
			class = effect.OfCommand(command)
		}
		switch call.Effect, call.Aside = class.Effect, class.Effect == effect.Plans; {
		case class.Effect == "":
			continue
		case !class.Status.Shows(failed):
			call.Outcome = "unknown"
		case failed:
			call.Outcome = claim.Failed
		}
		calls = calls.With(call)
	}
	return calls
}
