package settle

import (
	"slices"
	"time"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// judge returns the verdict on the turn's reply, and the claim to challenge, if any. If the turn was woken for, closed or
// continued a commitment, calls in that commitment's earlier turns can support the claim. Work that a gate's check or reviewer
// judges is not challenged as well.
func (end ended) judge(claims []claim.Claim) (*entry.Evidence, *claim.Claim) {
	evidence, wanting := commitment.Judge([]commitment.EvidenceTurn{{Turn: end.turn}}, claims, true)
	if wanting == nil || wanting.Sentence == "" || end.turn.Outcome != observed.OK {
		return &evidence, nil
	}
	for _, id := range slices.Concat(end.woken, end.turn.Closed, end.turn.Continued) {
		c := end.Commitment(id)
		judgedAlready := c.Kind().ChecksClaim || c.Kind().IsBallot() || c.Gate.HasJudges()
		if _, stillWanting := work.Judge(end.Snapshot, end.by, c, claims); stillWanting == nil || judgedAlready {
			return &evidence, nil
		}
	}
	evidence.Challenged = true
	return &evidence, wanting
}

// challenge opens a commitment for a claim that the calls do not support, and has its agent woken to check it.
func (end ended) challenge(wanting *claim.Claim, evidence *entry.Evidence) {
	e := end.by.Entry(entry.Opened, "")
	e.Origin, e.Obligor, e.Requester = entry.FromClaim, end.turn.Agent, party.Watchdog
	e.Text, e.Evidence, e.Deadline = end.StoreText(wanting.Sentence), evidence, end.Now.Add(max(end.Config.Grace, time.Minute))
	c := work.Open(end.Tx, e, end.turn.ID)
	end.confirmWorkBehind(c, false)
	if e.WakeFor == "" {
		work.Observe(end.Tx, work.Watchdog, c, commitment.Unchallenged{})
	}
}
