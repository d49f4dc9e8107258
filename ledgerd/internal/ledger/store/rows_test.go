package store_test

import (
	"bytes"
	"crypto/rand"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
	"kept/ledgerd/internal/ledger/store"
)

func keepsBytes(t *testing.T, s subject) {
	values := []string{
		`{"z":1,"a":2,"z":3}`, ` { "spaced" : [ 1.0, 1e2, -0 ] } `, `null`, `""`,
		`{"kind":"nul \u0000, not nul \\u0000, é \u00e9 😀 \ud83d\ude00 \/ <&> '; --"}`,
		`"` + strings.Repeat("long ", 30_000) + `"`,
	}
	b := s.open()
	for _, table := range store.Tables() {
		update(t, b, func(tx *store.Tx) {
			for i, value := range values {
				tx.PutRaw(table, store.Number(int64(i)), []byte(value))
			}
		})
		view(t, b, func(tx *store.Tx) {
			scanned := slices.Collect(tx.Rows(table, store.Under("")))
			for i, want := range values {
				if got := tx.Raw(table, store.Number(int64(i))); string(got) != want || string(scanned[i].Value) != want {
					t.Errorf("%s gave back %.100s and %.100s for %.100s", table, got, scanned[i].Value, want)
				}
			}
		})
	}
}

func sortsBytewise(t *testing.T, s subject) {
	var longest string // three ids, every byte escaped, and none of it compressible
	for len(longest) < 3*3*256 {
		longest += rand.Text()
	}
	want := []string{longest, "ab", "a b", "a-b", "a/b", "a|b", "A", "Z", "10", "9", "NULL", `{"a",b}`}
	for c := byte(' '); c <= '~'; c++ {
		want = append(want, "k"+string(c))
	}
	b := s.open()
	update(t, b, func(tx *store.Tx) {
		for _, key := range want {
			tx.Put(store.Lists, key, 1)
		}
	})
	slices.Sort(want)
	view(t, b, func(tx *store.Tx) {
		if got := listed(tx, store.Under("")); !slices.Equal(got, want) {
			t.Errorf("the order is %.8q, want %.8q", got, want)
		}
		if got := listed(tx, store.Under("k%")); !slices.Equal(got, []string{"k%"}) {
			t.Errorf("the keys under k%% are %q", got)
		}
	})
}

func keepsTablesApart(t *testing.T, s subject) {
	b := s.open()
	var want []string
	for _, table := range store.Tables() {
		update(t, b, func(tx *store.Tx) { tx.Put(table, "key", table) })
		want = append(want, string(table)+` key "`+string(table)+`"`)
	}
	update(t, b, func(tx *store.Tx) { tx.Delete(store.Tables()[0], "key") })
	if got := dump(t, b); !slices.Equal(got, want[1:]) {
		t.Errorf("the store holds %q, want %q", got, want[1:])
	}
}

func scansPages(t *testing.T, s subject) {
	b := s.open()
	var want []string
	update(t, b, func(tx *store.Tx) {
		for n := range int64(3000) {
			tx.Put(store.Lists, store.Number(n), n)
		}
	})
	update(t, b, func(tx *store.Tx) {
		for n := range int64(3000) {
			if n%7 == 0 || (n > 100 && n < 400) {
				tx.Delete(store.Lists, store.Number(n))
			} else {
				want = append(want, store.Number(n))
			}
		}
	})
	view(t, b, func(tx *store.Tx) {
		forward, backward := listed(tx, store.Under("")), listed(tx, store.Under("").Backward())
		slices.Reverse(backward)
		if !slices.Equal(forward, want) || !slices.Equal(backward, want) {
			t.Errorf("the scans gave %d and %d keys, not the %d that are left, in order", len(forward), len(backward), len(want))
		}
	})
}

func copies(t *testing.T, s subject) {
	first, b, last := newBadger(t).open(), s.open(), newBadger(t).open()
	for _, table := range store.Tables() { // more than one transaction holds
		update(t, first, func(tx *store.Tx) {
			for n := range int64(50) {
				tx.Put(table, store.Number(n), strings.Repeat(rand.Text(), 20))
			}
		})
	}
	copyAll := func(to, from store.Backend) {
		testbed.Check(t, store.View(t.Context(), from, func(tx *store.Tx) error { return store.Load(t.Context(), to, tx.All(store.Tables())) }))
	}
	copyAll(b, first)
	copyAll(last, b)
	if got, want := dump(t, last), dump(t, first); len(want) != 50*len(store.Tables()) || !slices.Equal(got, want) {
		t.Errorf("the %d rows that came back are not the %d that left", len(got), len(want))
	}
}

func scrubs(t *testing.T, s subject) {
	secret, spared := rand.Text(), rand.Text()
	b := s.open()
	update(t, b, func(tx *store.Tx) {
		tx.Put(store.Texts, "secret", secret)
		tx.Put(store.Texts, "spared", spared)
	})
	if !onDisk(t, s.files(), secret) {
		t.Fatal("the text is not where this test looks for it")
	}
	update(t, b, func(tx *store.Tx) { tx.Delete(store.Texts, "secret") })
	testbed.Check(t, b.Scrub(t.Context()))
	if onDisk(t, s.files(), secret) {
		t.Error("the deleted text is still on disk")
	}
	update(t, b, func(tx *store.Tx) { tx.Put(store.Texts, "later", 1) })
	if got := dump(t, b); !slices.Equal(got, []string{"texts later 1", `texts spared "` + spared + `"`}) {
		t.Errorf("the store holds %q", got)
	}
}

func onDisk(t *testing.T, dir, text string) (found bool) {
	testbed.Check(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		content, _ := os.ReadFile(path) // a directory, or a file that has just gone, holds nothing
		found = found || bytes.Contains(content, []byte(text))
		return err
	}))
	return found
}
