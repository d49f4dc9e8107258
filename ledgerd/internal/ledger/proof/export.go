package proof

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"reflect"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

const (
	exportFormat = "kept-export/1"
	// An export with pruned entries has a format of its own, so that a verifier which knows none says so.
	prunedFormat = "kept-export/2"
	// maxOmitted is how many hashes one line has.
	maxOmitted = 1024
	// maxLine is several times an entry with the longest text, all of it escaped.
	maxLine = 1 << 20
)

type exportHeader struct {
	Format     string `json:"format"`
	Key        string `json:"key"`
	Checkpoint string `json:"checkpoint"`
}

// exported is a further line. It has an entry, or else the hashes of entries that are left out, or else an archive's seal.
type exported struct {
	Entry json.RawMessage `json:"entry,omitempty"`
	Text  *text           `json:"text,omitempty"`
	// Names is, in an archive, the names for the stand-ins that this entry is the first to have.
	Names []text `json:"names,omitempty"`
	// Leaf is there only so that a check can name the entry that was altered.
	Leaf    tlog.Hash   `json:"leaf,omitzero"`
	Omitted []tlog.Hash `json:"omitted,omitempty"`
	Seal    string      `json:"seal,omitempty"`
}

// Export writes the whole ledger as JSON Lines: its checkpoint, then each entry.
func Export(w io.Writer, l ledger.Log, key *ledger.Key) error {
	format := exportFormat
	if l.HasPruned() {
		format = prunedFormat
	}
	return newExporter(w).write(format, l, key, func(int64) bool { return true })
}

type exporter struct {
	enc      *json.Encoder
	omitted  []tlog.Hash // not written yet
	contents contents
	named    map[string]bool // the stand-ins that an archive has met; nil in an export, which has no names
}

func newExporter(w io.Writer) *exporter {
	return &exporter{enc: encoder(w), contents: newContents()}
}

// write writes the chosen entries, and the hashes of all others.
func (x *exporter) write(format string, l ledger.Log, key *ledger.Key, chosen func(seq int64) bool) error {
	err := x.enc.Encode(exportHeader{format, key.Public, key.Sign(l.Tree().Head())})
	for leaf := range l.Leaves() {
		switch {
		case err != nil:
			return err
		case leaf.Entry != nil && chosen(leaf.Seq):
			err = cmp.Or(x.flush(), x.entry(l, leaf))
		default:
			if x.omitted = append(x.omitted, leaf.Hash); len(x.omitted) == maxOmitted {
				err = x.flush()
			}
		}
	}
	return cmp.Or(err, x.flush())
}

func (x *exporter) entry(l ledger.Log, leaf ledger.Leaf) error {
	var e struct{ Text entry.Ref }
	if err := json.Unmarshal(leaf.Entry, &e); err != nil {
		return fmt.Errorf("entry %d is damaged: %w", leaf.Seq, err)
	}
	line := exported{Entry: leaf.Entry, Text: (*text)(l.Text(e.Text)), Leaf: leaf.Hash}
	if x.named != nil {
		line.Names = x.newNames(l, l.Stored(leaf.Seq))
	}
	x.contents.add(leaf.Seq, line)
	return x.enc.Encode(line)
}

func (x *exporter) flush() error {
	if x.omitted == nil {
		return nil
	}
	line := exported{Omitted: x.omitted}
	x.omitted = nil
	return x.enc.Encode(line)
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
	has, seal := newContents(), ""
	for next() {
		var line exported
		err := decodeExactly(lines.Bytes(), &line)
		switch {
		case err == nil && seal == "" && header.Format == archiveFormat && reflect.DeepEqual(line, exported{Seal: line.Seal}):
			seal = line.Seal
		case a.tree.Size+int64(max(len(line.Omitted), 1)) > head.N:
			err = fmt.Errorf("entry %d was added: the checkpoint covers %d", head.N+1, head.N)
		case err != nil:
			err = fmt.Errorf("entry %d is damaged: %w", a.tree.Size+1, err)
		default:
			err = a.addLine(line, has)
		}
		if err != nil {
			return Verified{}, err
		}
	}
	if err := lines.Err(); err != nil {
		return Verified{}, fmt.Errorf("entry %d cannot be read: %w", a.tree.Size+1, err)
	}
	if header.Format == archiveFormat {
		return a.finishArchive(seal, has, head.N)
	}
	return a.finish("export", head.N)
}

func (a *audit) addLine(line exported, has contents) error {
	if line.Seal != "" || line.Omitted != nil && !reflect.DeepEqual(line, exported{Omitted: line.Omitted}) {
		return fmt.Errorf("entry %d is damaged: a key does not belong", a.tree.Size+1)
	}
	if line.Omitted == nil {
		has.add(a.tree.Size+1, line)
		var namesErr error
		_, err := a.add(line.Entry, line.Leaf, func(e *entry.Entry) *text {
			namesErr = checkNames(e, line.Names)
			return line.Text
		})
		return cmp.Or(err, namesErr)
	}
	for _, leaf := range line.Omitted {
		if _, err := a.omit(leaf); err != nil {
			return err
		}
	}
	return nil
}
