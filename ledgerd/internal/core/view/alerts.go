package view

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

const (
	alertCounter  = "#alerts"
	digestKey     = "digest"
	lastDigestKey = "last-digest"
	// maxNotes bounds the digest. Past it, further agents share one line for each topic.
	maxNotes = 20
)

// The digest's topics.
const (
	TopicDoubtful   = "doubtful"
	TopicFailed     = "failed"
	TopicLapsed     = "lapsed"
	TopicUnsettled  = "unsettled" // a claim
	TopicGap        = "gap"
	TopicExpired    = "expired" // after another alert about it
	TopicUnable     = "unable"
	TopicWithdrawn  = "withdrawn"
	TopicUnanswered = "unanswered"
)

// Digest is what has gathered since the last one was sent.
type Digest = entry.Gathered

// Digest returns what the next digest would say.
func (s State) Digest() Digest {
	return store.GetOrZero[Digest](s.Tx, store.Alerts, digestKey)
}

// LastDigest is the end of the time that the latest digest covers.
func (s State) LastDigest() time.Time {
	return store.GetOrZero[time.Time](s.Tx, store.Alerts, lastDigestKey)
}

// Undecided yields the commitments that wait for the operator's decision: those at a gate, then those escalated.
func (s State) Undecided() iter.Seq[*commitment.Commitment] {
	return func(yield func(*commitment.Commitment) bool) {
		for _, status := range []string{"gated", "escalated"} {
			for c := range s.In(Stuck(status)) {
				if !yield(c) {
					return
				}
			}
		}
	}
}

// AlertCount is how many alerts were ever raised. They are numbered from 1.
func (s State) AlertCount() int64 {
	return s.counter(alertCounter)
}

// Alert returns alert number n, which must exist.
func (s State) Alert(n int64) *entry.Entry {
	seq, found := store.Get[int64](s.Tx, store.Alerts, store.Number(n))
	if !found {
		s.Tx.Missing(store.Alerts, store.Number(n))
	}
	return s.Entry(seq)
}

func (s State) applyToAlerts(e *entry.Entry) {
	if e.Kind != entry.AlertRaised {
		return
	}
	s.count(alertCounter, 1)
	s.Tx.Put(store.Alerts, store.Number(s.AlertCount()), e.Seq)
	if e.Alert == entry.AlertDigest {
		s.Tx.Delete(store.Alerts, digestKey)
		s.Tx.Put(store.Alerts, lastDigestKey, cmp.Or(e.Until, e.At))
	}
}

// noteClosing adds a closed commitment to the digest, if the operator should know how it ended.
func (s State) noteClosing(c *commitment.Commitment) {
	if topic := topicOf(c); topic != "" {
		s.note(c.End.At, entry.Note{Topic: topic, Agent: c.Holder.Agent, Count: 1, Last: c.ID})
	}
}

// dropNote takes a commitment out of the digest that is gathering, so that no digest is sent only for what a person has dealt
// with. c is as it was before they did.
func (s State) dropNote(c *commitment.Commitment) {
	topic, d := topicOf(c), s.Digest()
	i := slices.IndexFunc(d.Notes, func(n entry.Note) bool { return n.Topic == topic && n.Agent == c.Holder.Agent })
	if i < 0 || c.End.At.Before(d.Since) || topic == TopicExpired && d.Notes[i].Last != c.ID { // most expiries have no note
		return
	}
	if d.Notes[i].Count--; d.Notes[i].Count == 0 {
		d.Notes = slices.Delete(d.Notes, i, i+1)
	}
	s.Tx.Put(store.Alerts, digestKey, d)
}

func topicOf(c *commitment.Commitment) string {
	switch {
	case c.Kind().ChecksClaim && c.State() == commitment.Expired && c.End.Cause != entry.CauseUnsure:
		return TopicUnsettled
	case c.Kind().ChecksClaim || c.Kind().Vote:
	case c.Doubted():
		return TopicDoubtful
	case c.End.Cause == entry.CauseLapsed:
		return TopicLapsed
	case c.State() == commitment.Expired && c.Told.Alerted:
		return TopicExpired
	case c.State() == commitment.Failed && (c.End.Cause == entry.CauseSaid || c.End.Cause == entry.CauseJob):
		return TopicUnable
	case c.End.Cause == entry.CauseWithdrawn:
		return TopicWithdrawn
	case c.End.Cause == entry.CauseUnanswered:
		return TopicUnanswered
	}
	return ""
}

// noteTurn adds a failed turn to the digest, if no person saw it fail: a scheduled run, for example.
func (s State) noteTurn(e *entry.Entry, t *commitment.Turn) {
	if e.Kind != entry.TurnCompleted || e.Outcome != observed.Failed || e.Followed {
		return
	}
	if e.Cause == entry.CauseRestart || slices.Contains([]string{wire.TriggerCron, wire.TriggerWebhook, wire.TriggerSubagent}, t.Trigger) {
		n := entry.Note{Topic: TopicFailed, Agent: t.Agent, Count: 1}
		if s.Commitment(t.ID) != nil {
			n.Last = t.ID
		}
		s.note(e.At, n)
	}
}

func (s State) note(at time.Time, n entry.Note) {
	update(s, store.Alerts, digestKey, func(d *Digest) {
		find := func() int {
			return slices.IndexFunc(d.Notes, func(m entry.Note) bool { return m.Topic == n.Topic && m.Agent == n.Agent })
		}
		if len(d.Notes) == 0 {
			d.Since = at
		}
		if find() < 0 && len(d.Notes) >= maxNotes {
			n.Agent = ""
		}
		if i := find(); i >= 0 {
			n.Count += d.Notes[i].Count
			d.Notes[i] = n
		} else {
			d.Notes = append(d.Notes, n)
		}
	})
}
