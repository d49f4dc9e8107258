package writer

import "time"

// FarAhead reports whether t, which should have passed, is from when the clock was set far ahead.
func (s Snapshot) FarAhead(t time.Time) bool {
	return t.Sub(s.Now) > 24*time.Hour
}
