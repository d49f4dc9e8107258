package proof

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"hash"
	"io"

	"kept/ledgerd/internal/ledger"
)

// An archive is an export of some entries, with only the hashes of the others. Its last line is a seal: a checkpoint that
// also signs which entries and texts it has, so that none can be swapped for its hash.
const archiveFormat = "kept-archive/1"

// contents is the digest in a seal.
type contents struct{ hash.Hash }

func newContents() contents {
	return contents{sha256.New()}
}

func (c contents) add(seq int64, hasText bool) {
	fmt.Fprintln(c, seq, hasText)
}

func (c contents) seal() string {
	return fmt.Sprintf("archive %x\n", c.Sum(nil))
}

// Archive writes the chosen entries with their texts, as a file that verifies by itself.
func Archive(w io.Writer, l ledger.Log, key *ledger.Key, chosen ledger.Set) error {
	out := newExporter(w)
	if err := out.write(archiveFormat, l, key, chosen.Has); err != nil {
		return err
	}
	return out.enc.Encode(exported{Seal: key.SignWith(l.Tree().Head(), out.contents.seal())})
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
		return Verified{}, errors.New("the archive does not hold what its seal says: some entries or texts were left out")
	}
	a.unaccounted = nil
	for ref := range a.absent {
		a.erased[ref] = true
	}
	return a.finish("archive", size)
}
