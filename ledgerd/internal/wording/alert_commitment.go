package wording

import (
	"fmt"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// maxAnswer is how much of an agent's words an alert passes on, in characters.
const maxAnswer = 400

// alerting writes an alert about a commitment.
type alerting struct {
	writer.Snapshot
	Message
	c *commitment.Commitment
	// alert is the alert's entry, and cause the one that it follows.
	alert, cause *entry.Entry
}

func commitmentAlert(s writer.Snapshot, e *entry.Entry, c *commitment.Commitment, room int) Message {
	a := alerting{Snapshot: s, Message: about(s, c, room), c: c, alert: e, cause: s.Entry(e.Prev)}
	switch e.Alert {
	case entry.AlertExpired:
		a.expired()
	case entry.AlertResolvedLate:
		a.resolvedLate()
	case entry.AlertEscalated:
		a.escalated()
	case entry.AlertGate:
		a.gate()
	case entry.AlertUnwoken:
		a.Headline = "Still to do, and the agent has not started"
		a.add("It is due %s. Kept prompts %s only so often, and cannot do so again for now.", display.Relative(c.Due.At, s.Now), a.holder())
		a.Next = step("Please ask the agent yourself.", a.act(Show))
	case entry.AlertStalled:
		a.stalled()
	case entry.AlertUntold:
		news := newsOf(s, c, entry.News(e.Cause), maxAnswer)
		a.Headline, a.Facts = news.Headline, slices.Concat(news.Facts, []string{news.Next.advice})
		a.Next = step("Kept knows no chat in which to tell whoever asked for it. Please pass this on.", a.act(Show))
	default:
		a.Headline = undelivered(s, e)
		a.Facts = []string{"Whoever waits for it has heard nothing.", where(e.Conversation, audience.Of(s.State, c).Chat)}
		a.Next = step(checkTheChat.advice, a.act(Show))
	}
	switch {
	case a.settled():
		a.Headline, a.Facts, a.Next = "Settled meanwhile", []string{"It now stands so: " + standing(s, c) + "."}, nothingToDo
	case c.Gate.ID != "" && e.Alert != entry.AlertGate: // no act may decide a done that the person has not seen
		a.Next = step("", a.act(Show))
	}
	a.Next.seen = c.Last
	return a.Message
}

// settled reports whether what an alert asks for was done while it waited, for example during quiet hours.
func (a *alerting) settled() bool {
	switch c := a.c; a.alert.Alert {
	case entry.AlertGate:
		return c.Gate.ID != a.cause.Gate
	case entry.AlertEscalated:
		return c.Holder.Agent != a.cause.Obligor || !c.Live() && c.State() != commitment.Expired
	case entry.AlertUnwoken:
		return !c.Live() && c.State() != commitment.Expired
	case entry.AlertExpired:
		return c.End.ResolvedLate || c.End.Dismissed
	default:
		return false
	}
}

func (a *alerting) add(format string, args ...any) {
	a.Facts = append(a.Facts, capital(fmt.Sprintf(format, args...)))
}

// quote adds somebody's words, if there are any.
func (a *alerting) quote(label string, words entry.Ref) {
	if words != "" {
		a.add("%s: %s", label, display.Quote(a.Words(words), maxAnswer))
	}
}

func (a *alerting) act(verb Verb) Act {
	return Act{Verb: verb, On: a.ID}
}

func (a *alerting) holder() string {
	return who(a.Snapshot, a.c.Holder.Agent)
}

func (a *alerting) expired() {
	c, due := a.c, localTime(a.Snapshot, a.c.Due.At)
	a.Headline = "Not done, and " + display.Span(a.Now.Sub(c.Due.At)) + " late"
	a.Next = choice(a.act(AskAgain), a.act(Dismiss))
	switch _, queued := party.AsQueue(c.Holder.Agent); {
	case c.End.Cause == entry.CauseSilence:
		a.Headline = "Stopped part-way, with no answer"
		a.add("%s has been silent for %s. Part of the work may be done.", a.holder(), display.Span(a.Now.Sub(c.Due.At)+a.Config.TurnTTL))
		a.Facts = append(a.Facts, where(a.ConversationOf(c), audience.Of(a.State, c).Chat))
	case c.Kind().Request:
		a.Headline = "A request was dropped"
		a.add("%s did not finish it, even when Kept prompted it.", a.holder())
		a.Facts = append(a.Facts, where(a.ConversationOf(c), audience.Of(a.State, c).Chat))
	case c.IsMissedReminder():
		a.Headline, a.Next = missedReminder, choice(a.act(Done), a.act(Later))
		a.add("It was due %s, and %s did not send it.", due, a.holder())
		if c.End.Cause == entry.CauseReminded {
			a.add("Kept itself has now reminded whoever asked for the reminder.")
		}
	case c.End.Cause == entry.CauseStalled:
		a.Headline = "Not done, only put off"
		a.add("%s put it off twice in a row without doing any of it, so Kept has stopped prompting it.", a.holder())
	case queued:
		a.add("It was due %s. It waited in %s, and no agent took it on.", due, a.holder())
	case c.Wake.Count == 0:
		a.add("It was due %s. Kept could not prompt %s to do it.", due, a.holder())
	default:
		a.add("It was due %s. Kept prompted %s %s, and has now stopped.", due, a.holder(), times(c.Wake.Count))
	}
	if !canAskAgain(c) {
		a.Next = step("If it is still wanted, ask the agent again in your own words.", a.act(Show), a.act(Dismiss))
	}
	if last := len(c.Route.Former) - 1; last >= 0 {
		a.add("%s had handed it over.", who(a.Snapshot, c.Route.Former[last]))
	} else if c.Kind().Posted && party.IsAgent(c.Terms.Requester) {
		a.add("%s had asked for it.", who(a.Snapshot, c.Terms.Requester))
	}
	if c.Terms.Case != "" {
		a.add("It is stage %d of a longer plan, which has stalled there.", c.Terms.Stage)
	}
	if last := len(c.Jobs) - 1; last >= 0 {
		a.Facts = append(a.Facts, Job(a.Snapshot, c.Jobs[last]))
	}
	a.quote(NoteLabel(c.Notes.By), c.Notes.Latest)
}

const missedReminder = "Missed reminder"

func (a *alerting) resolvedLate() {
	done := a.cause
	for done.Cause != entry.CauseLate { // a notice may stand between the two
		done = a.Entry(done.Prev)
	}
	a.Headline, a.Next = "Done after all", nothingToDo
	a.add("%s says that it finished, %s late.", who(a.Snapshot, done.Actor), display.Span(a.alert.At.Sub(a.c.Due.At)))
	a.quote("Its report", done.Text)
}

func (a *alerting) escalated() {
	from := who(a.Snapshot, a.cause.Actor)
	// An escalation that opened its commitment has its question for a task.
	inSubject := a.Words(a.cause.Text) == a.Words(a.c.Terms.Task)
	if a.cause.Obligor != party.Operator {
		a.Headline, a.Next = "Passed up to another agent", nothingToDo
		a.add("%s could not settle it, so %s has it now. It is due %s.", from, a.holder(), display.Relative(a.c.Due.At, a.Now))
		if !inSubject {
			a.quote("The reason", a.cause.Text)
		}
		return
	}
	a.Headline, a.Next = "Your answer is needed", choice(a.act(Answer), a.act(Cancel))
	if !inSubject {
		a.quote(from+" asks", a.cause.Text)
		from = "it"
	}
	a.add("%s will not go on until you answer.", from)
}

func (a *alerting) gate() {
	done := a.Entry(a.Gate(a.cause.Gate).Claim)
	a.Headline, a.ID = "Your approval is needed", display.ShortID(done.Gate)
	says := "says that it has already done this"
	if a.Entry(done.Prev).Kind == entry.GateReplaced {
		says = "has changed its report, and says that it has already done this"
	}
	a.add("%s %s.", who(a.Snapshot, done.Actor), says)
	a.quote("Its report", done.Text)
	a.Facts = append(a.Facts, Support(done.Evidence))
	if a.c.Gate.ID == done.Gate {
		a.Facts = append(a.Facts, GateProgress(a.Snapshot, a.c))
	}
	why := ""
	if !strings.HasPrefix(done.Cause, "it matches gate rule") { // which says only that the rule gives no reason
		why = " (" + display.Line(done.Cause) + ")"
	}
	a.add("Your settings ask you to check such work%s. Denying does not undo what was done.", why)
	a.Next = choice(a.act(Approve), a.act(Deny))
}

var supports = map[entry.Verdict]string{
	entry.Backed:   "What Kept saw it do fits that.",
	entry.Unbacked: "It may not be done: Kept saw no sign of it.",
	entry.Doubtful: "It is probably not done: the step that should have done it failed.",
	entry.Unknown:  "Kept cannot tell whether that is true.",
}

// Support says in a sentence how far the tool calls support a done, for a person who does not know the verdicts.
func Support(ev *entry.Evidence) string {
	if len(ev.Faults) > 0 {
		return "Careful: " + faultsOf(ev) + "."
	}
	return supports[ev.Verdict]
}

// stalls says how a stage of a case ended. Each format takes the holder, and then the number of the stage.
var stalls = map[commitment.State]string{
	commitment.Declined: "%s declined stage %d.", commitment.Failed: "%s could not do stage %d.",
	commitment.Expired: "%s did not finish stage %d in time.", commitment.Fulfilled: "%s said that stage %d is done, but its last step failed.",
}

func (a *alerting) stalled() {
	a.Headline = "Work in several stages has stalled"
	a.add(stalls[a.c.State()]+" No later stage will start.", a.holder(), a.c.Terms.Stage)
	a.quote("It said", a.c.End.Outcome)
	a.Next = choice(a.act(AskAgain), a.act(Show))
}
