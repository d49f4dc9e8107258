// Package effect classes a tool call by one fixed word, from the tool's name and a shell command's syntax. The word is
// all that is recorded of what the call does.
//
// Every list here is an allow-list: a call that is in none has the effect [Unknown], and is not harmless.
package effect

import "slices"

// Effect is what a call does to the world.
type Effect string

// The effects.
const (
	Looks     Effect = "looks" // thinking and calculating too
	Writes    Effect = "writes"
	Sends     Effect = "sends"
	Tests     Effect = "tests"
	Schedules Effect = "schedules"
	Other     Effect = "other"   // a known deed of another kind: it books, pays, deploys, restarts
	Plans     Effect = "plans"   // a plan, a goal, a question to the person: no work
	Unknown   Effect = "unknown" // a script, or a tool whose name does not say. It may do anything, or nothing.
)

// lints is the effect of a linter or a type checker while a command is being classed. Beside tests it changes nothing.
// Alone it is recorded as [Unknown], since it says nothing of the tests.
const lints Effect = "lints"

// Known reports whether e is one of the effects.
func (e Effect) Known() bool {
	return e.IsDeed() || e == Looks || e == Plans || e == Unknown
}

// IsDeed reports whether e is something that a reply can claim to have done.
func (e Effect) IsDeed() bool {
	return slices.Contains([]Effect{Writes, Sends, Tests, Schedules, Other}, e)
}

// Class is all that is read of one call.
type Class struct {
	Effect Effect
	// Harmless says that the call only looks, tests, writes local files or keeps the agent's own notes, so that it
	// can be repeated on a guess.
	Harmless bool
	Status   Status
}

// Status is how much a call's success or failure says of its effect. The later of two says less.
type Status int

// The statuses.
const (
	Shown Status = iota
	// FailureShown is for a script that is only named like a test: if it succeeds, it may have been empty.
	FailureShown
	// Hidden is for a command whose exit status is that of another program, as in `npm test | tail`.
	Hidden
)

// Shows reports whether a call that has failed, or has succeeded, shows by that how its deed went.
func (s Status) Shows(failed bool) bool {
	return s == Shown || s == FailureShown && failed
}

// The classes that the tables use.
var (
	look       = Class{Effect: Looks, Harmless: true}
	test       = Class{Effect: Tests, Harmless: true}
	lint       = Class{Effect: lints, Harmless: true}
	localWrite = Class{Effect: Writes, Harmless: true}
	change     = Class{Effect: Writes} // of something that is no local file, or a deletion
	send       = Class{Effect: Sends}
	schedule   = Class{Effect: Schedules}
	deed       = Class{Effect: Other}
	note       = Class{Effect: Plans, Harmless: true}
	unknown    = Class{Effect: Unknown}
	// chore is harmless, and proves nothing: a build, or closing a tab.
	chore = Class{Effect: Unknown, Harmless: true}
)
