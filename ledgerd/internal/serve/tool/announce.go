package tool

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/store"
)

// An announcement whose call never comes is forgotten after a while, or when too many newer ones have come.
const (
	announcementLife = 2 * time.Minute
	maxAnnouncements = 256
)

// announcement is a call that a gateway has said is coming. It is in the store because the call may reach
// another daemon, and so it holds a keyed digest in place of the arguments.
type announcement struct {
	Digest string      `json:"digest"`
	Call   string      `json:"call"`
	By     work.Caller `json:"by"`
	Until  time.Time   `json:"until"`
}

// Announce notes that a turn is about to call a tool. A call that would be refused needs no note.
func (b *Toolset) Announce(tx *writer.Tx, site string, by work.Caller, call, name string, raw []byte) {
	t := Named(name)
	if t == nil {
		return
	}
	if args, err := ReadArgs(t.Params, raw); err == nil {
		kept := slices.DeleteFunc(announced(tx.Snapshot, site), func(a announcement) bool { return a.By.Turn == by.Turn && a.Call == call })
		kept = append(kept, announcement{b.digest(name, args), call, by, tx.Now.Add(announcementLife)})
		tx.Tx.Put(store.Announcements, siteKey(site), kept[max(0, len(kept)-maxAnnouncements):])
	}
}

// Retire forgets the announcement of a call that is over or, with no call, all of a turn's.
func Retire(tx *writer.Tx, site, turn, call string) {
	all := announced(tx.Snapshot, site)
	kept := slices.DeleteFunc(all, func(a announcement) bool { return a.By.Turn == turn && (call == "" || a.Call == call) })
	if len(kept) < len(all) {
		tx.Tx.Put(store.Announcements, siteKey(site), kept)
	}
}

func announced(s writer.Snapshot, site string) []announcement {
	all, _ := store.Get[[]announcement](s.Tx, store.Announcements, siteKey(site))
	return slices.DeleteFunc(all, func(a announcement) bool { return a.Until.Before(s.Now) })
}

func siteKey(site string) string {
	return "@" + store.Key(site)
}

// matching returns the announcements of a call, one for each turn that made one.
func matching(s writer.Snapshot, site, digest string) []announcement {
	var matches []announcement
	for _, a := range announced(s, site) {
		if a.Digest == digest && !slices.ContainsFunc(matches, func(m announcement) bool { return m.By.Turn == a.By.Turn }) {
			matches = append(matches, a)
		}
	}
	return matches
}

func (b *Toolset) digest(name string, args Args) string {
	mac := hmac.New(sha256.New, b.Secret)
	_, _ = fmt.Fprintf(mac, "%s %q", name, map[string]string(args)) // fmt sorts the keys; a hash cannot fail
	return hex.EncodeToString(mac.Sum(nil)[:16])
}
