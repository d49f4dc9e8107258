package proof

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger"
)

// A receipt with tool calls has a format of its own, so that a verifier which knows none says so.
const (
	bareFormat    = "kept-receipt/1"
	receiptFormat = "kept-receipt/2"
)

type proved struct {
	Entry json.RawMessage  `json:"entry"`
	Text  *text            `json:"text,omitempty"`
	Proof tlog.RecordProof `json:"proof"`
}

// seal is the lines that a receipt's checkpoint has extra. Without them, the last entries or some tool calls could be left out.
func seal(id string, last int64, tools []int64) string {
	lines := fmt.Sprintf("receipt %s %d\n", id, last)
	if len(tools) == 0 {
		return lines
	}
	digest := sha256.New()
	for _, seq := range tools {
		fmt.Fprintln(digest, seq)
	}
	return fmt.Sprintf("%stools %x\n", lines, digest.Sum(nil))
}

// WriteReceipt writes c's entries and those numbered in tools, each with its text and the proof that it is in the
// ledger. It holds one entry at a time.
func WriteReceipt(w io.Writer, l ledger.Log, key *ledger.Key, c *commitment.Commitment, tools []int64) error {
	var own []int64
	for e := range l.Chain(c.Last) {
		own = append(own, e.Seq)
	}
	slices.Reverse(own)
	head, format := l.Tree().Head(), bareFormat
	if len(tools) > 0 {
		format = receiptFormat
	}
	checkpoint, _ := json.Marshal(key.SignWith(head, seal(c.ID, c.Last, tools))) // a string always encodes
	const beginning = "{\n  \"format\": %q,\n  \"commitment\": %q,\n  \"key\": %q,\n  \"checkpoint\": %s"
	if _, err := fmt.Fprintf(w, beginning, format, c.ID, key.Public, checkpoint); err != nil {
		return err
	}
	if err := writeProved(w, l, "entries", own); err != nil {
		return err
	}
	if err := writeProved(w, l, "tools", tools); err != nil {
		return err
	}
	_, err := io.WriteString(w, "\n}\n")
	return err
}

// writeProved writes one member of a receipt, unless it would be empty.
func writeProved(w io.Writer, l ledger.Log, name string, seqs []int64) error {
	if len(seqs) == 0 {
		return nil
	}
	size, nodes := l.Tree().Size, &recentNodes{log: l}
	var item bytes.Buffer
	enc := encoder(&item)
	enc.SetIndent("    ", "  ")
	before := fmt.Sprintf(",\n  %q: [\n    ", name)
	for _, seq := range seqs {
		path, err := tlog.ProveRecord(size, seq-1, nodes)
		if err != nil {
			return err
		}
		item.Reset()
		if err := enc.Encode(proved{Entry: l.Leaf(seq), Text: textOf(l, l.Stored(seq)), Proof: path}); err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "%s%s", before, bytes.TrimSpace(item.Bytes())); err != nil {
			return err
		}
		before = ",\n    "
	}
	_, err := io.WriteString(w, "\n  ]")
	return err
}

// recentNodes spares a proof the reads of the nodes that it shares with the one before, which are most.
type recentNodes struct {
	log  ledger.Log
	last map[int64]tlog.Hash
}

func (r *recentNodes) ReadHashes(indexes []int64) ([]tlog.Hash, error) {
	hashes, now := make([]tlog.Hash, len(indexes)), make(map[int64]tlog.Hash, len(indexes))
	for i, index := range indexes {
		hash, known := r.last[index]
		if !known {
			read, err := r.log.ReadHashes(indexes[i : i+1])
			if err != nil {
				return nil, err
			}
			hash = read[0]
		}
		hashes[i], now[index] = hash, hash
	}
	r.last = now
	return hashes, nil
}
