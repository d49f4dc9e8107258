package cli

import (
	"fmt"
	"net/url"
	"time"

	"kept/guest/when"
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
		t, err := when.Past(text, now, name == "until")
		if err != nil {
			return nil, fmt.Errorf("--%s: %w", name, err)
		}
		q.Set(name, t.Format(time.RFC3339Nano))
	}
	if f.Limit < 0 {
		return nil, fmt.Errorf("--limit: %d is too small; write 1 or more", f.Limit)
	}
	return q, nil
}
