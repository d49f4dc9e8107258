package proof_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/stories/ledgertest"
)

func TestTamperedExportNamesTheFirstBadEntry(t *testing.T) {
	s := newSample(t)
	for want, tamper := range map[string]func(lines []string) []string{ // entry n is lines[n]
		"entry 7 was altered": func(l []string) []string {
			l[7] = strings.Replace(l[7], `"claimed"`, `"gateway"`, 1)
			return l
		},
		"the text of entry 7 was altered": func(l []string) []string {
			l[7] = strings.Replace(l[7], "a note", "a lie", 1)
			return l
		},
		"entry 8 is missing or was moved":          func(l []string) []string { return slices.Delete(l, 8, 9) },
		"entry 9 is missing or was moved":          func(l []string) []string { l[9], l[10] = l[10], l[9]; return l },
		"entry 18 is missing: the end was cut off": func(l []string) []string { return l[:18] },
		"entry 21 was added":                       func(l []string) []string { return append(l, l[20]) },
	} {
		_, err := s.verify([]byte(strings.Join(tamper(slices.Collect(strings.Lines(string(s.export(t))))), "")))
		wantError(t, err, want)
	}
}

func TestTamperedStoreNamesTheFirstBadEntry(t *testing.T) {
	n := store.Number
	for want, tamper := range map[string]func(l ledger.Log, id string){
		"entry 7 was altered": func(l ledger.Log, _ string) {
			l.Tx.PutRaw(store.Entries, n(7), bytes.Replace(l.Leaf(7), []byte("claimed"), []byte("gateway"), 1))
		},
		"entry 8 is missing or was moved": func(l ledger.Log, _ string) { l.Tx.Delete(store.Entries, n(8)) },
		"entry 9 is missing or was moved": func(l ledger.Log, _ string) {
			ninth, tenth := l.Leaf(9), l.Leaf(10)
			l.Tx.PutRaw(store.Entries, n(9), tenth)
			l.Tx.PutRaw(store.Entries, n(10), ninth)
		},
		"entry 19 is missing: the end was cut off": func(l ledger.Log, _ string) {
			l.Tx.Delete(store.Entries, n(19))
			l.Tx.Delete(store.Entries, n(20))
		},
		"the text of entry 3 is missing": func(l ledger.Log, _ string) { l.Tx.Delete(store.Texts, string(l.Entry(3).Text)) },
		"the text of entry 4 was altered": func(l ledger.Log, _ string) {
			l.Tx.Put(store.Texts, string(l.Entry(4).Text), entry.NewText("something else"))
		},
		"of the view commitments": func(l ledger.Log, id string) {
			l.Tx.PutRaw(store.Commitments, id, bytes.Replace(l.Tx.Raw(store.Commitments, id), []byte("unknown"), []byte("backed"), 1))
		},
		"of the view lists": func(l ledger.Log, _ string) { l.Tx.Delete(store.Lists, "promises|"+n(2)) },
	} {
		s := newSample(t)
		ledgertest.Must(t, store.Update(t.Context(), s.Store, func(tx *store.Tx) error {
			tamper(ledger.Log{Tx: tx}, s.ids[0])
			return nil
		}))
		_, err := s.Verify()
		wantError(t, err, want)
	}
}

// Whoever holds the key can write a whole new history. Only a checkpoint that left the machine shows it.
func TestAnOldAlertShowsARewrittenPast(t *testing.T) {
	s, forged := newSample(t), newSample(t)
	forged.Key = s.Key
	var alert string
	s.Look(t, func(snap writer.Snapshot) { alert = "Kept: main is 5m late\n\n" + s.Key.Sign(snap.Tree().Head()) })
	for _, l := range []sample{s, forged} {
		_, err := l.Call("casehub_commit", map[string]string{"agentId": "main", "task": "more"})
		ledgertest.Must(t, err)
	}
	for _, pasted := range []string{alert, strings.ReplaceAll(alert, "\n", "\r\n> "), strings.Join(strings.Fields(alert), " ")} {
		old := ledger.FindCheckpoints(pasted)
		if v, err := s.Verify(old...); err != nil || v.Checkpoints != 1 {
			t.Errorf("%q gave %d checkpoints: %v", pasted, v.Checkpoints, err)
		}
		_, err := forged.Verify(old...)
		wantError(t, err, "the past was rewritten")
		_, err = forged.verify(forged.export(t), old...)
		wantError(t, err, "the past was rewritten")
	}
}
