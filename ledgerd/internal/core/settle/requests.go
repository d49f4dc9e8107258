package settle

import (
	"slices"
	"time"

	"github.com/google/uuid"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/ledger/entry"
)

// maxGivenUp is how many of one chat's messages Kept gives up on in an hour. Each costs a wake-up, a line and an alert.
// Past that the chat knows that its agent does not answer, and further ones fail at once.
const maxGivenUp = 3

// followRequest keeps the person's request owed, if the turn has left it unmet. It returns that request, or nil.
func (end ended) followRequest() *commitment.Commitment {
	lack := end.lack()
	if lack == "" {
		return nil
	}
	chat := end.viewer.Chat
	// One wake-up answers all that a chat has written in vain.
	joins := lack == observed.NoAnswer && slices.ContainsFunc(end.requestsOf(end.viewer.Place, chat), func(c *commitment.Commitment) bool {
		return c.Terms.Lack == lack && c.Ticking()
	})
	if joins && end.Commitment(end.turn.ID) == nil {
		return nil
	}
	c := end.owe(end.turn, lack)
	if c == nil {
		return nil
	}
	if parts := end.event.Waking(observed.FaultPart); len(parts) > 0 {
		work.Observe(end.Tx, end.by, c, commitment.Excerpt{Of: entry.CausePart, Words: parts[0].Quote})
	}
	if c.Notes.Request == "" {
		work.Observe(end.Tx, end.by, c, commitment.Excerpt{Of: entry.CauseRequest, Words: end.event.Request})
	}
	if progress := end.event.Progress; progress != nil {
		work.Observe(end.Tx, end.by, c, commitment.Planned{Progress: *progress})
	}
	switch {
	case lack != observed.NoAnswer:
	case end.Turn(end.turn.ID).ToldOfFailure:
		work.Observe(end.Tx, end.by, c, commitment.RequestOver{Kind: entry.Failed, Cause: observed.ToldOfFailure})
	case joins:
		work.Observe(end.Tx, end.by, c, commitment.RequestOver{Kind: entry.Cancelled, Cause: entry.CauseTakenOver})
	case end.givenUpOn(chat) >= maxGivenUp:
		work.Observe(end.Tx, end.by, c, commitment.RequestOver{Kind: entry.Failed, Cause: string(lack)})
	}
	return c
}

// lack returns what the turn's request still lacks, or "". Work that the agent has taken on by a tool call, or has promised
// for a time, is owed already. A reminder is other work than a plan or a result, and stands in for neither.
func (end ended) lack() observed.Lack {
	t, ev := end.turn, end.event
	promises, committed := end.promises(), slices.Concat(t.Committed, t.Continued)
	if ev.Lack == observed.StepsLeft || ev.Lack == observed.NoResult {
		promises = slices.DeleteFunc(promises, func(p commitment.Promise) bool { return p.Reminder })
		committed = slices.DeleteFunc(end.readable(committed), func(id string) bool {
			c := end.Commitment(id)
			return c.IsReminder(end.Words(c.Terms.Task))
		})
	}
	timed := slices.ContainsFunc(promises, func(p commitment.Promise) bool { return p.Due.After(end.at.Add(time.Minute)) && !p.Vague })
	switch {
	case t.Wake != "" || t.Outcome == observed.Aborted || end.viewer.Chat.Person == "":
		return ""
	case len(ev.Waking(observed.FaultPart)) > 0:
		return observed.PartLeft
	case len(committed) > 0 || timed:
		return ""
	case ev.Lack == observed.StepsLeft && (end.leavesJobRunning() && ev.Replied || ev.Admits), ev.Lack == observed.NoResult && len(promises) > 0:
		return ""
	case ev.Lack == observed.NoAnswer && t.Outcome == observed.OK && end.leavesJob():
		return observed.NoResult
	}
	return ev.Lack
}

// owe is the one place where a turn's request stays owed after the turn. The turn's own commitment becomes that request,
// if it is still open. At the deadline its agent is woken. It returns nil if the turn has
// a request already, or its agent has too much that is live.
func (in Settler) owe(t *commitment.Turn, lack observed.Lack) *commitment.Commitment {
	own := in.Commitment(t.ID)
	switch {
	case in.requestOf(t.ID) != nil || !work.HasRoomOrAlert(in.Tx, t.Agent):
		return nil
	case own == nil:
		return in.OpenRequest(work.InTurn(t), t.ID, "", lack)
	case own.Wait.On != commitment.InTurn:
		return in.OpenRequest(work.InTurn(t), laterRequestID(t.ID), t.ID, lack)
	}
	work.Observe(in.Tx, work.InTurn(t), own, commitment.Unfinished{Lack: lack})
	return own
}

// OpenRequest opens a request with the audience that is stored for arisesFrom or, if that is empty, for its own id.
func (in Settler) OpenRequest(by work.Caller, id, arisesFrom string, lack observed.Lack) *commitment.Commitment {
	terms := commitment.LackOf(lack)
	e := by.Entry(entry.Opened, id)
	e.Origin, e.Cause, e.Obligor, e.Requester = entry.FromRequest, string(lack), by.Agent, party.Trigger(wire.TriggerUser)
	e.Text, e.Deadline, e.Vague = in.StoreText(terms.Task), in.Now.Add(terms.Wait), true
	return work.Open(in.Tx, e, arisesFrom)
}

// requestOf returns the request that a turn has left, live or not, or nil.
func (in Settler) requestOf(turn string) *commitment.Commitment {
	own := in.Commitment(turn)
	if own == nil || own.Kind().Request {
		return own
	}
	return in.Commitment(laterRequestID(turn))
}

// laterRequestID names the request of a turn whose own commitment had already closed, or had become a promise.
func laterRequestID(turn string) string {
	return derivedID("request", turn)
}

// derivedID names a further commitment of a turn, so that it can be found from the turn's id alone.
func derivedID(role, turn string) string {
	return uuid.NewSHA1(uuid.NameSpaceOID, []byte(role+" of "+turn)).String()
}

// OweResend keeps a turn's answer owed to its chat while Kept sends it again. That is apart from the turn's own commitment and
// request: sending the answer does nothing about what it lacks.
func (in Settler) OweResend(t *commitment.Turn, chat wire.Audience) {
	if in.ResendOf(t.ID) == nil && work.HasRoomOrAlert(in.Tx, t.Agent) {
		audience.Set(in.State, resendID(t.ID), audience.Audience{Chat: chat})
		in.OpenRequest(work.InTurn(t), resendID(t.ID), "", observed.SendFailed)
	}
}

// ResendOf returns what [Settler.OweResend] opened for a turn, live or not, or nil.
func (in Settler) ResendOf(turn string) *commitment.Commitment {
	return in.Commitment(resendID(turn))
}

func resendID(turn string) string {
	return derivedID("resend", turn)
}

// requestsOf returns the live requests of one chat or, if that is not known, of the whole conversation.
func (in Settler) requestsOf(place commitment.Place, chat wire.Audience) (requests []*commitment.Commitment) {
	searched := 0
	for c := range in.In(view.OwedIn(place)) {
		in.Isolate(c.ID, func() {
			if c.Kind().Request && (chat.Channel == "" || chat.Same(audience.Of(in.State, c).Chat)) {
				requests = append(requests, c)
			}
		})
		if searched++; searched == maxSearched {
			break
		}
	}
	return requests
}

// givenUpOn counts the requests of a chat that expired in the last hour.
func (end ended) givenUpOn(chat wire.Audience) (n int) {
	searched := 0
	for c := range end.Newest(view.LapsedBy(end.turn.Agent), 0) {
		if c.Kind().Request && end.Now.Sub(c.End.At) < time.Hour && chat.Same(audience.Of(end.State, c).Chat) {
			n++
		}
		if searched++; searched == maxSearched {
			break
		}
	}
	return n
}
