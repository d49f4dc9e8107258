package badgerstore

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger/store"
)

// openAsOnMacOS opens a store whose full syncs go through sync.
func openAsOnMacOS(t *testing.T, sync func(path string) error) *Store {
	t.Helper()
	was := msyncSuffices
	msyncSuffices, syncFully = false, sync
	t.Cleanup(func() { msyncSuffices, syncFully = was, durable.Sync })
	s, err := Open(filepath.Join(t.TempDir(), "store"))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = s.Close() })
	return s
}

func putText(t *testing.T, s *Store, text string) error {
	return store.Update(t.Context(), s, func(tx *store.Tx) error {
		tx.Put(store.Texts, text[:8], text)
		return nil
	})
}

func TestWhereMsyncIsNotEnoughAnUpdateIsFullySyncedBeforeItReturns(t *testing.T) {
	var text, syncedIn string
	named, logs := map[string]bool{}, map[string]bool{}
	s := openAsOnMacOS(t, func(path string) error {
		if held, err := os.ReadFile(path); err == nil && bytes.Contains(held, []byte(text)) {
			syncedIn = filepath.Base(path)
		}
		files, _ := os.ReadDir(path)
		for _, file := range files {
			named[file.Name()] = true
		}
		return durable.Sync(path)
	})
	for n := range 15 { // more than one log holds
		text, syncedIn = fmt.Sprintf("row %4d", n)+strings.Repeat("x", 400<<10), ""
		if err := putText(t, s, text); err != nil {
			t.Fatal(err)
		}
		if logs[syncedIn] = true; !named[syncedIn] {
			t.Fatalf("update %d returned, and the file that holds it (%q) or that file's name was not synced", n, syncedIn)
		}
	}
	if len(logs) < 2 {
		t.Errorf("the updates never reached a second log: %v", logs)
	}
}

func TestAnUpdateThatCannotBeFullySyncedIsNotAnsweredOrBuiltOn(t *testing.T) {
	broken := errors.New("input/output error")
	s := openAsOnMacOS(t, func(string) error { return broken })
	if err := putText(t, s, "the first"); !errors.Is(err, broken) {
		t.Errorf("the update gave %v", err)
	}
	if err := store.View(t.Context(), s, func(*store.Tx) error { return nil }); !errors.Is(err, broken) {
		t.Errorf("a later read gave %v", err)
	}
}
