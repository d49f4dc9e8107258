// Package mac tells whether a text is the one that the recorder saw.
//
// A MAC is the first 128 bits of HMAC-SHA-256, in hex, over a text's UTF-8. A tool's arguments are
// covered as JSON.stringify writes them, with sorted keys. The plugin's worker makes them, and
// TestAgreesWithThePlugin proves that the two agree.
package mac

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"kept/guest/observed"
)

// Matches reports whether d covers text, under the key in the plugin's digest.key. JSON may have its keys
// in any order and any spacing, and a last line break or a byte order mark makes no difference. Of a
// partial digest only the beginning of text is compared.
func Matches(key []byte, d observed.Digest, text []byte) bool {
	bare := bytes.TrimPrefix(text, []byte("\uFEFF"))
	bare = bytes.TrimSuffix(bytes.TrimSuffix(bare, []byte("\n")), []byte("\r"))
	readings := [][]byte{text, bare, slices.Concat(bare, []byte("\n"))}
	var value any
	if json.Unmarshal(bare, &value) == nil {
		readings = append(readings, appendCanonical(nil, value))
	}
	return slices.ContainsFunc(readings, func(reading []byte) bool { return covers(bytes.TrimSpace(key), d, reading) })
}

func covers(key []byte, d observed.Digest, text []byte) bool {
	// A partial digest of nothing would match every text.
	if d.Partial && d.Size > 0 && len(text) > d.Size {
		text = text[:d.Size]
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(text)
	return hex.EncodeToString(mac.Sum(nil)[:16]) == d.MAC
}

func appendCanonical(out []byte, value any) []byte {
	switch value := value.(type) {
	case string:
		return appendString(out, value)
	case []any:
		out = append(out, '[')
		for i, item := range value {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(out, item)
		}
		return append(out, ']')
	case map[string]any:
		out = append(out, '{')
		for i, key := range slices.SortedFunc(maps.Keys(value), byUTF16) {
			if i > 0 {
				out = append(out, ',')
			}
			out = appendCanonical(append(appendString(out, key), ':'), value[key])
		}
		return append(out, '}')
	}
	if value == 0.0 {
		return append(out, '0') // also for -0
	}
	scalar, _ := json.Marshal(value) // encoding/json spells the other numbers as JavaScript does
	return append(out, scalar...)
}

// appendString escapes only what JSON.stringify does; encoding/json always escapes more.
func appendString(out []byte, s string) []byte {
	out = append(out, '"')
	for _, b := range []byte(s) {
		if i := strings.IndexByte("\"\\\b\f\n\r\t", b); i >= 0 {
			out = append(out, '\\', `"\bfnrt`[i])
		} else if b < ' ' {
			out = fmt.Appendf(out, `\u%04x`, b)
		} else {
			out = append(out, b)
		}
	}
	return append(out, '"')
}

func byUTF16(a, b string) int {
	return slices.Compare(utf16.Encode([]rune(a)), utf16.Encode([]rune(b)))
}
