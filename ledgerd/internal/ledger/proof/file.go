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
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/text/textfile"
)

// formatField finds a file's format near its beginning. A tool that sorts keys moves a receipt's to its end.
var formatField = regexp.MustCompile(`[{,]\s*"format"\s*:\s*"(kept-[a-z]+/\d+)"`)

var errNotOurs = errors.New("it is not a receipt or a JSON Lines export of Kept's, or its beginning is damaged")

// VerifyFile checks a receipt, an export or an archive against a public key. The last two must also extend each of the
// earlier checkpoints.
func VerifyFile(file io.Reader, key string, earlier []string) (Verified, error) {
	r := bufio.NewReader(textfile.Decode(file))
	start, _ := r.Peek(1024) // a failed read comes again below, or the file is short
	var format string
	if found := formatField.FindSubmatch(start); found != nil {
		format = string(found[1])
	}
	switch {
	case format == exportFormat || format == prunedFormat || format == archiveFormat:
		return verifyExport(r, key, earlier)
	case format == "" && !bytes.Contains(start, []byte(`"checkpoint"`)):
		return Verified{}, errNotOurs
	case format != "" && format != bareFormat && format != receiptFormat:
		return Verified{}, errUnknownFormat(format)
	case earlier != nil:
		return Verified{}, errors.New("a receipt cannot be held against another checkpoint; do that with the ledger or an export")
	}
	return verifyReceipt(r, key)
}

func errUnknownFormat(format string) error {
	return fmt.Errorf("this release does not know the format %s; upgrade to check it", display.Cut(display.Line(format), 40))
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
