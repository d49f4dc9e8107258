package tracker

import (
	"encoding/json"
	"slices"
	"strings"

	"kept/guest/briefing"
	"kept/guest/claim"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// A wake-up is given the request that it came from. The daemon does not have those words, so the tracker holds them, in
// memory only, for the latest turns that left something owed.
const (
	maxRemembered = 200
	// maxUnanswered is how many of them one chat's unanswered messages may be, so that a flood pushes nothing else out.
	maxUnanswered = 5
	// maxDeeds is how many of a turn's calls are remembered, and deedRoom how many bytes of each one's arguments.
	maxDeeds = 12
	deedRoom = 160
)

// remembered is one turn's request, and what the turn did about it.
type remembered struct {
	turn       string
	chat       wire.Audience
	text       string
	deeds      []string
	steps      []Step
	unanswered bool
}

// rememberRequest is called for a turn that has ended, and again when its reply has been read.
func (tr *Tracker) rememberRequest(t *Turn) {
	if t.outcome == observed.OK && t.Request.lack == "" { // it has dealt with what its person had written in vain
		tr.requests = slices.DeleteFunc(tr.requests, func(r *remembered) bool {
			return r.unanswered && r.chat.Same(t.Audience) && (t.IsWake() || r.chat.Person == t.Audience.Person)
		})
	}
	s := &t.speech
	mayBeWoken := t.Request.lack != "" || t.committed || t.startedJobs != nil || s.Promises != nil || s.Faults != nil ||
		claim.ToQuote(s.Claims, t.calls) != nil
	if !mayBeWoken || t.Audience.Person == "" || slices.ContainsFunc(tr.requests, func(r *remembered) bool { return r.turn == t.ID }) {
		return
	}
	r := &remembered{
		turn: t.ID, chat: t.Audience, text: strings.Clone(bounded.Text(strings.TrimSpace(tr.requestText(t)), maxRequestText)),
		deeds: t.deeds(), unanswered: t.Request.lack == observed.NoAnswer,
	}
	if t.plan != nil && t.plan.progress.Unfinished() {
		r.steps = t.plan.steps
	}
	tr.requests = append(tr.requests, r)
	if others := tr.unansweredWith(r); len(others) > maxUnanswered { // the first is the one that the wake-up will name
		tr.requests = slices.DeleteFunc(tr.requests, func(other *remembered) bool { return other == others[1] })
	}
	tr.requests = slices.Delete(tr.requests, 0, max(0, len(tr.requests)-maxRemembered))
}

// unansweredWith returns the unanswered messages of r's chat, oldest first, if r is one.
func (tr *Tracker) unansweredWith(r *remembered) []*remembered {
	return slices.DeleteFunc(slices.Clone(tr.requests), func(other *remembered) bool {
		return !r.unanswered || !other.unanswered || !other.chat.Same(r.chat)
	})
}

// withUnanswered is an item's task and, if that is a message of t's chat which got no answer, its words. Without them the
// reader could not tell whether t has answered it.
func (tr *Tracker) withUnanswered(t *Turn, item wire.Item) string {
	for _, r := range tr.requests {
		if r.turn == item.ID && r.unanswered && r.chat.Same(t.Audience) && item.Task != "" {
			return item.Task + ": " + r.text
		}
	}
	return item.Task
}

// deeds describes the turn's latest calls that may have changed something.
func (t *Turn) deeds() (deeds []string) {
	for _, call := range t.transcript.calls {
		if call.Changes {
			arguments, _ := json.Marshal(call.Args) // which was decoded from JSON
			deeds = append(deeds, briefing.Quote(call.Tool+" "+string(arguments), deedRoom)+": "+call.Outcome)
		}
	}
	return slices.Clone(deeds[max(0, len(deeds)-maxDeeds):])
}

// Recall returns the lines to add to a wake-up's message: what the person wrote to the turns of [wire.Wake.Turns], and what
// those did. It leaves out what is no longer in memory.
func (tr *Tracker) Recall(turns []string) string {
	var lines []string
	var unanswered *remembered
	for _, r := range tr.requests {
		asked := slices.Contains(turns, r.turn)
		if asked && r.unanswered {
			unanswered = r
		}
		// The same wake-up answers all that the chat has since written in vain.
		if asked || unanswered != nil && r.unanswered && r.chat.Same(unanswered.chat) {
			lines = append(lines, r.lines(len(turns))...)
		}
	}
	return strings.Join(lines, "\n")
}

// lines gives a request less room, and no deeds, if it is one of several.
func (r *remembered) lines(among int) (lines []string) {
	if r.text != "" {
		lines = append(lines, "They had written: "+briefing.Quote(r.text, maxRequestText/among))
	}
	if among > 1 {
		return lines
	}
	if r.deeds != nil {
		lines = append(lines, "Calls that you made then, and must not repeat if they worked: "+strings.Join(r.deeds, "; "))
	}
	for _, step := range r.steps {
		lines = append(lines, map[bool]string{true: "Step done: ", false: "Step left then: "}[step.Done]+briefing.Quote(step.Text, maxStepText))
	}
	return lines
}
