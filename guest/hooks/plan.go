package hooks

import (
	"slices"

	"kept/guest/tracker"
)

// planUpdate is an event of the stream "plan". Every runtime gives it for progress_card, and Codex for its own tool too.
type planUpdate struct {
	runIDs
	Steps Texts `from:"event.data.steps" max:"reply" if:"conversation"`
}

// planChanged reads the steps from their values, among which each status comes just before its step.
func (g *Guest) planChanged(in *planUpdate) {
	t := g.find(&in.runIDs)
	if t == nil || in.Steps.Incomplete || !g.settings.ConversationAccess || !g.records(t.Agent) {
		return
	}
	var steps []tracker.Step
	for pair := range slices.Chunk(in.Steps.Texts, 2) {
		if len(pair) == 2 {
			steps = append(steps, tracker.Step{Text: pair[1], Done: pair[0] == "completed"})
		}
	}
	g.tracker.PlanChanged(t.Turn, steps)
}
