package badgerstore_test

import (
	"os"
	"path/filepath"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
)

// Each directory holds its own name, so the test sees which one became the store.
func TestCrashDuringScrub(t *testing.T) {
	for name, c := range map[string]struct {
		left []string
		want string
	}{
		"while copying":           {[]string{"store", "store.next"}, "store"},
		"between the renames":     {[]string{"store.previous", "store.next"}, "store.next"},
		"before the old one goes": {[]string{"store.previous", "store"}, "store"},
	} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			for _, left := range c.left {
				write(t, filepath.Join(dir, "made"), left)
				testbed.Check(t, os.Rename(filepath.Join(dir, "made"), filepath.Join(dir, left)))
			}
			if got := read(t, filepath.Join(dir, "store")); got != c.want {
				t.Errorf("the store is what was %q, want %q", got, c.want)
			}
			if rest, _ := filepath.Glob(filepath.Join(dir, "store.*")); rest != nil {
				t.Errorf("%v still hold erased bytes", rest)
			}
		})
	}
}

func TestEmptyLogsLeftByACrash(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "store")
	write(t, dir, "kept")
	for _, name := range []string{"00009.mem", "000009.vlog"} {
		testbed.Check(t, os.WriteFile(filepath.Join(dir, name), nil, 0o600))
	}
	if got := read(t, dir); got != "kept" {
		t.Errorf("the row is %q", got)
	}
}

func write(t *testing.T, dir, value string) {
	s, err := badgerstore.Open(dir)
	testbed.Check(t, err)
	defer s.Close()
	testbed.Check(t, store.Update(t.Context(), s, func(tx *store.Tx) error {
		tx.Put(store.Meta, "row", value)
		return nil
	}))
}

func read(t *testing.T, dir string) (value string) {
	s, err := badgerstore.Open(dir)
	testbed.Check(t, err)
	defer s.Close()
	testbed.Check(t, store.View(t.Context(), s, func(tx *store.Tx) error {
		value, _ = store.Get[string](tx, store.Meta, "row")
		return nil
	}))
	return value
}
