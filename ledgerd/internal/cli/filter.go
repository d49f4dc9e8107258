package cli

import (
	"fmt"
	"net/url"
	"strings"
	"time"

	"kept/ledgerd/internal/core/deadline"
)

// filter is the flags that list and log share.
type filter struct {
	Agent string `help:"Only this agent's." placeholder:"AGENT"`
	Since string `help:"Only from this time on: 2h, yesterday, 2027-03-11 or an RFC 3339 time." placeholder:"WHEN"`
	Until string `help:"Only up to this time." placeholder:"WHEN"`
	Limit int    `help:"At most this many." short:"n" placeholder:"N"`
}

func (f filter) query(now time.Time) (url.Values, error) {
	q := url.Values{"agent": {f.Agent}}
	for name, text := range map[string]string{"since": f.Since, "until": f.Until} {
		if text == "" {
			continue
		}
		t, ok := pastTime(text, now, name == "until")
		if !ok {
			return nil, fmt.Errorf("--%s: %q is not a time; write 2h, yesterday, 2027-03-11 or 2027-03-11T17:00:00Z", name, text)
		}
		q.Set(name, t.Format(time.RFC3339Nano))
	}
	if f.Limit < 0 {
		return nil, fmt.Errorf("--limit: %d is too small; write 1 or more", f.Limit)
	}
	return q, nil
}

// pastTime reads a time that is behind now. A day means its first instant or, with dayEnd, its last.
func pastTime(text string, now time.Time, dayEnd bool) (time.Time, bool) {
	text = strings.TrimSpace(text)
	if back, named := map[string]int{"today": 0, "yesterday": 1}[strings.ToLower(text)]; named {
		text = now.AddDate(0, 0, -back).Format(time.DateOnly)
	}
	for _, layout := range []string{time.DateOnly, time.RFC3339, time.DateTime, "2006-01-02 15:04", "2006-01-02T15:04:05", "2006-01-02T15:04"} {
		if t, err := time.ParseInLocation(layout, text, now.Location()); err == nil && dayEnd && layout == time.DateOnly {
			return t.AddDate(0, 0, 1).Add(-time.Nanosecond), true
		} else if err == nil {
			return t, true
		}
	}
	ago, err := deadline.Duration(strings.TrimSuffix(text, " ago"))
	return now.Add(-ago), err == nil
}
