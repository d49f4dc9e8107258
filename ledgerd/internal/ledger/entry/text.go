package entry

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
)

// Ref stands for a free text: the SHA-256 of its salt and its words, in hex. Once the salt is erased, a
// guess at the words cannot be checked.
type Ref string

// Text is free text as it is stored, apart from the entries that refer to it.
type Text struct {
	Salt  string `json:"salt"`
	Words string `json:"words"`
}

// saltLength is fixed, so that no character can be moved between salt and words.
const saltLength = 32

// NewText salts words.
func NewText(words string) Text {
	salt := make([]byte, saltLength/2)
	_, _ = rand.Read(salt) // documented never to fail
	return Text{Salt: hex.EncodeToString(salt), Words: words}
}

// Ref returns what entries call t.
func (t Text) Ref() Ref {
	sum := sha256.Sum256([]byte(t.Salt + t.Words))
	return Ref(hex.EncodeToString(sum[:]))
}

// Is reports whether t is the text that ref stands for.
func (t Text) Is(ref Ref) bool {
	return len(t.Salt) == saltLength && t.Ref() == ref
}
