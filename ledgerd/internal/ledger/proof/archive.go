package proof

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"
	"slices"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
)

// An archive is an export of some entries, with only the hashes of the others. Its last line is a seal: a checkpoint that
// also signs which entries, texts and names it has, so that none can be swapped for its hash.
const archiveFormat = "kept-archive/1"

// contents is the digest in a seal.
type contents struct{ hash.Hash }

func newContents() contents {
	return contents{sha256.New()}
}

func (c contents) add(seq int64, line exported) {
	fmt.Fprintln(c, seq, line.Text != nil)
	for _, name := range line.Names {
		fmt.Fprintln(c, entry.Text(name).StandIn())
	}
}

func (c contents) seal() string {
	return fmt.Sprintf("archive %x\n", c.Sum(nil))
}

// Archive writes the chosen entries with their texts and names, as a file that verifies by itself.
func Archive(w io.Writer, l ledger.Log, key *ledger.Key, chosen ledger.Set) error {
	out := newExporter(w)
	out.named = map[string]bool{}
	if err := out.write(archiveFormat, l, key, chosen.Has); err != nil {
		return err
	}
	return out.enc.Encode(exported{Seal: key.SignWith(l.Tree().Head(), out.contents.seal())})
}

// newNames returns the names for those of e's stand-ins that no earlier entry of the archive has, unless they were erased.
func (x *exporter) newNames(l ledger.Log, e *entry.Entry) (names []text) {
	for _, field := range e.Names() {
		if !entry.IsStandIn(*field) || x.named[*field] {
			continue
		}
		x.named[*field] = true
		if name := l.Name(*field); name != nil {
			names = append(names, text(*name))
		}
	}
	return names
}

// checkNames refuses a name whose stand-in e does not have.
func checkNames(e *entry.Entry, names []text) error {
	for _, given := range names {
		name := entry.Text(given)
		if !name.Is(name.Ref()) || !slices.ContainsFunc(e.Names(), func(field *string) bool { return *field == name.StandIn() }) {
			return fmt.Errorf("a name of entry %d was altered", e.Seq)
		}
	}
	return nil
}

// finishArchive judges an archive whose last line had seal. The seal accounts for all that it leaves out.
func (a *audit) finishArchive(seal string, has contents, size int64) (Verified, error) {
	if seal == "" {
		return Verified{}, errors.New("the archive's end was cut off: it has no seal")
	}
	head, err := openSigned(seal, a.key, a.key)
	if err != nil {
		return Verified{}, err
	}
	if head != a.tree.Head() || extension(seal) != has.seal() {
		return Verified{}, errors.New("the archive does not hold what its seal says: some entries, names or texts were left out")
	}
	a.unaccounted = nil
	for ref := range a.absent {
		a.erased[ref] = true
	}
	return a.finish("archive", size)
}
