// Package claim finds where a reply says that something was just done, such as "I sent the invoice", and compares that with the
// tool calls that ran.
//
// Only the daemon gives a verdict, with [Judge]. The tracker reports every claim, and uses [ToQuote] so that the sentence of a
// backed claim never reaches the disk.
package claim

import (
	"slices"

	"kept/guest/effect"
)

// Max is the most claims that are read in one reply.
const Max = 8

// Claim says that something was done.
type Claim struct {
	// Effect is that of a call which would have done it. [Unmade] stands for a tool call that was only written out.
	Effect   effect.Effect `json:"effect"`
	Sentence string        `json:"sentence,omitempty"`
	// Loose says that its verb can mean any kind of change. "Updated" is loose, but "saved" means a write.
	Loose bool `json:"loose,omitempty"`
	// Impersonal says that it does not say who acted, as in "The shop is deployed". The agent may only have read that
	// somewhere.
	Impersonal bool `json:"impersonal,omitempty"`
	// Attempt says that it does not say how the deed went: "I ran the tests".
	Attempt bool `json:"attempt,omitempty"`
	// OfPlan says that it may be about the agent's own plan or goal: "I've updated the plan".
	OfPlan bool `json:"ofPlan,omitempty"`
	// Recap says that it may be about an earlier turn or a job, as in "I already sent it". Earlier is the outcome of the
	// matching earlier call, if there is a record of one.
	Recap   bool    `json:"recap,omitempty"`
	Earlier Outcome `json:"earlier,omitempty"`
	// ByReader says that the reader found it, and not grammar. The daemon treats both alike.
	ByReader bool `json:"-"`

	clause string // of Sentence, if grammar has read it
}

// Bare reports whether the claim names no action, as in "Done."
func (c Claim) Bare() bool {
	return c.Effect == effect.Other && c.Loose
}

// Unmade is the effect of a claim that no call can fit.
const Unmade effect.Effect = "unmade"

// Outcome is how a call ended. Any other than these two leaves that unknown.
type Outcome string

// The outcomes that are known.
const (
	OK     Outcome = "ok"
	Failed Outcome = "failed"
)

// Call is a tool call that has ended.
type Call struct {
	Effect  effect.Effect `json:"effect"`
	Outcome Outcome       `json:"outcome"`
	Tool    string        `json:"tool,omitempty"`
	Seq     int64         `json:"seq"` // later calls have greater ones
	// Aside says that the call does not count as work, but can still support a claim. Examples are a message to the turn's own
	// chat, an update of the plan, and one of Kept's tools.
	Aside bool `json:"aside,omitempty"`
	// EditsSource says that it changed the project's source code, so that an earlier test run is [Stale].
	EditsSource bool `json:"editsSource,omitempty"`
}

// Calls is the calls that can affect a verdict: for each effect, the latest call and the latest successful one. Writes to an
// outside service are kept apart from local ones, and the latest edit of source is always kept.
type Calls []Call

// With returns the calls after one more. It leaves calls as they are.
func (calls Calls) With(call Call) Calls {
	outdated := func(c Call) bool {
		sameSort := c.Effect == call.Effect && c.Aside == call.Aside && c.writesOutside() == call.writesOutside()
		return sameSort && (c.Outcome != OK || call.Outcome == OK) && (!c.EditsSource || call.EditsSource)
	}
	return append(slices.DeleteFunc(slices.Clone(calls), outdated), call)
}

func (calls Calls) latest(wanted func(Call) bool) (latest Call, found bool) {
	for _, c := range calls {
		if wanted(c) && (!found || c.Seq > latest.Seq) {
			latest, found = c, true
		}
	}
	return latest, found
}

// HasSuccessfulRead reports whether a read-only call, such as a search, succeeded.
func (calls Calls) HasSuccessfulRead() bool {
	return calls.succeeded(effect.Looks)
}

func (calls Calls) succeeded(e effect.Effect) bool {
	return slices.ContainsFunc(calls, func(c Call) bool { return c.Effect == e && c.Outcome == OK })
}

// Changed reports whether a work call that is not read-only succeeded.
func (calls Calls) Changed() bool {
	return slices.ContainsFunc(calls, func(c Call) bool { return c.Effect != effect.Looks && c.Outcome == OK && !c.Aside })
}

// fit returns the call that matches a claim, or the zero Call. sure says that the call is known to do what is claimed, so its
// outcome decides. For "I sent it", a call that sends a message is sure. A script is not: it neither proves nor disproves the
// claim.
func (calls Calls) fit(claim Claim) (call Call, sure bool) {
	if claim.Effect == Unmade {
		return Call{}, false
	}
	if own, found := calls.latest(func(c Call) bool { return c.Effect == claim.Effect && (!c.Aside || c.Outcome == OK) }); found {
		// The effect "other" covers many actions. After `git push`, a script may be the real attempt to deploy.
		script, ran := calls.latest(func(c Call) bool { return c.Effect == effect.Unknown })
		if claim.Effect == effect.Other && ran && script.Seq > own.Seq && script.Outcome != own.Outcome {
			return script, false
		}
		return calls.afterEdits(claim, own)
	}
	for _, fits := range []func(Call) bool{
		func(c Call) bool { return claim.Loose && !c.Aside && c.changes() && c.Outcome == OK },
		func(c Call) bool { return claim.Loose && !c.Aside && c.changes() && c.Outcome != Failed },
	} {
		if call, found := calls.latest(fits); found {
			return call, true
		}
	}
	call, _ = calls.latest(func(c Call) bool { return c.mayHaveDone(claim) })
	return call, false
}

func (c Call) changes() bool {
	return c.Effect.IsDeed() && c.Effect != effect.Tests
}

// writesOutside reports whether the call changes a record in another service, as create_calendar_event does.
func (c Call) writesOutside() bool {
	if c.Effect != effect.Writes || c.Tool == "" {
		return false
	}
	_, builtIn := effect.Lookup(c.Tool)
	return !builtIn
}

// mayHaveDone reports whether a call with a different effect from the claim's could still have done what is claimed.
func (c Call) mayHaveDone(claim Claim) bool {
	switch {
	case c.Effect == effect.Unknown && !c.Aside: // even one that failed may have done it first
		return true
	case c.Outcome == Failed:
		return false
	case c.Aside: // "I've added it to my list", after casehub_commit
		return claim.Loose && (c.changes() || c.Effect == effect.Unknown) || claim.OfPlan && c.Effect == effect.Plans
	case c.writesOutside() && (claim.Effect == effect.Schedules || claim.Impersonal): // a calendar reminds, and a help desk notifies
		return true
	}
	return c.Effect == effect.Other || claim.Effect == effect.Other && c.changes()
}
