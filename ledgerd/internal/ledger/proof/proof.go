// Package proof writes receipts, exports and backups, and checks them and whole ledgers.
//
// docs/reference/format.md is its specification: TestAnotherVerifier checks a real receipt with a verifier that was
// written from that page alone.
package proof

import (
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Verified is what a check established.
type Verified struct {
	Kind string `json:"kind"` // receipt, export, archive or ledger
	Key  string `json:"key"`
	// Size and Root are the head that was proved.
	Size int64     `json:"size"`
	Root tlog.Hash `json:"root"`
	// Checkpoints is how many signed heads the entries were held against.
	Checkpoints int `json:"checkpoints"`
	// Absent counts the texts that were erased or, in a receipt, left out.
	Absent int `json:"absent"`
	// Omitted counts the entries that are there only as their hashes: those that were pruned, or are no part of an archive.
	Omitted int64 `json:"omitted,omitempty"`
	// ViewsPending says that a ledger's views were not checked, since they are yet to be rebuilt.
	ViewsPending bool `json:"viewsPending,omitempty"`

	// Of a receipt.
	Commitment string `json:"commitment,omitempty"`
	State      string `json:"state,omitempty"`
	Steps      []Step `json:"steps,omitempty"`
}

// Step is a proved entry and its words.
type Step struct {
	entry.Entry
	Content string `json:"content,omitempty"`
}

// text is an [entry.Text] that is safe to print.
type text entry.Text

func (t text) MarshalJSON() ([]byte, error) {
	return display.JSON(entry.Text(t))
}

func textOf(l ledger.Log, e *entry.Entry) *text {
	return (*text)(l.Text(e.Text))
}

// check refuses a text that is there, and is not the one that e refers to.
func (t *text) check(e *entry.Entry) error {
	if t != nil && !entry.Text(*t).Is(e.Text) {
		return fmt.Errorf("the text of entry %d was altered", e.Seq)
	}
	return nil
}

// encoder leaves the bytes of raw values as they are.
func encoder(w io.Writer) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc
}

func checkVersion(e *entry.Entry) error {
	if e.V > entry.Version {
		return fmt.Errorf("entry %d is in format %d, which a newer release of Kept wrote; upgrade to check it", e.Seq, e.V)
	}
	return nil
}
