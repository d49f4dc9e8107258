package hooks

import (
	"slices"
	"strings"
	"time"

	"kept/guest/claim"
	"kept/guest/reading"
	"kept/guest/wire"
)

// reportReading puts what the reply says in an event.
func (g *Guest) reportReading(t *turn, e *wire.Event) {
	r := &t.reply
	e.Admits, e.Foreign = r.Admits, r.Foreign && !g.settings.Reader
	e.Claims, e.DoneClaims = g.placed(t, r.Claims), g.placed(t, r.doneClaims)
	for _, settled := range r.Settled {
		e.Settled = append(e.Settled, wire.Ending{Is: string(settled.Ending), Commitment: settled.ID})
	}
	// What a wake-up promises says that its work needs longer, whether or not promises open commitments.
	e.Promise, e.MorePromises = nil, nil
	if len(r.Promises) == 0 || !g.settings.CatchPromises && t.wake == "" {
		return
	}
	var promises []wire.Promise
	for _, p := range r.Promises {
		spoken := wire.Promise{When: p.When, Reminder: p.IsReminder(), Alone: p.Alone, Narrated: p.Narrated}
		if !t.incognito {
			spoken.Sentence = p.Sentence
		}
		promises = append(promises, spoken)
	}
	e.Backed, e.Promise, e.MorePromises = !g.settings.CatchPromises, &promises[0], promises[1:]
	e.Request = g.request(t)
}

// placed sets claims beside what the session has done. Only the sentence that may be challenged leaves the guest.
func (g *Guest) placed(t *turn, claims []claim.Claim) []claim.Claim {
	if claims == nil {
		return nil
	}
	claims = slices.Clone(claims)
	t.reply.memory.Place(claims, t.occasion())
	finding := claim.Judge(claims, t.calls)
	for i := range claims {
		if !finding.Challenges() || finding.Claim != &claims[i] || t.incognito || !g.settings.ChallengeClaims {
			claims[i].Sentence = ""
		}
	}
	return claims
}

func (t *turn) occasion() claim.Occasion {
	switch {
	case t.reports != nil && t.trigger != wire.TriggerCron, t.order != nil && t.order.afterJob:
		return claim.LookingBack
	case t.wake != "":
		return claim.OwnWork
	}
	return claim.OccasionOf(t.message, t.calls)
}

// askReader has the host put the reply to the reader, if it is one to be read and the day's reads allow.
func (g *Guest) askReader(t *turn, in *Envelope, out *Answer) {
	r := &t.reply
	day := time.UnixMilli(in.At).UTC().Format(time.DateOnly)
	heard := t.audience != wire.Audience{} || t.wake != ""
	if !g.settings.Reader || r.heard == "" || !heard || r.tags != nil || t.incognito || g.reads[day] >= g.settings.ReadsPerDay {
		return
	}
	g.reads = map[string]int{day: g.reads[day] + 1}
	out.remember().Reads = g.reads
	t.reportUsage(wire.Usage{For: "read"}, out) // OpenClaw gives a plugin no figures for it
	r.question = new(reading.Ask(t.message, r.heard, t.calls, t.owed))
	r.question.Woken = t.wake != ""
	out.Read = &Read{
		Agent: t.agent, Model: t.model, Instructions: reading.Instructions, Message: r.question.String(), Session: in.Session, Run: in.Run,
	}
}

// readerAnswered takes the reader's answer, which is empty after any fault. Grammar's reading then stands.
func (g *Guest) readerAnswered(in *Envelope, out *Answer) {
	t := g.find(in)
	if t == nil || t.reply.question == nil {
		return
	}
	defer t.forgetWords()
	t.reply.Reading, _ = t.reply.question.Take(strings.TrimSpace(in.Reply), t.reply.Reading) // which gives grammar's if it fails
	if t.last != nil {
		last := t.last
		t.last = nil
		g.reportReading(t, last)
		t.answerWake(in, last, out)
		return
	}
	e := t.event(wire.ReplyRead)
	g.reportReading(t, &e)
	out.Events = append(out.Events, e)
}
