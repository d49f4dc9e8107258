// Package backup writes a ledger with its keys and settings to one file, and reads such a file back.
package backup

import (
	"compress/gzip"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store"
)

// format is what this release writes. It differs from format 2 only in its ledger, which earlier releases would misread.
// Format 1 also holds the views, which are left out on loading.
const format = "kept-backup/3"

var readable = []string{"kept-backup/1", "kept-backup/2", format}

// Header is the first line of a backup. Each further line is a row of the store, other than a view's.
type Header struct {
	Format     string `json:"format"`
	Checkpoint string `json:"checkpoint"`
	// Files is the keys, tokens and settings, by their names in the data directory.
	Files map[string]string `json:"files"`
}

type storedRow struct {
	Table store.Table     `json:"t"`
	Key   string          `json:"k"`
	Value json.RawMessage `json:"v"`
}

// Write writes one snapshot of a store, with files, as gzipped JSON Lines.
func Write(w io.Writer, l ledger.Log, key *ledger.Key, files map[string]string) error {
	zip, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only for an unknown level
	enc := json.NewEncoder(zip)
	enc.SetEscapeHTML(false) // an entry keeps its bytes
	if err := enc.Encode(Header{format, key.Sign(l.Tree().Head()), files}); err != nil {
		return err
	}
	for row := range l.Tx.All(slices.DeleteFunc(store.Tables(), store.Table.IsView)) {
		if err := enc.Encode(storedRow{row.Table, row.Key, row.Value}); err != nil {
			return err
		}
	}
	return zip.Close()
}

// Load stores a backup's rows in an empty store, which is worth nothing if it fails.
func Load(ctx context.Context, r io.Reader, into store.Backend) (header Header, err error) {
	zip, err := gzip.NewReader(r)
	if err != nil {
		return header, errors.New("it is not a backup of Kept's; ledgerd backup makes one")
	}
	dec := json.NewDecoder(zip)
	if err := dec.Decode(&header); err != nil || !slices.Contains(readable, header.Format) {
		return header, fmt.Errorf("it is not a backup in a format that this release reads, the newest being %s; if a newer release made it, upgrade", format)
	}
	var damage error
	tables := store.Tables()
	err = store.Load(ctx, into, func(yield func(store.Write) bool) {
		for {
			var row storedRow
			if damage = dec.Decode(&row); damage == nil && !slices.Contains(tables, row.Table) {
				damage = fmt.Errorf("this release has no table %q", row.Table)
			}
			if damage != nil {
				return
			}
			if !row.Table.IsView() && !yield(store.Write{Table: row.Table, Row: store.Row{Key: row.Key, Value: row.Value}}) {
				return
			}
		}
	})
	if err == nil && !errors.Is(damage, io.EOF) {
		err = fmt.Errorf("the backup is damaged or cut off: %w", damage)
	}
	return header, err
}
