package capture

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"time"
)

// A hook's name becomes a file's.
var hookName = regexp.MustCompile(`^[a-z][a-z0-9_]{0,63}$`)

// keptValues are the only places where a skeleton holds a string as it was.
var keptValues = map[string][]string{"context": {"sessionKey", "runId", "agentId"}, "event": {"toolCallId"}}

// bareTypes are described by their name alone. An "object" was too deep or too wide to describe.
var bareTypes = []string{"null", "number", "boolean", "undefined", "function", "bigint", "symbol", "object", "unreadable"}

// parseRow returns nil for a row of the debug log that is no capture.
func parseRow(line []byte) (*fixture, error) {
	var row map[string]any
	if json.Unmarshal(line, &row) != nil || row == nil {
		return nil, errors.New("it is not a JSON object")
	}
	if row["event"] != "capture" {
		return nil, nil
	}
	hook, _ := row["hook"].(string)
	if !hookName.MatchString(hook) {
		return nil, errors.New(`"hook" is not a hook's name`)
	}
	observed, _ := row["observed_at"].(string)
	if _, err := time.Parse(time.RFC3339, observed); err != nil {
		return nil, errors.New(`"observed_at" is not an RFC 3339 time`)
	}
	skeleton, _ := row["skeleton"].(map[string]any)
	if len(skeleton) != 2 || skeleton["event"] == nil || skeleton["context"] == nil {
		return nil, errors.New(`"skeleton" must hold exactly "event" and "context"`)
	}
	for _, side := range []string{"event", "context"} {
		if err := checkShape(skeleton[side], side, keptValues[side]); err != nil {
			return nil, err
		}
	}
	// Written from what was checked, so that a repeated key smuggles nothing.
	checked, err := json.Marshal(skeleton)
	return &fixture{Source: source{CapturedAt: observed}, Hook: hook, Skeleton: checked}, err
}

// checkShape accepts the description of one value. Its members named in kept may be strings.
func checkShape(shape any, path string, kept []string) error {
	node, ok := shape.(map[string]any)
	if !ok {
		return fmt.Errorf("%.200q holds a raw value", path)
	}
	// A member that is itself named "type" is described by an object, never by a string.
	if kind, ok := node["type"].(string); ok {
		return checkDescribed(node, kind, path)
	}
	for _, key := range slices.Sorted(maps.Keys(node)) {
		if _, isString := node[key].(string); isString && slices.Contains(kept, key) {
			continue
		}
		if err := checkShape(node[key], fmt.Sprintf("%.200s.%s", path, key), nil); err != nil {
			return err
		}
	}
	return nil
}

func checkDescribed(node map[string]any, kind, path string) error {
	length, sized := node["length"].(float64)
	sized = sized && length >= 0 && length == math.Trunc(length)
	items, listed := node["items"].([]any)
	switch {
	case len(node) == 1 && slices.Contains(bareTypes, kind), len(node) == 2 && kind == "string" && sized:
		return nil
	case len(node) == 3 && kind == "array" && sized && listed:
		for i, item := range items {
			if err := checkShape(item, fmt.Sprintf("%.200s[%d]", path, i), nil); err != nil {
				return err
			}
		}
		return nil
	}
	return fmt.Errorf("%.200q holds a raw value or a malformed description", path)
}
