package recorder

import (
	"slices"
	"time"

	"kept/guest/claim"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/gateway/announce"
	"kept/ledgerd/internal/ledger/entry"
)

// readerTime is how long a turn's end waits for the reader, which the plugin gives up on sooner.
const readerTime = 40 * time.Second

// unread is the last event of a turn, with grammar's reading, while the reader is at work.
type unread struct {
	Event wire.Event `json:"event"`
	Since time.Time  `json:"since"` // when the turn ended, on the daemon's clock
}

var unreads = working.Readings[unread]()

func unreadKey(gateway, turn string) string {
	return "reading/" + working.Key(gateway) + "/" + turn
}

func (in *batch) endOrAwaitReading(t *commitment.Turn, ev *wire.Event) {
	announce.Retire(in.Tx, in.site, t.ID, "")
	if !ev.Rereading {
		in.end(t, ev)
		return
	}
	unreads.Put(in.State, unreadKey(in.gateway, t.ID), unread{Event: *ev, Since: in.when(ev)})
}

// replyRead ends a turn with the reader's reading in place of grammar's.
func (in *batch) replyRead(read *wire.Event) {
	waiting, found := unreads.Get(in.State, unreadKey(in.gateway, read.Turn))
	if !found {
		return
	}
	ev := &waiting.Event
	ev.Promise, ev.MorePromises, ev.Backed, ev.Settled = read.Promise, read.MorePromises, read.Backed, read.Settled
	ev.Request = read.Request
	ev.Claims, ev.DoneClaims, ev.Admits = read.Claims, read.DoneClaims, read.Admits
	in.endUnread(waiting)
}

// endUnread may run in a later boot than the turn's, so it dates the event by the daemon's clock.
func (in *batch) endUnread(waiting unread) {
	ev := &waiting.Event
	unreads.Delete(in.State, unreadKey(in.gateway, ev.Turn))
	ev.At = in.sentAt - in.Now.Sub(waiting.Since).Milliseconds()
	in.end(in.Turn(ev.Turn), ev)
}

// giveUpReadings lets grammar's reading stand for the turns that have waited since before a time.
func (in *batch) giveUpReadings(before time.Time) {
	var late []unread
	for _, waiting := range unreads.Under(in.State, unreadKey(in.gateway, "")) {
		if !waiting.Since.After(before) {
			late = append(late, waiting)
		}
	}
	for _, waiting := range late {
		if !in.Full() && !in.Isolate(waiting.Event.Turn, func() { in.endUnread(waiting) }) {
			unreads.Delete(in.State, unreadKey(in.gateway, waiting.Event.Turn))
			in.gap(&waiting.Event, causeSetAside, 1)
		}
	}
}

// takeSettled closes what the reader found an ordinary reply to keep or withdraw. It can only be the agent's own work
// for this very chat, and from before the turn.
func (end ended) takeSettled(owed []*commitment.Commitment) {
	for _, settled := range end.event.Settled {
		i := slices.IndexFunc(owed, func(c *commitment.Commitment) bool { return c.ID == settled.Commitment })
		if i < 0 || end.turn.Wake != "" || !end.reached(owed[i]) || end.turn.ActedOn(owed[i].ID) {
			continue
		}
		switch c := owed[i]; {
		case c.ForAnAgent() || !c.Live() || c.Gate.ID != "":
		case commitment.Ending(settled.Is) == commitment.Withdrawn && end.viewer.Chat.Person != "":
			work.Observe(end.Tx, end.by, c, commitment.GiveUp{Kind: entry.Cancelled})
		case commitment.Ending(settled.Is) == commitment.GaveResult && !c.Terms.Reminder:
			done := work.Report(end.Snapshot, end.by, c, "", entry.CauseRead)
			done.Evidence, _ = work.Judge(end.Snapshot, end.by, c, end.event.Claims)
			work.Observe(end.Tx, end.by, c, done)
		}
	}
}

// judge gives the verdict on the turn's reply, and the claim that is to be challenged, if one is. A claim about work
// that the turn was woken for, or has closed, may rest on that work's earlier turns. What a check or a reviewer judges is not challenged too.
func (end ended) judge(claims []claim.Claim) (*entry.Evidence, *claim.Claim) {
	evidence, wanting := commitment.Judge([]commitment.EvidenceTurn{{Turn: end.turn}}, claims, true)
	if wanting == nil || wanting.Sentence == "" || end.turn.Outcome != entry.OutcomeOK {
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

// challenge opens a commitment for a claim that was found wanting, and has its agent woken to check it.
func (end ended) challenge(wanting *claim.Claim, evidence *entry.Evidence) {
	e := end.by.Entry(entry.Opened, "")
	e.Origin, e.Obligor, e.Requester = entry.FromClaim, end.turn.Agent, party.Watchdog
	e.Text, e.Evidence, e.Deadline = end.Keep(wanting.Sentence), evidence, end.Now.Add(max(end.Config.Grace, time.Minute))
	if c := work.Open(end.Tx, e, end.turn.ID); e.WakeFor == "" {
		work.Observe(end.Tx, work.Watchdog, c, commitment.Unchallenged{})
	}
}
