package recorder

import (
	"kept/guest/wire"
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
