package wording

import (
	"cmp"
	"fmt"
	"strings"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

const (
	otherReader   = "name another model in the plugin's readerModel"
	checkProvider = "check that provider and its key, or " + otherReader
)

var readFailures = map[observed.ReadFailure]struct{ what, cure string }{
	observed.ReadRefused:  {"Kept is not allowed to use %s", "run ledgerd connect, which grants that"},
	observed.ReadErrored:  {"%s gives errors", checkProvider},
	observed.ReadTimedOut: {"%s does not answer in time", checkProvider},
	observed.ReadGarbled:  {"%s does not answer in the form that it is asked for", otherReader},
	observed.ReadInvented: {"%s quotes what was not said", otherReader},
	observed.ReadElsewhere: {
		"without readerModel it does not ask %s, whose turns Codex's or Claude Code's own settings may send where a read would not follow",
		"name a model that may see every turn in the plugin's readerModel; the gateway's log names the setting",
	},
}

// ReaderFailing says why the reader has been failing, what that means, and what to do.
func ReaderFailing(r roster.Reads) (what, cure string) {
	words := cmp.Or(readFailures[r.Cause], readFailures[observed.ReadErrored])
	why := fmt.Sprintf(words.what, cmp.Or(display.Cut(r.Model, 80), "the model"))
	return "reader has been failing: " + why + ", so only plain English promises and claims are caught", words.cure
}

var faults = map[observed.FaultKind]string{
	observed.FaultClaim:   "its tool calls and their results do not support what it said",
	observed.FaultValue:   "it may have used a wrong or made-up recipient, amount, time or target in a call of ",
	observed.FaultPart:    "it may have left out a part of the request",
	observed.FaultStopped: "it announced a next step, and did not take it",
}

// faultsOf says what the reader found.
func faultsOf(ev *entry.Evidence) string {
	var found []string
	for _, kind := range ev.Faults {
		words := faults[kind]
		if kind == observed.FaultValue {
			words += ev.WrongCall
		}
		found = append(found, words)
	}
	return strings.Join(found, "; ")
}
