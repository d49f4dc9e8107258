package display

import (
	"bytes"
	"encoding/json"
	"fmt"
)

// JSON returns v as one line of JSON that is safe to print: the unsafe characters that JSON would let
// stand are escaped too.
func JSON(v any) ([]byte, error) {
	var encoded bytes.Buffer
	enc := json.NewEncoder(&encoded)
	enc.SetEscapeHTML(false)
	err := enc.Encode(v)
	line := bytes.TrimSuffix(encoded.Bytes(), []byte("\n"))
	if !bytes.ContainsFunc(line, Unsafe) {
		return line, err
	}
	var safe []byte
	for _, r := range string(line) {
		if Unsafe(r) {
			safe = fmt.Appendf(safe, `\u%04x`, r)
		} else {
			safe = append(safe, string(r)...)
		}
	}
	return safe, err
}
