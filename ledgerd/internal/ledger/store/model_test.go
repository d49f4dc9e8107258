package store_test

import (
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"kept/ledgerd/internal/ledger/store"
)

var errChangedMind = errors.New("changed its mind")

// model is what one table should hold, and the dice that choose what to do to it.
type model struct {
	t    *testing.T
	dice *rand.Rand
	rows map[string]string
}

// agreesWithMap takes turns between two daemons at random, over so few keys that each finds the other's
// writes and deletions among the rows that it has just read.
func agreesWithMap(t *testing.T, s subject) {
	daemons := s.pair()
	m := &model{t, rand.New(rand.NewPCG(1, 2)), map[string]string{}}
	for range 400 {
		err := m.orUndo(func() error {
			return store.Update(t.Context(), daemons[m.dice.IntN(2)], func(tx *store.Tx) error {
				for range m.dice.IntN(4) {
					_ = m.orUndo(func() error { return tx.Try(func() error { return m.command(tx) }) })
				}
				return m.command(tx)
			})
		})
		if err != nil && !errors.Is(err, errChangedMind) {
			t.Fatal(err)
		}
		view(t, daemons[m.dice.IntN(2)], m.scan)
	}
}

func (m *model) orUndo(f func() error) error {
	before := maps.Clone(m.rows)
	err := f()
	if err != nil {
		m.rows = before
	}
	return err
}

func (m *model) key() string {
	return string([]byte{"aB/"[m.dice.IntN(3)], "0_z%"[m.dice.IntN(4)]})[:1+min(m.dice.IntN(5), 1)]
}

func (m *model) command(tx *store.Tx) error {
	for range m.dice.IntN(8) {
		switch key := m.key(); m.dice.IntN(8) {
		case 0:
			n := m.dice.Int()
			m.rows[key] = strconv.Itoa(n)
			tx.PutValue(store.Lists, key, n)
		case 1:
			m.rows[key] = strconv.Itoa(m.dice.Int())
			tx.PutRaw(store.Lists, key, []byte(m.rows[key]))
		case 2:
			delete(m.rows, key)
			tx.Delete(store.Lists, key)
		case 3:
			m.scan(tx)
		case 5:
			tx.ReadAhead(store.Lists, []string{key, m.key(), m.key(), m.key()})
		case 4:
			if n, found := store.Get[int](tx, store.Lists, key); found != (m.rows[key] != "") || (found && strconv.Itoa(n) != m.rows[key]) {
				m.t.Fatalf("%s decodes to %d (%v), want %q", key, n, found, m.rows[key])
			}
		default:
			if got := string(tx.Raw(store.Lists, key)); got != m.rows[key] {
				m.t.Fatalf("%s is %q, want %q", key, got, m.rows[key])
			}
		}
	}
	if m.dice.IntN(5) == 0 {
		return errChangedMind
	}
	return nil
}

func (m *model) scan(tx *store.Tx) {
	r := []store.Range{store.Under(""), store.Under(m.key()), {From: m.key(), To: m.key()}}[m.dice.IntN(3)]
	var got, want []string
	for _, key := range slices.Sorted(maps.Keys(m.rows)) {
		if r.From <= key && key < r.To {
			want = append(want, key+"="+m.rows[key])
		}
	}
	if m.dice.IntN(2) == 0 {
		r = r.Backward()
		slices.Reverse(want)
	}
	for row := range tx.Rows(store.Lists, r) {
		got = append(got, fmt.Sprintf("%s=%s", row.Key, row.Value))
	}
	if !slices.Equal(got, want) {
		m.t.Fatalf("%+v holds %v, want %v", r, got, want)
	}
}
