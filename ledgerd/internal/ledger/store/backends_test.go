package store_test

import (
	"path/filepath"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
	"kept/ledgerd/internal/ledger/store/pgstore"
)

// suite is what every backend must do.
var suite = []struct {
	name string
	run  func(*testing.T, subject)
}{
	{"agrees with a map", agreesWithMap},
	{"keeps bytes exactly", keepsBytes},
	{"sorts keys bytewise", sortsBytewise},
	{"keeps tables apart", keepsTablesApart},
	{"scans past many pages", scansPages},
	{"stores nothing of a failed update", failedUpdate},
	{"abandons a transaction at a damaged row", damagedRow},
	{"makes updates serial", serialUpdates},
	{"holds a view still", stillView},
	{"survives reopening", survivesReopening},
	{"copies to and from Badger", copies},
	{"scrubs deleted texts from its files", scrubs},
}

// subject is an empty store of one kind.
type subject struct {
	open func() store.Backend
	// shared says that several may be open at once, as by several daemons.
	shared bool
	// files flushes, and returns the directory of the store's tables.
	files func() string
}

func TestBadger(t *testing.T) {
	for _, test := range suite {
		t.Run(test.name, func(t *testing.T) { test.run(t, newBadger(t)) })
	}
}

func TestPostgres(t *testing.T) {
	server := testbed.StartPostgres(t)
	for _, test := range suite {
		t.Run(test.name, func(t *testing.T) {
			url := server.NewDatabase(t)
			test.run(t, subject{
				open:   opener(t, func() (store.Backend, error) { return pgstore.Open(t.Context(), url) }),
				shared: true,
				files: func() string {
					server.Admin(t, "CHECKPOINT")
					return filepath.Join(server.Dir, "base")
				},
			})
		})
	}
}

func newBadger(t *testing.T) subject {
	dir := t.TempDir()
	return subject{
		open:  opener(t, func() (store.Backend, error) { return badgerstore.Open(filepath.Join(dir, "store")) }),
		files: func() string { return dir },
	}
}

func opener(t *testing.T, open func() (store.Backend, error)) func() store.Backend {
	return func() store.Backend {
		b, err := open()
		testbed.Check(t, err)
		t.Cleanup(func() { _ = b.Close() })
		return b
	}
}

// pair returns the store as two daemons hold it or, where there can be only one, that one twice.
func (s subject) pair() [2]store.Backend {
	first := s.open()
	if s.shared {
		return [2]store.Backend{first, s.open()}
	}
	return [2]store.Backend{first, first}
}

func update(t *testing.T, b store.Backend, write func(*store.Tx)) {
	t.Helper()
	testbed.Check(t, store.Update(t.Context(), b, func(tx *store.Tx) error {
		write(tx)
		return nil
	}))
}

func view(t *testing.T, b store.Backend, read func(*store.Tx)) {
	t.Helper()
	testbed.Check(t, store.View(t.Context(), b, func(tx *store.Tx) error {
		read(tx)
		return nil
	}))
}

// dump returns every row of b, as "table key value".
func dump(t *testing.T, b store.Backend) (rows []string) {
	t.Helper()
	view(t, b, func(tx *store.Tx) {
		for w := range tx.All(store.Tables()) {
			rows = append(rows, string(w.Table)+" "+w.Key+" "+string(w.Value))
		}
	})
	return rows
}

func listed(tx *store.Tx, r store.Range) (all []string) {
	for row := range tx.Rows(store.Lists, r) {
		all = append(all, row.Key)
	}
	return all
}
