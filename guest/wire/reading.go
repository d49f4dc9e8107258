package wire

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/guest/promise"
)

// Reading is what a turn's reply said. TurnCompleted has grammar's, and a ReplyRead that follows replaces all of it.
type Reading struct {
	// ByReader says that it is the reader's, which has seen the calls with their arguments and results.
	ByReader bool `json:"byReader,omitempty"`
	// Promise is later work that it promised, and MorePromises any other that differs from that.
	Promise      *Promise  `json:"promise,omitempty"`
	MorePromises []Promise `json:"morePromises,omitempty"`
	// Claims is what the reply says was done, and DoneClaims what the outcomes of the turn's dones say. A claim has its
	// sentence only if the calls do not support it, and never if challenges are turned off.
	Claims     []claim.Claim `json:"claims,omitempty"`
	DoneClaims []claim.Claim `json:"doneClaims,omitempty"`
	Admits     bool          `json:"admits,omitempty"`  // it says that the work was not done
	Foreign    bool          `json:"foreign,omitempty"` // it is not in English, and the reader is off
	// Settled is the owed work that the reply fulfils, withdraws or moves, according to the reader.
	Settled []Ending `json:"settled,omitempty"`
	// Faults is what the reader found wrong with the turn, [MaxFaults] at most.
	Faults []Fault `json:"faults,omitempty"`
	// Endings is what a wake-up's reply says of the work that it was woken for.
	Endings []Ending `json:"endings,omitempty"`
	// Says is the ending that its words give, whatever its tags. NoResult says that they plainly only stall, refuse or promise.
	Says     observed.Ending `json:"says,omitempty"`
	NoResult bool            `json:"noResult,omitempty"`
	// Setback says that it tells of something that went wrong, also if that was got round.
	Setback bool `json:"setback,omitempty"`
	// Replaces says that it, or the request, takes back the time of a reminder: "Make it 10, not 9."
	Replaces bool `json:"replaces,omitempty"`
}

// MaxFaults is how many faults of one turn are reported.
const MaxFaults = 6

// Fault is one thing that the reader found wrong with a turn. It has none of the reader's own words.
type Fault struct {
	Kind observed.FaultKind `json:"kind"`
	// Quote is words of the request for a part, and otherwise of the reply. A wrong value has its call's Tool instead.
	Quote string `json:"quote,omitempty"`
	Tool  string `json:"tool,omitempty"`
	// Muted says that it counts for the verdict and wakes nobody, as when challenges are turned off. It then has no quote.
	Muted bool `json:"muted,omitempty"`
}

// Promise is a spoken promise.
type Promise struct {
	Sentence string       `json:"sentence,omitempty"` // empty for an incognito session
	When     promise.When `json:"when"`
	Reminder bool         `json:"reminder,omitempty"`
	// Alone and Narrated are those of [promise.Promise].
	Alone    bool `json:"alone,omitempty"`
	Narrated bool `json:"narrated,omitempty"`
	// OfPlan says that it names a step which is left of the turn's plan.
	OfPlan bool `json:"ofPlan,omitempty"`
}

// Promises returns the promises that are still to be kept at the turn's end. "I'm starting on it now" is due at once,
// unless the turn really did start the work: it left a job running, or its calls did what the words describe.
func (r *Reading) Promises(calls claim.Calls, leavesJob bool) (promises []Promise) {
	if r.Promise == nil {
		return nil
	}
	for _, p := range append([]Promise{*r.Promise}, r.MorePromises...) {
		if p.When.Now && r.stopsWithOtherFault() {
			continue
		}
		started := leavesJob || p.Narrated && calls.Changed()
		if !p.When.Now || !started || !p.Alone {
			p.When.Now = p.When.Now && !started
			promises = append(promises, p)
		}
	}
	return promises
}

// stopsWithOtherFault reports whether a turn that stopped short is woken for a graver fault, which then covers that.
func (r *Reading) stopsWithOtherFault() bool {
	stopped := len(r.Waking(observed.FaultStopped))
	challenged := slices.ContainsFunc(r.Claims, func(c claim.Claim) bool { return c.Sentence != "" })
	return stopped > 0 && (challenged || len(r.Waking(observed.FaultKinds...)) > stopped)
}

// Waking returns the faults of some kinds for which the agent is to be woken.
func (r *Reading) Waking(kinds ...observed.FaultKind) []Fault {
	return slices.DeleteFunc(slices.Clone(r.Faults), func(f Fault) bool { return f.Muted || !slices.Contains(kinds, f.Kind) })
}

// Remedy is how a turn goes back to its agent. A turn has one, whatever its faults, and so gets one wake-up.
type Remedy int

// The remedies. Each covers the faults of those before it.
const (
	NoRemedy Remedy = iota
	// GoOn is a promise that is due in a minute, for a turn that announced its next step and ended.
	GoOn
	// AskAboutPart is a wake-up that asks whether a part of the request was left out on purpose.
	AskAboutPart
	// Challenge is a wake-up that asks the agent to check what it said or did.
	Challenge
)

// Remedy returns how the turn goes back. wanting is the claim that its calls do not support, or nil, and promises is what
// [Reading.Promises] returned.
func (r *Reading) Remedy(wanting *claim.Claim, promises []Promise) Remedy {
	switch {
	case wanting != nil || len(r.Waking(observed.FaultClaim, observed.FaultValue)) > 0:
		return Challenge
	case len(r.Waking(observed.FaultPart)) > 0:
		return AskAboutPart
	case slices.ContainsFunc(promises, func(p Promise) bool { return p.When.Now }):
		return GoOn
	}
	return NoRemedy
}
