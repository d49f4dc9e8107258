package badgerstore

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

// With nothing verifying in the background, only the read itself can find the damage.
func TestAReadVerifiesItsOwnTables(t *testing.T) {
	const rows = 400
	dir := filepath.Join(t.TempDir(), "store")
	s := &Store{dir: dir}
	testbed.Check(t, os.Mkdir(dir, 0o700))
	testbed.Check(t, s.openDB(true))
	for seq := range int64(rows) {
		testbed.Check(t, put(t, s, seq+1, 48<<10))
	}
	testbed.Check(t, s.Close())
	first, err := os.OpenFile(filepath.Join(dir, "000001.sst"), os.O_WRONLY, 0)
	testbed.Check(t, err)
	_, err = first.WriteAt([]byte("rot"), 1<<20)
	testbed.Check(t, errors.Join(err, first.Close()))

	s = &Store{dir: dir}
	testbed.Check(t, s.open())
	defer s.Close()
	if !s.held {
		t.Error("it compacts tables that it has not verified")
	}
	testbed.Check(t, store.View(t.Context(), s, func(tx *store.Tx) error {
		if tx.Raw(store.Entries, store.Number(rows)) == nil {
			t.Error("the last row, which is in a sound table, is not there")
		}
		return nil
	}))
	n, scanErr := count(t, s)
	for _, err := range []error{scanErr, s.Check(t.Context()), put(t, s, rows+1, 1), s.Scrub(t.Context()), s.release()} {
		if !errors.Is(err, store.ErrDamaged) {
			t.Errorf("after a scan of %d rows of %d, the answer is %v", n, rows, err)
		}
	}
}
