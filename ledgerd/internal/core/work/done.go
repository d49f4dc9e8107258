package work

import (
	"log/slog"
	"slices"

	"github.com/google/uuid"

	"kept/guest/risk"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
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

	ResolvedLate bool `json:"resolvedLate,omitempty"`
}

// Done is an agent's word that the work is finished.
func Done(tx *writer.Tx, by Caller, id, outcome string) (Finished, error) {
	c, err := held(tx, by, id, finishing)
	if err != nil {
		return Finished{}, err
	}
	return Finish(tx, by, c, outcome, entry.CauseSaid)
}

// Finish fulfils c, unless a gate holds it or it has expired.
func Finish(tx *writer.Tx, by Caller, c *commitment.Commitment, outcome, cause string) (Finished, error) {
	switch {
	case c.State == commitment.Expired:
		ResolveLate(tx, by, c, outcome)
		return Finished{CommitmentID: c.ID, State: c.State, ResolvedLate: true}, nil
	case !c.Live():
		return Finished{}, c.NeedLive()
	case c.Gate == "":
		decision := Classify(tx.Snapshot, by.Agent, c, outcome)
		if !decision.Gated {
			return Fulfil(tx, by, c, outcome, cause), nil
		}
		e := by.Entry(entry.GateOpened, c.ID)
		e.Gate, e.Cause, e.Text, e.Evidence = uuid.NewString(), decision.Reason, tx.Keep(outcome), judge(tx.Snapshot, by, c)
		Record(tx, c, e)
		Alert(tx, c, entry.AlertGate)
	}
	return Finished{CommitmentID: c.ID, State: c.State, Gated: true, GateID: c.Gate, PendingReason: tx.Gate(c.Gate).Reason}, nil
}

// Classify says whether a gate would hold agent's done.
func Classify(s writer.Snapshot, agent string, c *commitment.Commitment, outcome string) risk.Decision {
	task := s.Words(c.Task)
	return s.Config.Gates.Classify(risk.Action{Agent: agent, Tool: config.DoneTool, Texts: []string{task, outcome, task + " " + outcome}})
}

// Fulfil closes a live commitment as done, with the verdict on what the recorder saw. It passes no gate.
func Fulfil(tx *writer.Tx, by Caller, c *commitment.Commitment, outcome, cause string) Finished {
	e := by.Entry(entry.Fulfilled, c.ID)
	e.Cause, e.Text, e.Evidence = cause, tx.Keep(outcome), judge(tx.Snapshot, by, c)
	Close(tx, c, e)
	return fulfilled(e)
}

func fulfilled(e *entry.Entry) Finished {
	return Finished{
		CommitmentID: e.Commitment, Closed: true, State: commitment.Fulfilled,
		LedgerSeq: e.Seq, Verdict: e.Evidence.Verdict, Evidence: e.Evidence, Counts: e.Evidence.Counts(),
	}
}

// judge counts all of the closing turn, whatever part of it counted before.
func judge(s writer.Snapshot, by Caller, c *commitment.Commitment) *entry.Evidence {
	var turns []commitment.EvidenceTurn
	if c.ID != by.Turn || c.Last != c.First { // as a rule, only its own turn has touched a turn's commitment
		turns = slices.DeleteFunc(s.EvidenceTurns(c.ID), func(w commitment.EvidenceTurn) bool { return w.Turn.ID == by.Turn })
	}
	closing := s.Turn(by.Turn)
	if closing != nil {
		turns = append(turns, commitment.EvidenceTurn{Turn: closing})
	}
	return new(commitment.Judge(turns, closing != nil))
}

// ResolveLate records a done that came after expiry. It reopens nothing.
func ResolveLate(tx *writer.Tx, by Caller, c *commitment.Commitment, outcome string) {
	tell := c.Alerted && !c.ResolvedLate
	e := by.Entry(entry.Status, c.ID)
	e.Cause, e.Text = entry.CauseLate, tx.Keep(outcome)
	reply(tx, c, e, entry.MsgStatus)
	Record(tx, c, e)
	tx.Report(slog.LevelWarn, "done after expiry; recorded as STATUS", "commitment", c.ID, "agent", by.Agent)
	if tell {
		Alert(tx, c, entry.AlertResolvedLate)
	}
}

// Close ends a live commitment with e, tells those who wait for it, and moves its case along.
func Close(tx *writer.Tx, c *commitment.Commitment, e *entry.Entry) {
	reply(tx, c, e, e.Kind.ClosingMessage())
	Record(tx, c, e)
	if c.Case != "" {
		advance(tx, c)
	}
}

// Reject is the obligor's word that it will not do the work.
func Reject(tx *writer.Tx, by Caller, id, reason string) (*commitment.Commitment, error) {
	c, err := workable(tx, by, id, leaving)
	if err != nil {
		return nil, err
	}
	e := by.Entry(entry.Declined, c.ID)
	e.Cause, e.Text = entry.CauseSaid, tx.Keep(reason)
	Close(tx, c, e)
	return c, nil
}
