package view

import (
	"bytes"
	"encoding/json"
	"iter"
	"strings"
	"unicode/utf8"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/text/query"
)

// markLength is how much of its ref stands for a text in a key of [All].
const markLength = 12

// textMarks ends a commitment's key in [All]. With it, a search knows whose each text is, and reads no commitment that it does not find.
func textMarks(c *commitment.Commitment) string {
	var marks strings.Builder
	marks.WriteByte('/')
	for _, ref := range c.Texts() {
		marks.WriteString(markOf(string(ref)))
	}
	return marks.String()
}

func markOf(ref string) string {
	return ref[:min(len(ref), markLength)]
}

// keyOf is [markOf] as a map's key. A map with no pointers costs the garbage collector nothing, and keeps no row alive.
func keyOf(ref string) (key [markLength]byte) {
	copy(key[:], ref)
	return key
}

// Search is [State.Newest] for the commitments that have each term of q, in one of their texts or as their id.
// It reads the texts themselves, so what is erased is not found.
func (s State) Search(q query.Query, l List, seq int64) iter.Seq[*commitment.Commitment] {
	if len(q) == 0 {
		return s.Newest(l, seq)
	}
	if l == All {
		return s.commitmentsOf(s.matching(q, All.newest(seq)))
	}
	return s.commitmentsOf(func(yield func(string) bool) {
		found := map[string]bool{}
		for id := range s.matching(q, All.Range()) {
			found[id] = true
		}
		if len(found) == 0 {
			return
		}
		for id := range s.IDs(l.newest(seq)) {
			if !found[id] {
				continue
			}
			if delete(found, id); !yield(id) || len(found) == 0 {
				return
			}
		}
	})
}

// matching returns the ids of the commitments that q finds in a range of [All].
func (s State) matching(q query.Query, r store.Range) iter.Seq[string] {
	var anywhere query.Terms
	inText, named := map[[markLength]byte]query.Terms{}, map[string]query.Terms{}
	for row := range s.Tx.Rows(store.Texts, store.Under("")) {
		if terms := q.In(foldedWords(row.Value)); terms != 0 {
			inText[keyOf(row.Key)] |= terms
			anywhere |= terms
		}
	}
	for i, term := range q {
		for _, id := range s.namedBy(term[0]) {
			named[id] |= 1 << i
			anywhere |= 1 << i
		}
	}
	return func(yield func(string) bool) {
		if anywhere != q.All() {
			return
		}
		for row := range s.Tx.Rows(store.Lists, r) {
			id := bytes.Trim(row.Value, `"`) // an id needs no decoding
			terms := named[string(id)]
			for _, marks, _ := strings.Cut(row.Key, "/"); marks != ""; marks = marks[len(markOf(marks)):] {
				terms |= inText[keyOf(marks)]
			}
			if terms == q.All() && !yield(string(id)) {
				return
			}
		}
	}
}

// namedBy returns the commitments that an id or its beginning names. It may be that of a gate or a case.
func (s State) namedBy(prefix string) []string {
	ids := s.Matching(store.Commitments, prefix)
	if gate := s.FindGate(prefix); gate != nil {
		ids = append(ids, gate.Commitment)
	}
	if k := s.FindCase(prefix); k != nil {
		ids = append(ids, k.Item)
	}
	return ids
}

// foldedWords reads a stored [entry.Text]. Most are plain enough to need no decoding, which would take most of the time.
func foldedWords(stored []byte) string {
	_, words, _ := bytes.Cut(stored, []byte(`"words":"`))
	if !bytes.ContainsFunc(words, func(r rune) bool { return r == '\\' || r >= utf8.RuneSelf }) {
		return query.FoldASCII(bytes.TrimSuffix(bytes.TrimSpace(words), []byte(`"}`)))
	}
	var text entry.Text
	_ = json.Unmarshal(stored, &text) // what is damaged is not found
	return query.Fold(text.Words)
}
