package commitment

import (
	"kept/ledgerd/internal/ledger/entry"
)

// EvidenceTurn is a turn whose work tools count as evidence for a commitment.
type EvidenceTurn struct {
	Turn *Turn `json:"-"`
	// Before is what the turn had done when it made the promise, at entry Since. That does not count.
	Before Tally `json:"before,omitzero"`
	Since  int64 `json:"since,omitempty"`
	// Aside says that it ran for a job that did not keep the promise. It is in the story, and not in the verdict.
	Aside bool `json:"aside,omitempty"`
}

// Why a verdict is unknown.
const (
	UnseenNoHooks = "no turn was recorded around the done"
	UnseenGap     = "the recorder has a gap in one of its turns"
	UnseenRunning = "the last tool had not finished"
	UnseenOutcome = "the last tool did not say how it ended"
)

// Judge says what the turns did. watched says that the recorder saw the turn that said done.
func Judge(turns []EvidenceTurn, watched bool) entry.Evidence {
	var ev entry.Evidence
	var last entry.Outcome
	var gap bool
	var lastRequested int64
	for _, w := range turns {
		if w.Aside {
			continue
		}
		work := w.Turn.Work
		ev.Ran += work.Ran - w.Before.Ran
		ev.Failed += work.Failed - w.Before.Failed
		gap = gap || w.Turn.Gap
		if work.Ran > w.Before.Ran && work.Last > ev.Last {
			ev.Last, ev.Tool, last = work.Last, work.Tool, work.Outcome
		}
		for _, f := range w.Turn.Pending {
			if f.Seq > w.Since {
				lastRequested = max(lastRequested, f.Seq)
			}
		}
	}
	switch {
	case !watched:
		ev.Verdict, ev.Unseen = entry.Unknown, UnseenNoHooks
	case gap:
		ev.Verdict, ev.Unseen = entry.Unknown, UnseenGap
	case lastRequested > ev.Last, last == entry.OutcomeRunning:
		ev.Verdict, ev.Unseen = entry.Unknown, UnseenRunning
	case ev.Ran == 0:
		ev.Verdict = entry.Unbacked
	case last == entry.OutcomeOK:
		ev.Verdict = entry.Backed
	case last == entry.OutcomeFailed:
		ev.Verdict = entry.Doubtful
	default:
		ev.Verdict, ev.Unseen = entry.Unknown, UnseenOutcome
	}
	return ev
}
