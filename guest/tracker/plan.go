package tracker

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/promise"
	"kept/guest/wire"
)

// How much of a plan is remembered: its first steps, and the beginning of each in bytes.
const (
	maxSteps    = 50
	maxStepText = 160
)

// Step is one line of a plan that an agent keeps with its host's tool.
type Step struct {
	Text string
	// Done says that it is finished or dropped.
	Done bool
}

// plan is the latest that a session's turns have written. Its words stay in memory.
type plan struct {
	steps    []Step
	progress observed.Progress
	chat     wire.Audience // of the turn that wrote it
}

// PlanChanged takes a turn's whole plan, in place of any earlier one. No steps means that the plan was cleared.
func (tr *Tracker) PlanChanged(t *Turn, steps []Step) {
	p := &plan{chat: t.Audience, progress: observed.Progress{Total: len(steps)}}
	for _, step := range steps {
		if step.Done {
			p.progress.Done++
		}
		if len(p.steps) < maxSteps {
			step.Text = strings.Clone(bounded.Text(step.Text, maxStepText))
			p.steps = append(p.steps, step)
		}
	}
	changed := t.plan == nil || t.plan.progress != p.progress
	t.plan, tr.session(t.Session).plan = p, p
	if changed && !t.ended {
		e := t.Event(wire.PlanChanged)
		e.Progress = t.progress()
		tr.Report(e)
	}
}

// OpenPlan returns the plan of the turn's session, if it has steps left and was written for the turn's chat.
func (tr *Tracker) OpenPlan(t *Turn) []Step {
	p := tr.session(t.Session).plan
	if p == nil || !p.progress.Unfinished() || p != t.plan && !p.chat.Same(t.Audience) {
		return nil
	}
	return p.steps
}

// progress is nil unless the turn itself has changed the plan.
func (t *Turn) progress() *observed.Progress {
	if t.plan == nil {
		return nil
	}
	return &t.plan.progress
}

// leavesSteps reports whether the turn worked on a plan, and stopped before its end without asking the person anything.
// A turn that only looked around and wrote a plan down has not worked on it: the plan may be all that was asked for.
func (t *Turn) leavesSteps() bool {
	if t.plan == nil || !t.plan.progress.Unfinished() || endsInQuestion(t.speech.text) {
		return false
	}
	return t.IsWake() || t.calls.Changed() || t.plan.progress.Done > 0
}

// namesStepLeft reports whether a sentence speaks of an unfinished step of the turn's plan.
func (t *Turn) namesStepLeft(sentence string) bool {
	return t.plan != nil && slices.ContainsFunc(t.plan.steps, func(s Step) bool { return !s.Done && promise.SharesSubject(sentence, s.Text) })
}

// questionMark does not match the mark in a web address.
var questionMark = regexp.MustCompile(`\?([^\w%&=]|$)|[？؟]`)

// endsInQuestion reports whether a text asks something near its end, in any language. Choices may follow the question.
func endsInQuestion(text string) bool {
	const near = 500 // bytes
	return questionMark.MatchString(text[max(0, len(text)-near):])
}
