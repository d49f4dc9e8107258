package wording

import (
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
)

// ClockStopped says what must happen before c's deadline counts again, in words that follow "clock stopped". It is empty while
// the clock runs, and after the work's end. Wherever it is not empty, show it in place of "due 13m ago" or "expires in 12s".
func ClockStopped(s writer.Snapshot, c *commitment.Commitment) string {
	switch {
	case c.Wait.On == commitment.OnPerson:
		return "until the question is answered"
	case c.Gate.ID != "":
		return "until it is approved or denied"
	case s.Pause() != nil && c.Ticking() && !c.Due.At.After(s.Now):
		return "until the pause ends"
	}
	return ""
}
