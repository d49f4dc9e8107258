package work

import (
	"slices"

	"github.com/google/uuid"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Finished is what came of a done.
type Finished struct {
	CommitmentID string           `json:"commitmentId"`
	Closed       bool             `json:"closed"`
	State        commitment.State `json:"state"`

	LedgerSeq int64           `json:"ledgerSeq,omitempty"`
	Verdict   entry.Verdict   `json:"verdict,omitempty"`
	Evidence  *entry.Evidence `json:"evidence,omitempty"`
	Counts    string          `json:"counts,omitempty"`

	Gated         bool   `json:"gated,omitempty"`
	GateID        string `json:"gateId,omitempty"`
	PendingReason string `json:"pendingReason,omitempty"`
	Next          string `json:"next,omitempty"`

	ResolvedLate bool `json:"resolvedLate,omitempty"`
}

var nextSteps = map[commitment.Step]string{
	commitment.AtCheck:  "A check runs now. If it fails, you are woken with its output. Say that the work is being checked.",
	commitment.AtReview: "Reviewers look at it now. If one rejects it, you are woken with the reason. Say that it is in review.",
}

// Done is an agent's report that the work is finished.
func Done(tx *writer.Tx, by Caller, id, outcome string) (Finished, error) {
	c, err := callersCommitment(tx, by, id, finishing)
	if err != nil {
		return Finished{}, err
	}
	return Finish(tx, by, c, outcome, entry.CauseSaid)
}

// Finish applies a done to c, through the gates, and returns the result.
func Finish(tx *writer.Tx, by Caller, c *commitment.Commitment, outcome, cause string) (Finished, error) {
	entries, err := Step(tx, by, c, Report(tx.Snapshot, by, c, outcome, cause))
	f := Finished{CommitmentID: c.ID, State: c.State()}
	switch {
	case err != nil:
		return Finished{}, err
	case c.Gate.ID != "":
		f.Gated, f.GateID, f.PendingReason = true, c.Gate.ID, tx.Gate(c.Gate.ID).Reason
		f.Next = nextSteps[c.Gate.Step]
	case c.State() == commitment.Expired:
		f.ResolvedLate = true
	default:
		f.Closed, f.LedgerSeq = true, entries[0].Seq
		f.Verdict, f.Evidence, f.Counts = c.Evidence.Verdict, c.Evidence, c.Evidence.Counts()
	}
	return f, nil
}

// Report gathers what the rules need to know about a done: its evidence, and the gate rules that match it.
func Report(s writer.Snapshot, by Caller, c *commitment.Commitment, outcome, cause string) commitment.Done {
	done := commitment.Done{Outcome: outcome, Cause: cause, GateID: uuid.NewString()}
	done.Evidence, _ = Judge(s, by, c, claim.InOutcome(outcome))
	done.Rules, done.Hold = GateRules(s, by, c, outcome)
	if t := s.Turn(by.Turn); t != nil {
		done.Calls = t.Calls
	}
	if gate := s.Gate(c.Gate.ID); gate != nil {
		done.Repeats = outcome == "" || outcome == s.Words(s.Entry(gate.Claim).Text)
	}
	return done
}

// Judge returns the verdict on a done, and the claim to challenge, if any. Every call of the closing turn counts, even one that
// came before the promise.
func Judge(s writer.Snapshot, by Caller, c *commitment.Commitment, claims []claim.Claim) (*entry.Evidence, *claim.Claim) {
	var turns []commitment.EvidenceTurn
	if c.ID != by.Turn || c.Last != c.First { // as a rule, only its own turn has touched a turn's commitment
		turns = slices.DeleteFunc(s.EvidenceTurns(c.ID), func(w commitment.EvidenceTurn) bool { return w.Turn.ID == by.Turn })
	}
	closing := s.Turn(by.Turn)
	if closing != nil {
		turns = append(turns, commitment.EvidenceTurn{Turn: closing})
	}
	evidence, wanting := commitment.Judge(turns, claims, closing != nil)
	worked := func(l commitment.Link) bool { return l.Kind != observed.JobScheduled && l.Outcome == observed.JobOK }
	onlyTold := evidence.Verdict == entry.Unbacked || evidence.Unseen == commitment.UnseenEarlier
	if i := slices.IndexFunc(c.Jobs, worked); i >= 0 && onlyTold {
		evidence.Verdict, evidence.Unseen = entry.Backed, ""
		evidence.Tool, evidence.Last = commitment.JobTool, s.Job(c.Jobs[i].ID).Last
		if evidence.Claim != "" { // nothing shows what the job did
			evidence.Verdict, evidence.Unseen = entry.Unknown, commitment.UnseenEffect
		}
		return &evidence, nil
	}
	return &evidence, wanting
}
