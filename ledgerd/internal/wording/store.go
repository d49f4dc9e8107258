package wording

import (
	"fmt"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/text/display"
)

// These messages are sent while the store fails, so they read nothing from it.

// StoreFailed says that the ledger cannot be written.
func StoreFailed(cause error) Message {
	return Message{
		Headline: "Kept cannot write its ledger",
		Facts: []string{
			fmt.Sprintf("The cause: %s.", display.Line(cause.Error())),
			"Your agents go on working, and what they do is saved for later. But until this is put right, Kept cannot prompt them about promises.",
		},
		Next: step("", Act{Verb: Diagnose}),
	}
}

// StoreRecovered says that it can be written again.
func StoreRecovered(after time.Duration) Message {
	return Message{Headline: "Kept works again, after " + display.Span(after), Next: nothingToDo}
}

// StoreStillFails lists the work whose expiry cannot be recorded. Each line is from [Late].
func StoreStillFails(late []string, more bool) Message {
	if more {
		late = append(late, "…and more.")
	}
	return Message{
		Headline: "Kept is still out of order, and this work is past its deadline", Facts: late,
		Next: step("Ask the agent about it yourself."),
	}
}

// Late says how late c is. The task is already quoted, and empty if it cannot be read.
func Late(c *commitment.Commitment, task string, now time.Time) string {
	m := Message{Headline: display.Span(now.Sub(c.Due.At)) + " late", Subject: task, ID: display.ShortID(c.ID)}
	return "• " + m.Line() + m.Tag()
}

// SetAside tells of a damaged row.
func SetAside(fault string) Message {
	return Message{
		Headline: "A damaged record was set aside",
		Facts:    []string{"Kept cannot follow the work in it, and still follows all else."},
		Detail:   "The fault: " + display.Line(fault),
		Next:     step("", Act{Verb: Repair}),
	}
}

// Test is the message by which a receiver is tried.
func Test() Message {
	return Message{Headline: "This is a test. Alerts will reach you here."}
}

// CannotStart says why the daemon does not run.
func CannotStart(cause error) Message {
	return Message{
		Headline: "Kept cannot start, so no deadline is being watched",
		Facts:    []string{display.Cut(display.Line(cause.Error()), 600)},
		Next:     step("", Act{Verb: Diagnose}),
	}
}
