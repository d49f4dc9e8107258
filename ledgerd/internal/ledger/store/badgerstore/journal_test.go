package badgerstore

import (
	"errors"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger/store"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// drive knows what each log and the journal held when it was last synced.
type drive struct {
	*Store
	t      *testing.T
	synced map[string][]byte
	syncs  int
}

func openOnDrive(t *testing.T) *drive {
	d := &drive{t: t, synced: map[string][]byte{}}
	note := func(path string) (err error) {
		d.syncs++
		d.synced[filepath.Base(path)], err = os.ReadFile(path)
		return err
	}
	syncLog, syncJournal = note, func(f *os.File) error { return note(f.Name()) }
	t.Cleanup(func() { syncLog, syncJournal = syncMapped, durable.SyncData })
	var err error
	d.Store, err = Open(filepath.Join(t.TempDir(), "store"))
	must(t, err)
	t.Cleanup(func() { _ = d.Close() })
	return d
}

// put stores update n: a row of its own, one that every update replaces, and the deletion of an earlier one.
func (d *drive) put(n, size int) error {
	return store.Update(d.t.Context(), d.Store, func(tx *store.Tx) error {
		tx.Put(store.Texts, store.Number(int64(n)), strings.Repeat("x", size))
		tx.Put(store.Gates, store.Number(int64(n)), n)
		tx.Delete(store.Gates, store.Number(int64(n-1)))
		tx.Put(store.Meta, "n", n)
		return nil
	})
}

// reopened opens a copy of the store in which each log and the journal is what left makes of it. It returns how many updates that
// has, and fails unless it has exactly the state that followed the last of them.
func (d *drive) reopened(left func(name string, now []byte) []byte) int {
	d.writing.Lock()
	defer d.writing.Unlock()
	dir := d.t.TempDir()
	for copied := false; !copied; { // again if a log has become a table meanwhile
		dir = filepath.Join(dir, "store")
		copied = d.copyTo(dir, left)
	}
	wasLog, wasJournal := syncLog, syncJournal
	syncLog, syncJournal = syncMapped, durable.SyncData
	defer func() { syncLog, syncJournal = wasLog, wasJournal }()
	s, err := Open(dir)
	must(d.t, err)
	defer s.Close()
	var n, texts, gates int
	must(d.t, store.View(d.t.Context(), s, func(tx *store.Tx) error {
		n, _ = store.Get[int](tx, store.Meta, "n")
		for range tx.Rows(store.Texts, store.Under("")) {
			texts++
		}
		for _, of := range store.Scan[int](tx, store.Gates, store.Under("")) {
			gates += of
		}
		return nil
	}))
	if texts != n || gates != n {
		d.t.Fatalf("the store is at update %d, and has the rows of %d and the replaced rows of %d", n, texts, gates)
	}
	return n
}

func (d *drive) copyTo(dir string, left func(string, []byte) []byte) (steady bool) {
	must(d.t, os.MkdirAll(dir, 0o700))
	files, err := os.ReadDir(d.dir)
	must(d.t, err)
	tables := len(d.db.Tables())
	for _, file := range files {
		name := file.Name()
		if name == reserveFile || filepath.Ext(name) == ".vlog" {
			continue
		}
		content, err := os.ReadFile(filepath.Join(d.dir, name))
		if errors.Is(err, fs.ErrNotExist) {
			return false
		}
		if name == journalFile || filepath.Ext(name) == ".mem" {
			content = left(name, content)
		}
		must(d.t, errors.Join(err, os.WriteFile(filepath.Join(dir, name), content, 0o600)))
	}
	after, err := os.ReadDir(d.dir)
	must(d.t, err)
	return tables == len(d.db.Tables()) && fmt.Sprint(files) == fmt.Sprint(after)
}

func TestAnAnsweredUpdateSurvivesAPowerCut(t *testing.T) {
	d, dice := openOnDrive(t), rand.New(rand.NewPCG(1, 2))
	// Of what was not synced, any page may have reached the drive.
	cut := func(name string, now []byte) []byte {
		const page = 4096
		left := make([]byte, len(now))
		copy(left, d.synced[name])
		for at := 0; at < len(now); at += page {
			if dice.IntN(50) > 0 {
				copy(left[at:], now[at:min(at+page, len(now))])
			}
		}
		return left
	}
	for n := 1; n <= 36; n++ { // several rounds of the journal, and more than one log
		must(t, d.put(n, dice.IntN(400<<10)))
		if n%3 != 0 {
			continue
		}
		if got := d.reopened(cut); got != n {
			t.Fatalf("%d updates were answered, and %d are left", n, got)
		}
	}
}

func TestAnUpdateTakesOneSync(t *testing.T) {
	d := openOnDrive(t)
	must(t, d.put(1, 400)) // which begins the journal
	before := d.syncs
	for n := 2; n <= 21; n++ {
		must(t, d.put(n, 400))
	}
	if syncs := d.syncs - before; syncs != 20 {
		t.Errorf("20 updates took %d syncs", syncs)
	}
}

func TestDamageToTheJournalOrALogNeverMixesTwoStates(t *testing.T) {
	d := openOnDrive(t)
	const updates, size = 15, 200 << 10 // the journal holds the last five
	for n := 1; n <= updates; n++ {
		must(t, d.put(n, size))
	}
	for _, c := range []struct {
		name, file string
		at, want   int
	}{
		{"the journal's middle", journalFile, 2*size + size/2, updates},
		{"a log, where the journal has the same", ".mem", 12*size + size/2, updates},
		{"a log, before the journal begins", ".mem", 3*size + size/2, 3},
	} {
		got := d.reopened(func(name string, now []byte) []byte {
			if strings.HasSuffix(name, c.file) {
				now[c.at] ^= 1
			}
			return now
		})
		if got != c.want {
			t.Errorf("after damage to %s the store has %d updates, not %d", c.name, got, c.want)
		}
	}
}

func TestAnUpdateThatCannotBeSyncedIsNotAnsweredOrBuiltOn(t *testing.T) {
	d, broken := openOnDrive(t), errors.New("input/output error")
	syncJournal = func(*os.File) error { return broken }
	if err := d.put(1, 10); !errors.Is(err, broken) {
		t.Errorf("the update gave %v", err)
	}
	if err := store.View(t.Context(), d.Store, func(*store.Tx) error { return nil }); !errors.Is(err, broken) {
		t.Errorf("a later read gave %v", err)
	}
}
