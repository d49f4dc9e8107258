package proof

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

const backupFormat = "kept-backup/1"

// BackupHeader is the first line of a backup. Each further line is a row of the store.
type BackupHeader struct {
	Format     string `json:"format"`
	Checkpoint string `json:"checkpoint"`
	// Files is the keys, tokens and settings, by their names in the data directory.
	Files map[string]string `json:"files"`
}

type backupRow struct {
	Table store.Table     `json:"t"`
	Key   string          `json:"k"`
	Value json.RawMessage `json:"v"`
}

// Backup writes one snapshot of a store, with files, as gzipped JSON Lines.
func Backup(w io.Writer, l ledger.Log, key *ledger.Key, files map[string]string) error {
	zip, _ := gzip.NewWriterLevel(w, gzip.BestSpeed) // fails only for an unknown level
	enc := encoder(zip)
	if err := enc.Encode(BackupHeader{backupFormat, key.Sign(l.Tree().Head()), files}); err != nil {
		return err
	}
	for row := range l.Tx.All() {
		if err := enc.Encode(backupRow{row.Table, row.Key, row.Value}); err != nil {
			return err
		}
	}
	return zip.Close()
}

// LoadBackup stores a backup's rows in an empty store, which is worth nothing if it fails.
func LoadBackup(ctx context.Context, r io.Reader, into store.Backend) (header BackupHeader, err error) {
	zip, err := gzip.NewReader(r)
	if err != nil {
		return header, errors.New("it is not a backup of Kept's; ledgerd backup makes one")
	}
	dec := json.NewDecoder(zip)
	if err := dec.Decode(&header); err != nil || header.Format != backupFormat {
		return header, fmt.Errorf("it is not a backup in the format %s, which this release reads; if a newer release made it, upgrade", backupFormat)
	}
	var damage error
	tables := store.Tables()
	err = store.Load(ctx, into, func(yield func(store.Write) bool) {
		for {
			var row backupRow
			if damage = dec.Decode(&row); damage == nil && !slices.Contains(tables, row.Table) {
				damage = fmt.Errorf("this release has no table %q", row.Table)
			}
			if damage != nil || !yield(store.Write{Table: row.Table, Row: store.Row{Key: row.Key, Value: row.Value}}) {
				return
			}
		}
	})
	if err == nil && !errors.Is(damage, io.EOF) {
		err = fmt.Errorf("the backup is damaged or cut off: %w", damage)
	}
	return header, err
}
