package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger"
)

const receiptFormat = "kept-receipt/1"

type receipt struct {
	Format     string   `json:"format"`
	Commitment string   `json:"commitment"`
	Key        string   `json:"key"`
	Checkpoint string   `json:"checkpoint"`
	Entries    []proved `json:"entries"`
}

type proved struct {
	Entry json.RawMessage  `json:"entry"`
	Text  *text            `json:"text,omitempty"`
	Proof tlog.RecordProof `json:"proof"`
}

// seal is the line that a receipt's checkpoint has extra. Without it, the last entries could be left out.
func seal(id string, last int64) string {
	return fmt.Sprintf("receipt %s %d\n", id, last)
}

// Receipt returns c's entries, each with its text and the proof that it is in the ledger.
func Receipt(l ledger.Log, key *ledger.Key, c *commitment.Commitment) ([]byte, error) {
	head := l.Tree().Head()
	r := receipt{Format: receiptFormat, Commitment: c.ID, Key: key.Public, Checkpoint: key.SignWith(head, seal(c.ID, c.Last))}
	for e := range l.Chain(c.Last) {
		path, err := tlog.ProveRecord(head.N, e.Seq-1, l)
		if err != nil {
			return nil, err
		}
		r.Entries = append(r.Entries, proved{l.Leaf(e.Seq), textOf(l, e), path})
	}
	slices.Reverse(r.Entries)
	var doc bytes.Buffer
	enc := encoder(&doc)
	enc.SetIndent("", "  ")
	err := enc.Encode(r)
	return doc.Bytes(), err
}

func verifyReceipt(doc []byte, key string) (Verified, error) {
	var r receipt
	if err := decodeExactly(doc, &r); err != nil {
		return Verified{}, fmt.Errorf("the receipt is damaged: %w", err)
	}
	head, err := openSigned(r.Checkpoint, r.Key, key)
	if err != nil {
		return Verified{}, err
	}
	v := Verified{Kind: "receipt", Key: key, Size: head.N, Root: head.Hash, Checkpoints: 1, Commitment: r.Commitment}
	var c commitment.Commitment
	for i, p := range r.Entries {
		leaf, e, err := leafOf(p.Entry)
		if err != nil || tlog.CheckRecord(p.Proof, head.N, head.Hash, e.Seq-1, leaf) != nil {
			return Verified{}, fmt.Errorf("item %d of the receipt is not in the signed ledger: the entry or its proof was altered", i+1)
		}
		if e.Commitment != r.Commitment || e.Prev != c.Last {
			return Verified{}, fmt.Errorf("entry %d is not the next of this commitment: one was left out, moved or put in", e.Seq)
		}
		if err := errors.Join(checkVersion(e), p.Text.check(e)); err != nil {
			return Verified{}, err
		}
		step := Step{Entry: *e}
		if p.Text != nil {
			step.Content = p.Text.Words
		} else if e.Text != "" {
			v.Absent++
		}
		c, v.Steps = c.Apply(e), append(v.Steps, step)
	}
	if extension(r.Checkpoint) != seal(r.Commitment, c.Last) {
		return Verified{}, errors.New("the receipt does not end where its checkpoint says: its last entries were left out")
	}
	v.State = string(c.State)
	return v, nil
}
