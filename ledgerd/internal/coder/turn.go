package coder

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strings"

	"kept/guest/observed"
	"kept/guest/reading"
	"kept/guest/tracker"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/watchdog"
)

// triggerJob is the trigger of a turn that the program starts for a job: at its time, or at its end.
const triggerJob = "job"

// turnName is all that is needed to follow a turn after the daemon's restart.
//
// What the program calls one turn may be several for Kept, since each Stop ends one. If a hook then sends the model
// back, Kept's own or the person's, the next has the same Prompt and the next Part.
type turnName struct {
	Prompt string `json:"prompt"` // the program's id for the turn
	Part   int    `json:"part,omitempty"`
	// SentBack says that Kept has sent the model back in an earlier part, which it does only once.
	SentBack  bool   `json:"sentBack,omitempty"`
	Wake      string `json:"wake,omitempty"`
	Challenge bool   `json:"challenge,omitempty"`
	LooksOnly bool   `json:"looksOnly,omitempty"`
}

// turn is a tracker's turn, with what only these programs need.
type turn struct {
	*tracker.Turn
	name        turnName
	messages    string // that it has been sent, while it runs
	transcript  *transcript
	pending     []*call  // requested, and not ended
	endedInStep []string // the ids of the calls that have ended since the last PostToolBatch, which Codex lacks
	missedHooks bool
}

func (t *turn) running() bool {
	return t != nil && !t.Ended()
}

// next names the turn that follows t, which may be nil.
func (t *turn) next(prompt string) turnName {
	if t == nil || t.name.Prompt != prompt {
		return turnName{Prompt: cmp.Or(prompt, rand.Text())}
	}
	return turnName{Prompt: prompt, Part: t.name.Part + 1, SentBack: t.name.SentBack}
}

func (name turnName) run() string {
	return fmt.Sprint(name.Prompt, "/", name.Part)
}

func (h *host) beginTurn(s *session, name turnName) *turn {
	h.meter(s.latest) // a turn's last tokens may be written after its Stop
	t := &turn{Turn: h.tracker.NewTurn(h.named(s), name.run()), name: name, transcript: s.transcript}
	t.Audience, t.BriefingStays, t.Unattended, t.MayGoBack = s.audience(), true, !h.program.attended(s), !name.SentBack
	if name.Wake != "" {
		order := &tracker.WakeOrder{Audience: s.audience(), Challenge: name.Challenge, LooksOnly: name.LooksOnly}
		t.WokenBy(tracker.Wake{ID: name.Wake, Challenge: name.Challenge, Order: order})
	}
	if s.latest != nil {
		t.Model = s.latest.Model
	}
	h.tracker.TurnSeen(t.Turn)
	s.latest, s.Running = t, &name
	return t
}

// beginWake begins the turn of a wake-up.
func (h *host) beginWake(s *session, name turnName, w wire.Wake) *turn {
	name.Wake, name.Challenge, name.LooksOnly = w.ID, w.Challenge, w.LooksOnly
	t := h.beginTurn(s, name)
	order := t.Wake.Order
	order.MayBeGiven, order.AfterJob, order.MayBeQuiet = w.MayBeGiven, w.AfterJob, w.MayBeQuiet
	return t
}

// turn returns the running turn of a hook. If there is none, it begins one: the program has gone on with no prompt.
func (h *host) turn(s *session, in *hook) *turn {
	if in.Child != "" {
		return h.child(s, in)
	}
	if h.startsAnother(s.latest, in) {
		h.endUnseen(s)
	}
	if !s.latest.running() {
		known := s.latest != nil && !s.latest.missedHooks
		if t := h.beginTurn(s, s.latest.next(in.turnID())); known {
			h.tracker.StartMissed(t.Turn)
		} else { // so calls may have been missed too
			h.noteMissedHooks()
		}
	}
	s.latest.Model = cmp.Or(in.Model, s.latest.Model)
	return s.latest
}

// startsAnother reports whether a hook shows that a turn has ended with no hook of its own. Otherwise a prompt with a new
// id is a message that the person has sent into the running turn.
func (h *host) startsAnother(t *turn, in *hook) bool {
	return t.running() && in.turnID() != t.name.Prompt && (t.missedHooks || !h.program.hooksTellAll)
}

func (h *host) promptSubmitted(ctx context.Context, s *session, in *hook) Answer {
	if in.Child != "" {
		return Answer{}
	}
	if h.startsAnother(s.latest, in) {
		h.endUnseen(s)
	}
	h.followCommands(s)
	w := s.takeWake(in.Prompt)
	if s.latest.running() && (w != nil || h.noteJobNews(s, s.latest, in.Prompt) || h.steer(s, in.Prompt)) {
		return Answer{}
	}
	var t *turn
	if name := s.latest.next(in.turnID()); w != nil {
		t = h.beginWake(s, name, w.Wake)
	} else if t = h.beginTurn(s, name); h.noteJobNews(s, t, in.Prompt) {
		t.Trigger = triggerJob
	} else {
		t.Audience.Person = "user"
	}
	t.Model = cmp.Or(in.Model, t.Model)
	t.addMessage(in.Prompt)
	added := h.startTurn(ctx, s, t)
	if w != nil {
		added = strings.TrimSpace(added + "\n" + w.details)
	}
	answer := in.addToPrompt(added)
	if t.Audience.Person != "" && in.abandoned() == nil {
		answer.ForPerson = h.messagesForPerson(ctx, s)
	}
	return answer
}

// steer adds what the person has typed to the running turn, and reports whether that turn goes on. A challenge does not,
// since its limits must not hold the person's own request.
func (h *host) steer(s *session, prompt string) bool {
	if s.latest.Wake.Challenge {
		h.endTurn(s, s.latest, observed.Aborted, tracker.Reply{})
		return false
	}
	s.latest.addMessage(prompt)
	return true
}

func (t *turn) addMessage(text string) {
	t.messages = reading.Ends(strings.TrimSpace(t.messages+"\n\n"+text), wire.MaxText)
	t.MessageArrived(t.messages)
}

// startTurn returns the turn's briefing. It lists nothing that another open session owes.
func (h *host) startTurn(ctx context.Context, s *session, t *turn) string {
	h.flush(ctx)
	query, left := h.tracker.ContextQuery(t.Turn), h.all.takeLeft(s.Folder)
	query.First = false
	return h.tracker.TurnStarted(t.Turn, read(ctx, h, func(snap writer.Snapshot) *wire.Context {
		owed := report.Context(snap, h.program.name, *query)
		owed.Left = report.Left(snap, left)
		return &owed
	}))
}

// stopped ends the turn, and sends the model back if the rules challenge a claim in its reply.
func (h *host) stopped(ctx context.Context, s *session, in *hook) Answer {
	t := h.turn(s, in)
	h.followLists(s, t, in)
	reply := strings.TrimSpace(in.Reply)
	if t.IsWake() && reply != "" { // the person sees each reply, also one that a chat would not be sent
		t.Said(reply)
	}
	h.endTurn(s, t, observed.OK, tracker.Reply{Text: reply, Visible: reply != "", InSession: true})
	h.flush(ctx)
	if t.name.SentBack || in.abandoned() != nil {
		return Answer{}
	}
	challenge, err := watchdog.ChallengeAtStop(ctx, h.writer, h.producer, h.place(s), t.ID)
	if h.warn("a claim was not challenged", err); challenge == nil {
		return Answer{}
	}
	name := t.next(t.name.Prompt)
	name.SentBack = true
	h.tracker.StartMissed(h.beginWake(s, name, *challenge).Turn)
	return Answer{Decision: "block", Reason: challenge.Message}
}

// cutShort takes an interrupt, or an error of the model.
func (h *host) cutShort(_ context.Context, s *session, in *hook) Answer {
	outcome, t := observed.Failed, s.latest
	if in.Event == "Interrupt" {
		outcome = observed.Aborted
	}
	if in.Child != "" {
		t = s.children[in.Child]
	}
	h.endTurn(s, t, outcome, tracker.Reply{})
	return Answer{}
}

// endUnseen ends the session's turn, if that is over and no hook has said so.
func (h *host) endUnseen(s *session) {
	switch t := s.latest; {
	case !t.running():
	case s.transcript.failedTurn == t.name.Prompt:
		h.endTurn(s, t, observed.Failed, tracker.Reply{})
	case t.missedHooks: // its Stop was among them, most likely
		h.endTurn(s, t, observed.OK, tracker.Reply{Unreadable: true, InSession: true})
	default:
		h.endTurn(s, t, observed.Aborted, tracker.Reply{})
	}
}

// endTurn does nothing for a turn that is nil or has ended.
func (h *host) endTurn(s *session, t *turn, outcome observed.Outcome, reply tracker.Reply) {
	if !t.running() {
		return
	}
	h.endPendingCalls(s, t, outcome)
	t.messages = ""
	if t.transcript.latestID == "" && outcome == observed.OK { // its tokens are not known, which is not the same as none
		t.transcript.usage.Partial = true
	}
	h.meter(t)
	if t == s.latest {
		s.Running = nil
	}
	if next := h.tracker.TurnEnded(t.Turn, outcome, reply); next.Question != "" {
		h.askReader(s, t, next)
	}
	if reply.Visible {
		h.tracker.ReportReached(t.Turn, s.audience())
	}
	h.endScheduledRuns(s, t, outcome)
}

// meter reports the tokens that a turn's transcript has gained. t may be nil.
func (h *host) meter(t *turn) {
	if t != nil && t.transcript.usage != (wire.Usage{}) {
		h.tracker.ModelUsed(t.Turn, t.transcript.usage)
		t.transcript.usage = wire.Usage{}
	}
}
