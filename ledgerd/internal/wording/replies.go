package wording

import (
	"time"

	"kept/ledgerd/internal/text/display"
)

// Paused answers a person who has paused Kept.
func Paused(until, now time.Time) Message {
	return Message{Headline: "paused until " + display.Moment(until, now), Next: step("To end it sooner: %s", Act{Verb: Resume})}
}

// Resumed answers a person who has asked to end the pause.
func Resumed(wasPaused bool) Message {
	if !wasPaused {
		return Message{Headline: "Kept was not paused"}
	}
	return Message{Headline: "the pause is over"}
}

// Allowed answers a person who has let an agent go over its budget.
func Allowed(agent string) Message {
	return Message{Headline: "the routines and heartbeats of " + agent + " run again"}
}

// DecideGate tells a person who reads about a gate how to decide it.
func DecideGate(gate string) Step {
	id := display.ShortID(gate)
	return step("Next: %s, or %s", Act{Approve, id}, Act{Deny, id})
}
