package recorder

import (
	"cmp"
	"math"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// seen copies an event's fields into an entry's, one by one, so that nothing reaches the ledger merely
// because the transport carries it.
func seen(s *wire.Seen) entry.Seen {
	copied := entry.Seen{
		Session: s.Session, Generation: s.Generation, Derived: s.Derived,
		Run: s.Run, Trigger: s.Trigger, Model: s.Model, Parent: s.Parent, Wake: s.Wake,
		Shown: (*entry.Shown)(s.Shown), Replied: s.Replied, Watched: s.Watched, JobRunning: s.Backed,
		Tool: s.Tool, Call: s.Call, Work: s.Work, TimeoutMs: s.TimeoutMs, ExitCode: s.ExitCode, Effect: string(s.Effect),
		Outcome: entry.Outcome(s.Outcome), DurationMs: s.DurationMs, Count: s.Count, Cause: s.Cause,
	}
	if len(s.Digests) > 0 {
		copied.MACs = make(map[string]entry.MAC, len(s.Digests))
	}
	for covered, mac := range s.Digests {
		copied.MACs[covered] = entry.MAC(mac)
	}
	return copied
}

// spent puts a report of usage in the ledger's terms. A cost of nothing is a price that the gateway does not know.
func spent(u *wire.Usage, at time.Time) *entry.Spent {
	const most = 1e12 // so that no sum overflows
	count := func(n float64) int64 { return int64(math.Round(min(max(n, 0), most))) }
	s := &entry.Spent{At: writer.Instant(at), For: name(u.For)}
	s.Input, s.Output, s.CacheRead, s.CacheWrite = count(u.Input), count(u.Output), count(u.CacheRead), count(u.CacheWrite)
	s.Tokens, s.MicroUSD = cmp.Or(s.Input+s.Output+s.CacheRead+s.CacheWrite, count(u.Total)), count(u.USD*1e6)
	if u.USD <= 0 {
		s.Unpriced = s.Tokens
	}
	if u.Partial || s.Tokens == 0 {
		s.Unmetered = 1
	}
	return s
}
