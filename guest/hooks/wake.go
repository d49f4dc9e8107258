package hooks

import (
	"cmp"
	"time"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// A wake-up's runId is the key that the plugin chose for it, so any instance of the guest knows its turn.
const (
	wakePrefix      = "kept-wake:"
	challengeSuffix = ":challenge"
)

// OpenClaw fails one of the two turns if a message and a wake-up are on their way to the model together. So a
// wake-up waits while a session is busy, and for a while after a message comes or a turn ends. A message waits
// for a wake-up that is starting, behind which OpenClaw would queue it anyway. These are the longest waits.
const (
	admissionMs = 5000
	quietMs     = 1000
	startingMs  = 8000
)

// wakeOffer is a [wire.Wake] that the host is about to run.
type wakeOffer struct {
	timed
	Wake       string `from:"event.id" max:"word"`
	Agent      string `from:"event.agent" max:"key"`
	Session    string `from:"event.conversation" max:"key"`
	MayBeGiven bool   `from:"event.mayBeGiven"`
	AfterJob   bool   `from:"event.afterJob"`
	MayBeQuiet bool   `from:"event.mayBeQuiet"`
	Challenge  bool   `from:"event.challenge"`
	LooksOnly  bool   `from:"event.looksOnly"`
	Urgent     bool   `from:"event.urgent"`  // it has waited long enough for its session
	Dropped    bool   `from:"event.dropped"` // it was let in, and will not run
	Turns      Texts  `from:"event.turns" max:"prompt"`

	LeastDelayMs float64 `from:"event.leastDelayMs"`

	Channel string `from:"event.audience.channel" max:"word"`
	Account string `from:"event.audience.account" max:"id"`
	Chat    string `from:"event.audience.to" max:"id"`
	Thread  string `from:"event.audience.thread" max:"id"`
	Direct  bool   `from:"event.audience.direct"`
	Owner   *bool  `from:"event.audience.owner"`
}

// wake says where a wake-up runs, or that it must wait.
func (g *Guest) wake(in *wakeOffer) {
	run := Run{SessionKey: cmp.Or(g.longKeys.Get(in.Session), in.Session), IdempotencyKey: wakePrefix + in.Wake}
	if agent := agentOf(in.Agent, in.Session); in.Session == wire.MainConversation(agent) {
		run.SessionKey = g.mainKey(agent)
	}
	s := g.session(run.SessionKey)
	if in.Dropped {
		s.wakingAt = 0
		return
	}
	if g.busy(s) && !in.Urgent {
		g.out.Busy = true
		return
	}
	s.wakingAt = g.now
	if in.Challenge {
		run.IdempotencyKey += challengeSuffix
	}
	run.Recalled = g.tracker.Recall(in.Turns.Texts)
	g.out.Run = &run
	g.wakes.Put(in.Wake, &tracker.WakeOrder{
		MayBeGiven: in.MayBeGiven, AfterJob: in.AfterJob, MayBeQuiet: in.MayBeQuiet, Challenge: in.Challenge, LooksOnly: in.LooksOnly,
		LeastDelay: time.Duration(in.LeastDelayMs) * time.Millisecond,
		Audience: wire.Audience{
			Channel: in.Channel, Account: in.Account, To: in.Chat, Thread: in.Thread,
			Direct: in.Direct, Owner: isTrue(in.Owner),
		},
	})
}

func (g *Guest) busy(s *session) bool {
	// A job's report that is being sent may make the wake-up needless.
	return s.latest != nil && (!s.latest.Ended() || s.latest.ReportsOn() != nil && g.awaitsDelivery(s.latest)) ||
		g.within(s.admittedAt, admissionMs) || g.within(s.wakingAt, startingMs) || g.within(s.endedAt, quietMs)
}

// dispatch is a message that is about to be given to its session.
type dispatch struct {
	sessionIDs
	Channel string `from:"event.channel" max:"word"`
	Sender  string `from:"event.senderId" max:"id"`
	IsGroup bool   `from:"event.isGroup"`
	Account string `from:"context.accountId" max:"id"`
	Chat    string `from:"context.conversationId" max:"id"`
	Message string `from:"event.messageId" max:"id"`
	Text    string `from:"event.content" max:"prompt" if:"conversation"`
}

// beforeDispatch makes a message wait while a wake-up in its session is young and has not ended.
func (g *Guest) beforeDispatch(in *dispatch) {
	g.noteGroup(in)
	if s := g.sessions.Get(bounded.ID(in.Session)); s != nil {
		g.out.Busy, s.admittedAt = g.within(s.wakingAt, startingMs), g.now
		if s.latest != nil && !s.latest.Ended() {
			s.latest.reply.steered = true
		}
	}
	if !g.out.Busy { // or else the hook comes again
		g.admit(in)
	}
}

// delivery is the host's word on an [Answer.Send] or, if it has a Notice, on a message that the daemon ordered.
type delivery struct {
	runIDs
	Notice  string `from:"event.notice" max:"id"`
	Success *bool  `from:"event.success"`
}

func (g *Guest) delivered(in *delivery) {
	if in.Notice != "" {
		e := wire.Event{Kind: wire.NoticeSent, Notice: in.Notice}
		if e.Outcome = observed.Failed; isTrue(in.Success) {
			e.Outcome = observed.OK
		}
		g.tracker.Report(e)
	} else if t := g.find(&in.runIDs); t != nil && t.sends.resend != nil {
		g.resent(t, isTrue(in.Success))
	} else if t != nil {
		g.tracker.AnswerSent(t.Turn, isTrue(in.Success))
	}
}
