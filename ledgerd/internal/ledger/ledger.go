// Package ledger keeps entries as the leaves of an RFC 6962 tree, and signs its head as a C2SP checkpoint.
// The tree and the signatures are those of golang.org/x/mod/sumdb; package proof checks them.
package ledger

import (
	"encoding/base64"
	"fmt"
	"iter"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

const headKey = "head"

// ErasedText is shown where a text was.
const ErasedText = "[erased]"

// Log is the ledger within one transaction.
type Log struct{ Tx *store.Tx }

// Full reports that work which can wait for the next transaction should.
func (l Log) Full() bool {
	return l.Tx.Full()
}

// Tree returns the tree, with the entries that this transaction has appended.
func (l Log) Tree() Tree {
	tree, _ := store.Get[Tree](l.Tx, store.Meta, headKey)
	return tree
}

// Append numbers e, and stores it as the tree's next leaf, with stand-ins for its names.
func (l Log) Append(e *entry.Entry) {
	tree := l.Tree()
	e.V, e.Seq = entry.Version, tree.Size+1
	leaf, err := l.encodeConcealed(e)
	if err != nil {
		l.Tx.Abandon(fmt.Errorf("encoding a %s entry: %w", e.Kind, err))
	}
	tree, nodes := tree.Grow(tlog.RecordHash(leaf))
	key := store.Number(e.Seq)
	l.Tx.PutRaw(store.Entries, key, leaf)
	l.Tx.PutRaw(store.Hashes, key, encodeNodes(nodes))
	l.Tx.PutValue(store.Meta, headKey, tree)
}

// encodeNodes is json.Marshal for what each entry needs it for, without reflection.
func encodeNodes(nodes []tlog.Hash) []byte {
	text := append(make([]byte, 0, 1+47*len(nodes)), '[')
	for _, node := range nodes {
		text = append(base64.StdEncoding.AppendEncode(append(text, '"'), node[:]), '"', ',')
	}
	text[len(text)-1] = ']'
	return text
}

// Leaf returns the bytes of entry seq, or nil.
func (l Log) Leaf(seq int64) []byte {
	return l.Tx.Raw(store.Entries, store.Number(seq))
}

// Entry returns an entry that a view or another entry refers to, and so must exist.
func (l Log) Entry(seq int64) *entry.Entry {
	return l.reveal(l.Stored(seq), map[string]string{})
}

// Stored is [Log.Entry] with the stand-ins left in place of the names.
func (l Log) Stored(seq int64) *entry.Entry {
	e, found := store.Get[*entry.Entry](l.Tx, store.Entries, store.Number(seq))
	if !found {
		l.Tx.Missing(store.Entries, store.Number(seq))
	}
	return e
}

// After is the range of entries that follow entry seq.
func After(seq int64) store.Range {
	return store.Under("").After(store.Number(seq))
}

// Entries yields the entries of a range such as [After] gives.
func (l Log) Entries(r store.Range) iter.Seq[*entry.Entry] {
	return func(yield func(*entry.Entry) bool) {
		names := map[string]string{}
		for _, e := range store.Scan[*entry.Entry](l.Tx, store.Entries, r) {
			if !yield(l.reveal(e, names)) {
				return
			}
		}
	}
}

// Chain yields entry last and those that its Prev leads to, newest first.
func (l Log) Chain(last int64) iter.Seq[*entry.Entry] {
	return func(yield func(*entry.Entry) bool) {
		names := map[string]string{}
		for seq := last; seq > 0; {
			e := l.reveal(l.Stored(seq), names)
			if !yield(e) || e.Prev >= seq {
				return
			}
			seq = e.Prev
		}
	}
}

// ReadHashes implements [tlog.HashReader], for proofs.
func (l Log) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes, pruned := make([]tlog.Hash, len(indexes)), &PrunedLeaves{Log: l}
	for i, index := range indexes {
		var err error
		if hashes[i], err = pruned.node(tlog.SplitStoredHashIndex(index)); err != nil {
			return nil, err
		}
	}
	return hashes, nil
}

// StoreText stores words and returns their ref. Nothing is stored for no words.
func (l Log) StoreText(words string) entry.Ref {
	if words == "" {
		return ""
	}
	text := entry.NewText(words)
	l.Tx.Put(store.Texts, string(text.Ref()), text)
	return text.Ref()
}

// Text returns the text that ref stands for, or nil if there is none or it was erased.
func (l Log) Text(ref entry.Ref) *entry.Text {
	if ref == "" {
		return nil
	}
	text, _ := store.Get[*entry.Text](l.Tx, store.Texts, string(ref))
	return text
}

// Words returns what ref stands for, or [ErasedText].
func (l Log) Words(ref entry.Ref) string {
	if text := l.Text(ref); text != nil {
		return text.Words
	}
	if ref == "" {
		return ""
	}
	return ErasedText
}
