package claim

import (
	"kept/guest/effect"
)

// Verdict is how well the calls support a done. A greater value is worse.
type Verdict int

// The verdicts.
const (
	Backed Verdict = iota
	Unknown
	Unbacked
	Doubtful
)

// Finding is a verdict, with the claim and the call that decided it.
type Finding struct {
	Verdict Verdict
	// Claim is the one that decided it, or nil if there was none. Call is the call that did, or the zero Call.
	Claim *Claim
	Call  Call
	// Unsure says that Call is not known to do what is claimed. It may be a script or a read-only call.
	Unsure bool
}

// Challenges reports whether the agent should be asked to check a claim, because it is unbacked or doubtful.
func (f Finding) Challenges() bool {
	return f.Claim != nil && f.Verdict >= Unbacked
}

// Judge returns the worst verdict of any claim. If the agent claimed nothing, its last work call that is not read-only decides.
// If it made only read-only calls, the verdict is Backed. If it made no work calls, it is Unbacked.
func Judge(claims []Claim, calls Calls) Finding {
	var worst Finding
	for i := range claims {
		if f, counts := claims[i].judge(calls); counts && (worst.Claim == nil || f.Verdict > worst.Verdict || f.Verdict == worst.Verdict && f.Unsure) {
			worst = f
		}
	}
	if worst.Claim != nil {
		return worst
	}
	if call, found := calls.latest(func(c Call) bool { return !c.Aside && c.Effect != effect.Looks }); found {
		return Finding{Verdict: verdictOf(call.Outcome), Call: call}
	}
	if look, found := calls.latest(func(c Call) bool { return !c.Aside }); found {
		return Finding{Verdict: Backed, Call: look}
	}
	return Finding{Verdict: Unbacked}
}

// ToQuote returns the one claim whose sentence the daemon may need for a challenge, or nil. The sentences of all other
// claims stay in the tracker. calls is those of the claims' own turn.
func ToQuote(claims []Claim, calls Calls) *Claim {
	if f := Judge(claims, calls); f.Challenges() {
		return f.Claim
	}
	return nil
}

// judge returns the finding for one claim. counts is false if the calls show that the words are no claim: "Done." after only a
// search may just mean that the search is done.
func (c *Claim) judge(calls Calls) (f Finding, counts bool) {
	call, sure := calls.fit(*c)
	switch {
	case sure && call.Outcome == OK:
		return Finding{Verdict: Backed, Claim: c, Call: call}, true
	case c.Recap && c.earlier(calls) == OK && (call.Effect != c.Effect || c.Impersonal):
		return Finding{Verdict: Backed, Claim: c}, true
	case sure && (c.Attempt || c.Recap && c.Effect == effect.Writes && calls.succeeded(c.Effect)):
		// "I ran the tests" is true of a run that failed. "I already removed them" may explain why a second removal did.
		return Finding{Verdict: Unknown, Claim: c, Call: call, Unsure: true}, true
	case sure, c.Bare() && call.Outcome == Failed: // "Done." names no deed, so it is in doubt after any call that failed
		return Finding{Verdict: verdictOf(call.Outcome), Claim: c, Call: call}, true
	case call != Call{}:
		return Finding{Verdict: Unknown, Claim: c, Call: call, Unsure: true}, true
	case c.Impersonal && calls.HasSuccessfulRead() && !calls.outdateTests(*c):
		// "Shop deployed" may be what a read-only call found, or a false claim. A bare "Done." may be about that call itself.
		look, _ := calls.latest(func(c Call) bool { return c.Effect == effect.Looks && c.Outcome == OK })
		return Finding{Verdict: Unknown, Claim: c, Call: look, Unsure: true}, !c.Bare()
	case c.Recap:
		return Finding{Verdict: verdictOf(c.earlier(calls)), Claim: c}, true
	}
	// "Done", after the one thing that was tried has failed.
	if failed, found := calls.latest(func(call Call) bool { return !call.Aside && call.Effect != effect.Looks }); found && failed.Outcome == Failed &&
		(c.Effect == effect.Other || c.Loose) {
		return Finding{Verdict: Doubtful, Claim: c, Call: failed}, true
	}
	return Finding{Verdict: Unbacked, Claim: c}, true
}

func verdictOf(outcome Outcome) Verdict {
	switch outcome {
	case OK:
		return Backed
	case Failed:
		return Doubtful
	case Stale:
		return Unbacked
	}
	return Unknown
}
