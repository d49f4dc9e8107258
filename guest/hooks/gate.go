package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/risk"
	"kept/guest/tracker"
)

// OpenClaw refuses a request for approval whose parts are longer than these.
const (
	maxTitle          = 80
	maxDescription    = 512
	maxOldDescription = 256 // before 2026.9.6
)

// maxShown is the most values of a call that its approval shows.
const maxShown = 6

// gate answers for the operator's gates. It stops a call that has no ids too, though nothing can then be recorded.
func (g *Guest) gate(in *toolRequest) *Result {
	if !g.tracker.HasGates() || in.wrapsAnother() {
		return nil
	}
	action := tracker.Action{
		Action:     risk.Action{Agent: in.agent(), Tool: in.Tool, Texts: in.argumentValues()},
		OtherNames: in.otherNames(), Incomplete: in.Arguments.Incomplete,
	}
	d := g.tracker.Classify(action)
	if !d.Gated {
		return nil
	}
	if t := g.gatedTurn(&in.callIDs); t != nil {
		d = g.tracker.CallGated(t.Turn, g.call(t, &in.toolCall).Call, action, d)
	}
	switch {
	case !d.Gated:
		return nil
	case d.Block:
		return refuse(d.Reason)
	}
	return g.ask(in, d.Reason)
}

// gatedTurn returns the turn of a gated call, also for an agent that is not recorded.
func (g *Guest) gatedTurn(in *callIDs) *turn {
	if in.Run == "" || in.Call == "" {
		return nil
	}
	if t := g.find(&in.runIDs); t != nil {
		return t
	}
	return g.newTurn(&in.runIDs, "")
}

type approvalDecision struct {
	callIDs
	Decision string `from:"event.decision" max:"word"`
}

func (g *Guest) approvalDecided(in *approvalDecision) {
	g.translate(&in.callIDs)
	t := g.gatedTurn(&in.callIDs)
	if t == nil {
		return
	}
	outcome := observed.Denied
	if in.Decision == "allow-once" || in.Decision == "allow-always" {
		outcome = observed.Approved
	}
	g.tracker.CallDecided(t.Turn, g.call(t, &toolCall{callIDs: in.callIDs}).Call, outcome, in.Decision)
	if outcome == observed.Denied && t.runtime.dropsFailures {
		g.failCall(t, in.Call)
	}
}

func refuse(reason string) *Result {
	return &Result{Block: true, BlockReason: "Kept did not let this call run: " + reason}
}

// ask shows the call in the request, because OpenClaw shows a person nothing else of it.
func (g *Guest) ask(in *toolRequest, reason string) *Result {
	room := maxOldDescription
	if g.settles {
		room = maxDescription
	}
	why := "Kept holds this call: " + bounded.Text(reason, room/4) + "\n"
	return &Result{RequireApproval: &Approval{
		Title:            bounded.Text("Allow "+in.Tool+"?", maxTitle),
		Description:      bounded.Text(why+showArguments(in, room-len(why)), room),
		AllowedDecisions: []string{"allow-once", "deny"},
	}}
}

// showArguments quotes a call's values in room bytes, the short ones first. It says what it leaves out.
func showArguments(in *toolRequest, room int) string {
	if in.Arguments.Incomplete {
		return "Its arguments are too large to show."
	}
	values := slices.Clone(in.argumentValues())
	slices.SortStableFunc(values, func(a, b string) int { return cmp.Compare(len(a), len(b)) })
	if command := slices.Index(values, in.Command); command > 0 && isShell(in.Tool) { // which no number of others may crowd out
		values = slices.Insert(slices.Delete(values, command, command+1), min(command, maxShown-1), in.Command)
	}
	var more string
	if len(values) > maxShown {
		values, more = values[:maxShown], fmt.Sprintf("and %d more values", len(values)-maxShown)
	}
	var shown strings.Builder
	for i, value := range values {
		shown.WriteString(quoteEnds(value, (room-len(more)-shown.Len())/(len(values)-i)-1) + " ")
	}
	return strings.TrimSpace(shown.String() + more)
}

// quoteEnds quotes a text, or as much of its two ends as fits.
func quoteEnds(text string, room int) string {
	quoted := strconv.Quote(bounded.Text(text, room))
	if len(quoted) <= room {
		return quoted
	}
	runes := []rune(text)
	for end := min(room, len(runes)) / 2; end > 0; end = end * 7 / 8 {
		quoted = fmt.Sprintf("%q…%d more…%q", string(runes[:end]), len(runes)-2*end, string(runes[len(runes)-end:]))
		if len(quoted) <= room {
			return quoted
		}
	}
	return "…"
}
