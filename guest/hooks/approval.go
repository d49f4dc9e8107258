package hooks

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// OpenClaw refuses a request for approval whose parts are longer than these.
const (
	maxTitle          = 80
	maxDescription    = 512
	maxOldDescription = 256 // before 2026.9.6
)

// maxShown is the most values of a call that its approval shows.
const maxShown = 6

// ask shows the call in the request, because OpenClaw shows a person nothing else of it.
func (g *Guest) ask(in *Envelope, reason string) *Result {
	room := maxOldDescription
	if g.settles {
		room = maxDescription
	}
	why := "Kept holds this call: " + cut(reason, room/4) + "\n"
	return &Result{RequireApproval: &Approval{
		Title:            cut("Allow "+in.Tool+"?", maxTitle),
		Description:      cut(why+showArguments(in, room-len(why)), room),
		AllowedDecisions: []string{"allow-once", "deny"},
	}}
}

// showArguments quotes a call's values in room bytes, the short ones first. It says what it leaves out.
func showArguments(in *Envelope, room int) string {
	if in.Arguments.Incomplete {
		return "Its arguments are too large to show."
	}
	values := slices.Clone(argumentsOf(in))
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
	quoted := strconv.Quote(cut(text, room))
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
