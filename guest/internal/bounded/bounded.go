// Package bounded gives ids, texts, lists and maps a largest size, so that no input makes the guest's memory grow
// without end.
package bounded

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"kept/guest/wire"
)

// ID shortens an id to [wire.MaxID] bytes. Long ids that differ stay different.
func ID(id string) string {
	if len(id) <= wire.MaxID {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	mark := "~" + hex.EncodeToString(sum[:8])
	return Text(id, wire.MaxID-len(mark)) + mark
}

// Text returns at most limit bytes of s, and no part of a character.
func Text(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}

// Append returns a new list that ends with item and has it only once. The oldest items go if there are more than most.
func Append[T comparable](list []T, item T, most int) []T {
	list = append(slices.DeleteFunc(slices.Clone(list), func(other T) bool { return other == item }), item)
	return list[max(0, len(list)-most):]
}
