// Package announce remembers which turn is about to call which of Kept's tools.
//
// An MCP call says nothing of the agent or the turn that made it, so the plugin announces each call just
// before. An announcement is in the store because the call may reach another daemon, and so it holds a
// keyed fingerprint of the call in place of its arguments.
package announce

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
)

// An announcement whose call never comes is forgotten after a while, or when too many newer ones have come.
const (
	lifetime   = 2 * time.Minute
	maxPerSite = 256
)

// Call is a tool call that a gateway has said is coming.
type Call struct {
	Fingerprint string      `json:"digest"`
	ID          string      `json:"call"` // within its turn
	By          work.Caller `json:"by"`
	Until       time.Time   `json:"until"`
}

var bySite = working.Announcements[[]Call]()

// Add notes that a turn is about to make a call.
func Add(tx *writer.Tx, site string, call Call) {
	call.Until = tx.Now.Add(lifetime)
	calls := slices.DeleteFunc(pending(tx.Snapshot, site), func(c Call) bool {
		return c.By.Turn == call.By.Turn && c.ID == call.ID
	})
	calls = append(calls, call)
	bySite.Put(tx.State, siteKey(site), calls[max(0, len(calls)-maxPerSite):])
}

// Retire forgets the announcement of a call that is over or, with no id, all of a turn's.
func Retire(tx *writer.Tx, site, turn, id string) {
	all := pending(tx.Snapshot, site)
	calls := slices.DeleteFunc(all, func(c Call) bool { return c.By.Turn == turn && (id == "" || c.ID == id) })
	if len(calls) < len(all) {
		bySite.Put(tx.State, siteKey(site), calls)
	}
}

// Matching returns the announcements with a fingerprint, one for each turn that made one.
func Matching(s writer.Snapshot, site, fingerprint string) []Call {
	var matches []Call
	for _, call := range pending(s, site) {
		sameTurn := func(m Call) bool { return m.By.Turn == call.By.Turn }
		if call.Fingerprint == fingerprint && !slices.ContainsFunc(matches, sameTurn) {
			matches = append(matches, call)
		}
	}
	return matches
}

func pending(s writer.Snapshot, site string) []Call {
	var all []Call
	s.Tx.Sound(func() { all, _ = bySite.Get(s.State, siteKey(site)) })
	return slices.DeleteFunc(all, func(c Call) bool { return c.Until.Before(s.Now) })
}

func siteKey(site string) string {
	return "@" + working.Key(site)
}
