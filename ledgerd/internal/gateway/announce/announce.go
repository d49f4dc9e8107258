// Package announce remembers which turn is about to call which of Kept's tools.
//
// An MCP call says nothing of the agent or the turn that made it, so the plugin announces each call just
// before. An announcement is in the store because the call may reach another daemon, and so it holds a
// keyed fingerprint of the call in place of its arguments.
package announce

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
)

// An announcement whose call never comes is forgotten after a while, or when too many newer ones have come.
const (
	lifetime   = 2 * time.Minute
	maxPerSite = 256
)

// A call that came with no announcement is remembered in the same way, in case that comes after it.
const (
	lateness  = 30 * time.Second
	maxMissed = 32
)

// Call is a tool call that a gateway has said is coming.
type Call struct {
	Fingerprint string      `json:"digest"`
	ID          string      `json:"call,omitempty"` // within its turn
	By          work.Caller `json:"by,omitzero"`
	Until       time.Time   `json:"until"`
	// Doubted says that its call may have come already, so that the next equal one may be another turn's.
	Doubted bool `json:"doubted,omitempty"`
	// Late is set if an equal call came before this announcement. Until then, a further one may follow it.
	Late time.Time `json:"late,omitzero"`
}

var bySite = working.Announcements[[]Call]()

// Add notes that a turn is about to make a call.
func Add(tx *writer.Tx, site string, call Call) {
	call.Until = tx.Now.Add(lifetime)
	calls, missed := load(tx.Snapshot, siteKey(site)), load(tx.Snapshot, missedKey(site))
	same := func(c Call) bool { return c.By.Turn == call.By.Turn && c.ID == call.ID }
	if i := slices.IndexFunc(calls, same); i >= 0 && calls[i].sameFingerprint(call) {
		return
	}
	if i := slices.IndexFunc(missed, call.sameFingerprint); i >= 0 {
		// Its call has been answered, most likely. One that comes now may be another chat's, and late as well.
		call.Doubted, call.Late = true, missed[i].Until
		bySite.Put(tx.State, missedKey(site), slices.Delete(missed, i, i+1))
	}
	calls = append(slices.DeleteFunc(calls, same), call)
	bySite.Put(tx.State, siteKey(site), calls[max(0, len(calls)-maxPerSite):])
}

// Retire forgets the announcement of a call that is over or, with no id, all of a turn's.
func Retire(tx *writer.Tx, site, turn, id string) {
	all := load(tx.Snapshot, siteKey(site))
	calls := slices.DeleteFunc(all, func(c Call) bool { return c.By.Turn == turn && (id == "" || c.ID == id) })
	if len(calls) < len(all) {
		bySite.Put(tx.State, siteKey(site), calls)
	}
}

// Use returns the announcements of a call that has arrived, one for each turn that made one. It sees to it that no
// other call with the same arguments is taken for this one's turn, and shown that chat's words.
func Use(tx *writer.Tx, site, fingerprint string) (matches []Call) {
	arrived, calls := Call{Fingerprint: fingerprint, Until: tx.Now.Add(lateness)}, load(tx.Snapshot, siteKey(site))
	for i, call := range calls {
		if !arrived.sameFingerprint(call) {
			continue
		}
		if !slices.ContainsFunc(matches, func(m Call) bool { return m.By.Turn == call.By.Turn }) {
			matches = append(matches, call)
		}
		calls[i].Doubted = true
	}
	switch len(matches) {
	case 0:
		noteMissed(tx, site, arrived)
	case 1:
		Retire(tx, site, matches[0].By.Turn, matches[0].ID)
		arrived.Until = matches[0].Late
		noteMissed(tx, site, arrived)
	default: // nobody knows which of them is used up
		bySite.Put(tx.State, siteKey(site), calls)
	}
	return matches
}

// noteMissed remembers a call whose announcement may be yet to come.
func noteMissed(tx *writer.Tx, site string, call Call) {
	if call.Until.After(tx.Now) && roster.HasGateway(tx.State, site) {
		missed := append(load(tx.Snapshot, missedKey(site)), call)
		bySite.Put(tx.State, missedKey(site), missed[max(0, len(missed)-maxMissed):])
	}
}

func (c Call) sameFingerprint(other Call) bool {
	return c.Fingerprint == other.Fingerprint
}

func load(s writer.Snapshot, key string) []Call {
	return slices.DeleteFunc(bySite.GetOrZero(s.State, key), func(c Call) bool { return c.Until.Before(s.Now) })
}

func siteKey(site string) string {
	return "@" + working.Key(site)
}

func missedKey(site string) string {
	return "missed/" + working.Key(site)
}
