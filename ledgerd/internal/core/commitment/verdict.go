package commitment

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/observed"
	"kept/ledgerd/internal/ledger/entry"
)

// EvidenceTurn is a turn whose work tools count as evidence for a commitment.
type EvidenceTurn struct {
	Turn *Turn `json:"-"`
	// Before is what the turn had done when it made the promise, at entry Since. That does not count.
	Before Tally `json:"before,omitzero"`
	Since  int64 `json:"since,omitempty"`
	// Aside says that the turn made the claim, or ran for a job that did not fulfil the promise. It is shown in the
	// commitment's history, but does not count for the verdict.
	Aside bool `json:"aside,omitempty"`
}

// Why a verdict is unknown.
const (
	UnseenNoHooks = "no turn was recorded around the done"
	UnseenGap     = "the recorder has a gap in one of its turns"
	UnseenRunning = "the last tool had not finished"
	UnseenOutcome = "the tool did not say how it ended, or a pipe hid its status, or it was a script that is only named like a test"
	UnseenEffect  = "no call is known to have done it, though one may have: Kept cannot tell what a script or an unknown tool does"
	UnseenFailed  = "the last call that may have done it failed, but Kept cannot tell what that call does"
	UnseenLooked  = "it only looked, so no call did what it says"
	UnseenClaim   = "Kept read no claim in it that a call could back"
	UnseenEarlier = "it speaks of earlier work, of which Kept has no record"
)

var verdicts = map[claim.Verdict]entry.Verdict{
	claim.Backed: entry.Backed, claim.Unknown: entry.Unknown, claim.Unbacked: entry.Unbacked, claim.Doubtful: entry.Doubtful,
}

// Judge compares the claims with the turns' tool calls, and returns the verdict. watched says that the recorder saw the turn
// that reported the done. The second result is the claim to challenge, if any: "I sent it", say, when no call sent anything.
func Judge(turns []EvidenceTurn, claims []claim.Claim, watched bool) (entry.Evidence, *claim.Claim) {
	var ev entry.Evidence
	var calls claim.Calls
	var gap, unfinished bool
	for _, w := range turns {
		if w.Aside {
			continue
		}
		work := w.Turn.Work
		ev.Ran += work.Ran - w.Before.Ran
		ev.Failed += work.Failed - w.Before.Failed
		gap = gap || w.Turn.Gap
		for _, call := range w.Turn.Calls {
			if call.Seq > w.Since {
				calls = append(calls, call)
			}
		}
	}
	found := claim.Judge(claims, calls)
	for _, w := range turns {
		begunLater := func(f PendingCall) bool { return f.Seq > max(w.Since, found.Call.Seq, w.Turn.Work.Last) }
		unfinished = unfinished || !w.Aside && slices.ContainsFunc(w.Turn.Pending, begunLater)
	}
	ev.Verdict, ev.Last, ev.Tool = verdicts[found.Verdict], found.Call.Seq, found.Call.Tool
	ev.Looked = found.Call.Effect == effect.Looks
	// No call can prove a bare "Done.", so it is not recorded as a claim that a call backed.
	if found.Claim != nil && (!found.Claim.Bare() || found.Verdict != claim.Backed || found.Call.Seq == 0) {
		ev.Claim = string(found.Claim.Effect)
	}
	switch {
	case !watched:
		ev.Unseen = UnseenNoHooks
	case gap:
		ev.Unseen = UnseenGap
	case found.Unsure && ev.Looked:
		ev.Unseen = UnseenLooked
	case found.Unsure && found.Call.Outcome == claim.Failed:
		ev.Unseen = UnseenFailed
	case found.Unsure:
		ev.Unseen = UnseenEffect
	case unfinished, found.Call.Outcome == claim.Outcome(observed.Running):
		ev.Unseen = UnseenRunning
	case found.Verdict == claim.Unknown && found.Call.Seq == 0:
		ev.Unseen = UnseenEarlier
	case found.Verdict == claim.Unknown:
		ev.Unseen = UnseenOutcome
	case found.Challenges():
		return ev, found.Claim
	default:
		return ev, nil
	}
	ev.Verdict = entry.Unknown
	return ev, nil
}

// EvidenceAtGate returns the evidence that a gate shows. A person approves on it, so it is backed only where a call is known
// to have done what was claimed. That some call succeeded is not enough: "The shop is live" may follow `ls`.
func EvidenceAtGate(ev *entry.Evidence) *entry.Evidence {
	if ev == nil || ev.Verdict != entry.Backed || ev.Claim != "" && !ev.Read {
		return ev
	}
	shown := *ev
	shown.Verdict, shown.Unseen = entry.Unknown, UnseenClaim
	if ev.Read {
		shown.Unseen, shown.Read = UnseenEffect, false
	}
	return &shown
}

// DecidingCallFailed reports whether the call that decided a verdict failed. No further work should build on such a done,
// even if that call was a script, which refutes no claim.
func DecidingCallFailed(ev *entry.Evidence) bool {
	return ev.Verdict == entry.Doubtful || ev.Unseen == UnseenFailed
}
