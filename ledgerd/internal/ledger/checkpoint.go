package ledger

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"mime/quotedprintable"
	"regexp"
	"strconv"
	"strings"

	"golang.org/x/mod/sumdb/note"
	"golang.org/x/mod/sumdb/tlog"
)

// Key signs a ledger's checkpoints. Its name is the ledger's origin.
type Key struct {
	signer note.Signer
	// Private is what the key's file holds.
	Private string
	// Secret is for keyed digests that every holder of the key must agree on.
	Secret []byte
	// Public is what a verifier needs, in the form of golang.org/x/mod/sumdb/note.
	Public string
}

// GenerateKey returns the private key of a new ledger.
func GenerateKey() (string, error) {
	private, _, err := note.GenerateKey(rand.Reader, "kept/"+strings.ToLower(rand.Text()[:10]))
	return private, err
}

// ParseKey reads what [GenerateKey] made.
func ParseKey(private string) (*Key, error) {
	signer, err := note.NewSigner(private)
	if err != nil {
		return nil, fmt.Errorf("not a signing key: %w", err)
	}
	// NewSigner has checked the form: PRIVATE+KEY+name+hash+base64(algorithm, seed).
	seed, err := base64.StdEncoding.DecodeString(strings.SplitN(private, "+", 5)[4])
	if err != nil {
		return nil, err
	}
	public, _ := ed25519.NewKeyFromSeed(seed[1:]).Public().(ed25519.PublicKey)
	verifier, err := note.NewEd25519VerifierKey(signer.Name(), public)
	secret := sha256.Sum256(append([]byte("kept secret\n"), seed...))
	return &Key{signer, private, secret[:], verifier}, err
}

// Sign returns the checkpoint of head.
func (k *Key) Sign(head tlog.Tree) string {
	return k.SignWith(head, "")
}

// SignWith is [Key.Sign] with extension lines, each of which ends in a line break.
func (k *Key) SignWith(head tlog.Tree, extension string) string {
	body := fmt.Sprintf("%s\n%d\n%s\n%s", k.signer.Name(), head.N, head.Hash, extension)
	signed, _ := note.Sign(&note.Note{Text: body}, k.signer) // fails only for a name that NewSigner refuses
	return string(signed)
}

// OpenCheckpoint returns the head that a checkpoint states, if the holder of publicKey signed it.
func OpenCheckpoint(checkpoint, publicKey string) (tlog.Tree, error) {
	verifier, err := note.NewVerifier(publicKey)
	if err != nil {
		return tlog.Tree{}, fmt.Errorf("not a ledger's public key, which looks like kept/name+1a2b3c4d+AbC…: %w", err)
	}
	opened, err := note.Open([]byte(checkpoint), note.VerifierList(verifier))
	if _, other := errors.AsType[*note.UnverifiedNoteError](err); other {
		return tlog.Tree{}, fmt.Errorf("the checkpoint is signed by another key than %s", verifier.Name())
	}
	if err != nil {
		return tlog.Tree{}, fmt.Errorf("the checkpoint is damaged: %w", err)
	}
	lines := strings.Split(opened.Text, "\n")
	if len(lines) < 4 || lines[0] != verifier.Name() {
		return tlog.Tree{}, errors.New("the signed note is not a checkpoint of this ledger")
	}
	size, sizeErr := strconv.ParseInt(lines[1], 10, 64)
	root, rootErr := tlog.ParseHash(lines[2])
	return tlog.Tree{N: size, Hash: root}, errors.Join(sizeErr, rootErr)
}

// A chat or a mail may have indented, quoted or rewrapped a checkpoint's lines.
var (
	pasted = regexp.MustCompile(`(kept/\w+)[\s>]+(\d+)[\s>]+((?:[\w+/][\s>]*){43}=)[\s>]+` +
		`(?:(receipt [\w-]+ \d+)[\s>]+(tools \w+)?)?[\s>]*(?:—|-+)[\s>]+(kept/\w+)[\s>]+((?:[\w+/][\s>]*){91}=)`)
	wrapping = regexp.MustCompile(`[\s>]+`)
)

// FindCheckpoints returns the checkpoints in a text such as a pasted alert, each as it was signed.
func FindCheckpoints(text string) []string {
	matches := pasted.FindAllStringSubmatch(text, -1)
	if matches == nil { // it may be a mail's source
		decoded, _ := io.ReadAll(quotedprintable.NewReader(strings.NewReader(text))) // what can be read of it will do
		matches = pasted.FindAllStringSubmatch(string(decoded), -1)
	}
	var found []string
	for _, m := range matches {
		m[3], m[7] = wrapping.ReplaceAllString(m[3], ""), wrapping.ReplaceAllString(m[7], "")
		body := strings.TrimSpace(strings.Join(m[1:6], "\n"))
		found = append(found, fmt.Sprintf("%s\n\n— %s %s\n", body, m[6], m[7]))
	}
	return found
}

// Extends reports why the ledger is not a continuation of the earlier head, if it is not.
func (l Log) Extends(earlier tlog.Tree) error {
	if size := l.Tree().Size; size < earlier.N {
		return fmt.Errorf("entries %d to %d are missing: the ledger ends at entry %d, and a checkpoint was signed for %d",
			size+1, earlier.N, size, earlier.N)
	}
	root, err := tlog.TreeHash(earlier.N, l)
	if err == nil && root != earlier.Hash {
		err = fmt.Errorf("the first %d entries are not those that a checkpoint was signed for: the past was rewritten", earlier.N)
	}
	return err
}
