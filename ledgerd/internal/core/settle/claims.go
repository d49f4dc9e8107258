package settle

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// judge returns the verdict on the turn's reply, and the claim to challenge, if any. If the turn was woken for, closed or
// continued a commitment, calls in that commitment's earlier turns can support the claim. The reader's faults are
// challenged with it.
func (end ended) judge(claims []claim.Claim) (*entry.Evidence, *claim.Claim) {
	evidence, wanting := commitment.Judge([]commitment.EvidenceTurn{{Turn: end.turn}}, claims, true)
	weighReading(&evidence, &end.event.Reading)
	if wanting != nil && wanting.Sentence == "" {
		wanting = nil
	}
	if end.turn.Outcome != observed.OK || end.event.Remedy(wanting, nil) != wire.Challenge {
		return &evidence, nil
	}
	for _, id := range slices.Concat(end.woken, end.turn.Closed, end.turn.Continued) {
		c := end.Commitment(id)
		if c.Kind().ChecksClaim || c.Kind().IsBallot() || c.Gate.HasJudges() { // it is judged already
			return &evidence, nil
		}
		if _, stillWanting := work.Judge(end.Snapshot, end.by, c, claims); stillWanting == nil {
			wanting = nil
		}
	}
	if evidence.Challenged = end.event.Remedy(wanting, nil) == wire.Challenge; !evidence.Challenged {
		return &evidence, nil
	}
	return &evidence, end.toCheck(wanting, &evidence)
}

// evidenceFor returns the verdict on the reply as a report that c is done.
func (end ended) evidenceFor(c *commitment.Commitment) *entry.Evidence {
	evidence, _ := work.Judge(end.Snapshot, end.by, c, end.event.Claims)
	weighReading(evidence, &end.event.Reading)
	return evidence
}

// toCheck joins all that the agent is to check in one claim. wanting may be nil.
func (end ended) toCheck(wanting *claim.Claim, evidence *entry.Evidence) *claim.Claim {
	var quotes []string
	if wanting != nil {
		quotes = []string{wanting.Sentence}
		if evidence.Faults != nil && !slices.Contains(evidence.Faults, observed.FaultClaim) {
			evidence.Faults = append(evidence.Faults, observed.FaultClaim)
		}
	}
	for _, f := range end.event.Waking(observed.FaultClaim, observed.FaultStopped) {
		if !slices.Contains(quotes, f.Quote) {
			quotes = append(quotes, f.Quote)
		}
	}
	return &claim.Claim{Sentence: cmp.Or(strings.Join(quotes, " … "), "its call of "+evidence.WrongCall+" used the right values")}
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
	} else if end.request != nil && end.request.Lack().OnlyLooks {
		work.Observe(end.Tx, work.Watchdog, end.Commitment(end.request.ID), commitment.DueWithChallenge{})
	}
}

// weighReading corrects a verdict by what the reader has seen, which is each call's arguments and result. A turn with a
// fault is not backed. With none, a call whose effect Kept cannot tell backs its claim.
func weighReading(ev *entry.Evidence, r *wire.Reading) {
	for _, f := range r.Faults {
		if !slices.Contains(ev.Faults, f.Kind) {
			ev.Faults = append(ev.Faults, f.Kind)
		}
		if f.Kind == observed.FaultValue && ev.WrongCall == "" {
			ev.WrongCall = f.Tool
		}
	}
	switch {
	case ev.WrongCall != "":
		ev.Verdict, ev.Unseen = entry.Doubtful, ""
	case ev.Faults != nil && ev.Verdict != entry.Doubtful:
		ev.Verdict, ev.Unseen = entry.Unbacked, ""
	case r.ByReader && !r.Admits && ev.Verdict == entry.Unknown && (ev.Unseen == commitment.UnseenEffect || ev.Unseen == commitment.UnseenOutcome):
		ev.Verdict, ev.Unseen, ev.Read = entry.Backed, "", true
	}
}
