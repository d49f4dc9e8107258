package wording

import (
	"fmt"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/text/display"
)

// These messages are sent while the store fails, so they are no alerts in the ledger. The first line is the title.

// StoreFailed says that the ledger cannot be written.
func StoreFailed(cause error) string {
	return fmt.Sprintf("Kept cannot write its ledger\nThe cause: %s.\n"+
		"Agents go on, and gateways keep their events until it can. Run: ledgerd doctor", display.Line(cause.Error()))
}

// StoreRecovered says that it can be written again.
func StoreRecovered(after time.Duration) string {
	return fmt.Sprintf("Kept's ledger works again, after %s.", display.Span(after))
}

// StoreStillFails lists the work whose expiry cannot be recorded. Each line is from [Late].
func StoreStillFails(late []string, more bool) string {
	text := "Kept still cannot write its ledger, and this work is past its deadline:\n" + strings.Join(late, "\n")
	if more {
		text += "\n…and more: ledgerd list"
	}
	return text
}

// Late says how late c is. The task is already quoted, and empty if it cannot be read.
func Late(c *commitment.Commitment, task string, now time.Time) string {
	return fmt.Sprintf("%s, %s late: %s (%s)", c.Holder.Agent, display.Span(now.Sub(c.Due.At)), task, display.ShortID(c.ID))
}

// SetAside tells of a damaged row that the ledger could not even record.
func SetAside(fault string) string {
	return "Kept: " + damaged(fault).Headline + "\n" + fault
}
