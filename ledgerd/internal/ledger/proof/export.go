package proof

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
)

const (
	exportFormat = "kept-export/1"
	// maxLine is several times an entry with the longest text, all of it escaped.
	maxLine = 1 << 20
)

type exportHeader struct {
	Format     string `json:"format"`
	Key        string `json:"key"`
	Checkpoint string `json:"checkpoint"`
}

// exported has its leaf's hash only so that a check can name the entry that was altered.
type exported struct {
	Entry json.RawMessage `json:"entry"`
	Text  *text           `json:"text,omitempty"`
	Leaf  tlog.Hash       `json:"leaf"`
}

// Export writes the whole ledger as JSON Lines: its checkpoint, then each entry.
func Export(w io.Writer, l ledger.Log, key *ledger.Key) error {
	enc := encoder(w)
	if err := enc.Encode(exportHeader{exportFormat, key.Public, key.Sign(l.Tree().Head())}); err != nil {
		return err
	}
	for row := range l.Tx.Rows(store.Entries, ledger.After(0)) {
		var e struct{ Text entry.Ref }
		if err := json.Unmarshal(row.Value, &e); err != nil {
			return fmt.Errorf("entry %s is damaged: %w", row.Key, err)
		}
		if err := enc.Encode(exported{row.Value, (*text)(l.Text(e.Text)), tlog.RecordHash(row.Value)}); err != nil {
			return err
		}
	}
	return nil
}

func verifyExport(r io.Reader, key string, earlier []string) (Verified, error) {
	lines := bufio.NewScanner(r)
	lines.Buffer(nil, maxLine)
	next := func() (more bool) {
		for more = lines.Scan(); more && len(bytes.TrimSpace(lines.Bytes())) == 0; {
			more = lines.Scan()
		}
		return more
	}
	var header exportHeader
	next()
	if err := decodeExactly(lines.Bytes(), &header); err != nil {
		return Verified{}, fmt.Errorf("the export's first line is damaged: %w", err)
	}
	head, err := openSigned(header.Checkpoint, header.Key, key)
	if err != nil {
		return Verified{}, err
	}
	a, err := newAudit(key, append([]string{header.Checkpoint}, earlier...))
	if err != nil {
		return Verified{}, err
	}
	for next() {
		var line exported
		if a.tree.Size == head.N {
			return Verified{}, fmt.Errorf("entry %d was added: the checkpoint covers %d", head.N+1, head.N)
		}
		if err := decodeExactly(lines.Bytes(), &line); err != nil {
			return Verified{}, fmt.Errorf("entry %d is damaged: %w", a.tree.Size+1, err)
		}
		if _, err := a.add(line.Entry, line.Leaf, func(*entry.Entry) *text { return line.Text }); err != nil {
			return Verified{}, err
		}
	}
	if err := lines.Err(); err != nil {
		return Verified{}, fmt.Errorf("entry %d cannot be read: %w", a.tree.Size+1, err)
	}
	return a.finish("export", head.N)
}
