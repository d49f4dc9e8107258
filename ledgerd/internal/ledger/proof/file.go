package proof

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/text/textfile"
)

// maxReceipt is room for tens of thousands of entries about one commitment.
const maxReceipt = 64 << 20

var formatField = regexp.MustCompile(`^\s*\{\s*"format"\s*:\s*"(kept-[a-z]+/\d+)"`)

// VerifyFile checks a receipt or an export against a public key. An export must also extend each of the
// earlier checkpoints.
func VerifyFile(file io.Reader, key string, earlier []string) (Verified, error) {
	r := bufio.NewReader(textfile.Decode(file))
	start, _ := r.Peek(256) // a failed read comes again below, or the file is short
	format := formatField.FindSubmatch(start)
	switch {
	case format == nil:
		return Verified{}, errors.New("it is not a receipt or a JSON Lines export of Kept's, or its beginning is damaged")
	case string(format[1]) == exportFormat:
		return verifyExport(r, key, earlier)
	case string(format[1]) != receiptFormat:
		return Verified{}, fmt.Errorf("this release does not know the format %s; upgrade to check it", format[1])
	case earlier != nil:
		return Verified{}, errors.New("a receipt cannot be held against another checkpoint; do that with the ledger or an export")
	}
	var doc bytes.Buffer
	if n, err := doc.ReadFrom(io.LimitReader(r, maxReceipt+1)); err != nil {
		return Verified{}, err
	} else if n > maxReceipt {
		return Verified{}, fmt.Errorf("a receipt is at most %d MiB", maxReceipt>>20)
	}
	return verifyReceipt(doc.Bytes(), key)
}

// openSigned opens a file's checkpoint. The key that the file names is never trusted, only compared.
func openSigned(checkpoint, named, trusted string) (tlog.Tree, error) {
	head, err := ledger.OpenCheckpoint(checkpoint, trusted)
	switch {
	case err != nil:
		return head, err
	case named != trusted:
		return head, errors.New("the file names another key than the one that signed it")
	case strings.Count(checkpoint, "\n— ") != 1:
		return head, errors.New("the checkpoint has more signatures than the ledger's own")
	}
	return head, nil
}

// extension returns the lines of an opened checkpoint that follow its root.
func extension(checkpoint string) string {
	body, _, _ := strings.Cut(checkpoint, "\n— ")
	return strings.SplitN(body, "\n", 4)[3]
}
