package main

import (
	"encoding/json"
	"strings"
)

// A payload may hold a whole file or picture. One that is larger than maxPayload has each text and list cut, so that the
// daemon takes it.
const (
	maxPayload = 512 << 10
	maxText    = 16 << 10
	maxItems   = 16
)

func shortened(input []byte) (payload string, cut bool) {
	var value any
	if len(input) <= maxPayload || json.Unmarshal(input, &value) != nil {
		return string(input), false
	}
	short, _ := json.Marshal(shorten(value)) // it was JSON
	return string(short), true
}

// shorten keeps the two ends of a text, and the beginning of a list.
func shorten(value any) any {
	switch value := value.(type) {
	case string:
		if len(value) > maxText {
			return strings.ToValidUTF8(value[:maxText/2]+"\n…\n"+value[len(value)-maxText/2:], "")
		}
	case []any:
		value = value[:min(len(value), maxItems)]
		for i := range value {
			value[i] = shorten(value[i])
		}
		return value
	case map[string]any:
		for key := range value {
			value[key] = shorten(value[key])
		}
	}
	return value
}
