package badgerstore

import (
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"testing"

	"kept/ledgerd/internal/ledger/store"
)

// churn plays random writes, mostly deletions, against a store and a map.
type churn struct {
	*Store
	t      *testing.T
	random *rand.Rand
	model  map[string]string
}

func newChurn(t *testing.T) churn {
	s, err := OpenScratch(filepath.Join(t.TempDir(), "store"))
	c := churn{Store: s, t: t, random: rand.New(rand.NewPCG(7, 1)), model: map[string]string{}}
	c.must(err)
	t.Cleanup(func() { c.must(s.Close()) })
	return c
}

func (c churn) must(err error) {
	if err != nil {
		c.t.Helper()
		c.t.Fatal(err)
	}
}

func (c churn) write(rows int) {
	c.must(store.Update(c.t.Context(), c, func(tx *store.Tx) error {
		for range rows {
			key := store.Number(c.random.Int64N(1 + c.random.Int64N(2000)))
			if c.random.IntN(50) > 0 {
				tx.Delete(store.Lists, key)
				delete(c.model, key)
				continue
			}
			c.model[key] = store.Number(c.random.Int64())
			tx.Put(store.Lists, key, c.model[key])
		}
		return nil
	}))
}

func (c churn) compare(tx *store.Tx, model map[string]string) {
	r := store.Range{From: store.Number(c.random.Int64N(500)), To: store.Number(500 + c.random.Int64N(1600))}
	want := slices.DeleteFunc(slices.Sorted(maps.Keys(model)), func(key string) bool { return key < r.From || key >= r.To })
	if r.Reverse = c.random.IntN(2) == 0; r.Reverse {
		slices.Reverse(want)
	}
	var got []string
	for key, value := range store.Scan[string](tx, store.Lists, r) {
		if got = append(got, key); value != model[key] {
			c.t.Fatalf("%s is %s, want %s", key, value, model[key])
		}
	}
	if !slices.Equal(got, want) {
		c.t.Fatalf("%+v has\n%v, want\n%v", r, got, want)
	}
}

func TestGapsHideNoRowFromOldSnapshotsOrNew(t *testing.T) {
	c := newChurn(t)
	for range 150 {
		c.must(store.View(t.Context(), c, func(old *store.Tx) error {
			before := maps.Clone(c.model)
			c.write(100)
			c.must(store.View(t.Context(), c, func(tx *store.Tx) error {
				c.compare(tx, c.model)
				return nil
			}))
			c.compare(old, before)
			return nil
		}))
	}
	if len(c.knownGaps()) == 0 {
		t.Error("no gap was found")
	}
}

func TestAScanStepsOverDeletedKeysOnce(t *testing.T) {
	c := newChurn(t)
	c.write(3000)
	steps := func() (deleted int) {
		c.must(c.View(t.Context(), func(s store.Snapshot) error {
			w := s.(snapshot).walk(key(store.Lists, "0"), key(store.Lists, "1"), false)
			defer w.Close()
			for w.next() {
				deleted = w.deleted
			}
			_, err := s.Scan(store.Lists, store.Under(""), 1000)
			return err
		}))
		return deleted
	}
	if first, second := steps(), steps(); second*5 > first {
		t.Errorf("the first scan took %d steps, and the second %d", first, second)
	}
}

func TestAScrubKeepsWhatIsWrittenMeanwhile(t *testing.T) {
	c := newChurn(t)
	for range 20 {
		c.write(500)
		c.must(store.Update(t.Context(), c, func(tx *store.Tx) error {
			tx.Put(store.Entries, store.Number(c.random.Int64()), make([]byte, 100_000))
			return nil
		}))
	}
	scrubbed := make(chan error)
	go func() { scrubbed <- c.Scrub(t.Context()) }()
	for {
		c.write(200)
		c.must(store.View(t.Context(), c, func(tx *store.Tx) error {
			c.compare(tx, c.model)
			return nil
		}))
		select {
		case err := <-scrubbed:
			c.must(err)
			c.must(store.View(t.Context(), c, func(tx *store.Tx) error {
				c.compare(tx, c.model)
				return nil
			}))
			return
		default:
		}
	}
}
