package host

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode/utf16"

	"kept/guest/hooks"
)

// maxTalkText is where one text of the step "@talk" is cut.
const maxTalkText = 64 << 10

// copyFields is the twin of plugin-loader/src/fields.js, so texts are measured and sorted as JavaScript
// does it, in UTF-16.
func copyFields(fields []hooks.Field, payload any) map[string]any {
	envelope := map[string]any{}
	for _, f := range fields {
		for _, path := range f.From {
			if value, ok := shape(f, follow(payload, path)); ok {
				envelope[f.Name] = value
				break
			}
		}
	}
	return envelope
}

func follow(value any, path string) any {
	for step := range strings.SplitSeq(path, ".") {
		switch step {
		case "@assistant":
			value = lastAssistant(value)
		case "@talk":
			value = talk(value)
		default:
			value = member(value, step)
		}
	}
	return value
}

func member(value any, key string) any {
	object, _ := value.(map[string]any)
	return object[key]
}

func lastAssistant(value any) any {
	messages, _ := value.([]any)
	for _, m := range slices.Backward(messages[max(len(messages)-hooks.MaxLookback, 0):]) {
		switch role, _ := member(m, "role").(string); role {
		case "assistant":
			return m
		case "user":
			return nil
		}
	}
	return nil
}

func talk(value any) any {
	messages, _ := value.([]any)
	var found []any
	answers := 0
	for _, m := range slices.Backward(messages[max(len(messages)-hooks.MaxLookback, 0):]) {
		isTalk := member(m, "stopReason") == "toolUse"
		if !isTalk && member(m, "role") == "assistant" {
			answers++
		}
		if !isTalk || len(found) == hooks.MaxTalk || answers > hooks.MaxTalkAnswers {
			continue
		}
		if said, ok := shape(hooks.Field{As: hooks.AsContent, Max: maxTalkText}, member(m, "content")); ok {
			found = append(found, said)
		}
	}
	if found == nil {
		return nil
	}
	return found
}

func shape(f hooks.Field, value any) (copied any, fits bool) {
	switch f.As {
	case hooks.AsText:
		return text(value, f.Max)
	case hooks.AsContent:
		if blocks, ok := value.([]any); ok {
			value = joinBlocks(blocks)
		}
		return text(value, f.Max)
	case hooks.AsNumber:
		_, fits = value.(float64)
	case hooks.AsBool:
		_, fits = value.(bool)
	case hooks.AsTruthy:
		return true, !slices.Contains([]any{nil, false, 0.0, ""}, value)
	case hooks.AsObject:
		_, fits = value.(map[string]any)
		return true, fits
	case hooks.AsOutline:
		return outline(value, f.Max, new(hooks.MaxOutlined)), value != nil
	case hooks.AsTexts:
		return texts(value, f.Max), value != nil
	}
	return value, fits
}

func text(value any, limit int) (string, bool) {
	s, _ := value.(string)
	if len(s) > limit {
		all := units(s)
		s = string(utf16.Decode(all[:min(len(all), limit)]))
	}
	return s, s != ""
}

func joinBlocks(blocks []any) string {
	var parts []string
	for _, block := range blocks[:min(len(blocks), hooks.MaxLookback)] {
		if s, ok := member(block, "text").(string); ok && member(block, "type") == "text" {
			parts = append(parts, s)
		}
	}
	return strings.Join(parts, "\n")
}

func texts(root any, room int) hooks.Texts {
	var found []string
	for queue := []any{root}; len(queue) > 0; queue = queue[1:] {
		before := len(queue)
		switch value := queue[0].(type) {
		case nil:
		case []any:
			queue = append(queue, value...)
		case map[string]any:
			for _, key := range slices.SortedFunc(maps.Keys(value), byUnits) {
				queue = append(queue, value[key])
			}
		case string:
			found, room = append(found, value), room-len(units(value))
		default:
			spelled, _ := json.Marshal(value) // a number or a boolean, as JavaScript spells it
			found, room = append(found, string(spelled)), room-len(spelled)
		}
		if room -= (len(queue) - before) * hooks.ValueCost; room < 0 {
			return hooks.Texts{Incomplete: true}
		}
	}
	return hooks.Texts{Texts: found}
}

// outline copies at most room values.
func outline(root any, limit int, room *int) any {
	const cutMark = "[…]"
	*room--
	switch value := root.(type) {
	case string:
		if cut, _ := text(value, limit); cut != value {
			return cut + cutMark
		}
	case []any:
		items := []any{}
		for len(items) < min(len(value), hooks.MaxOutlinedList) && *room > 0 {
			items = append(items, outline(value[len(items)], limit, room))
		}
		if len(items) < len(value) {
			return append(items, cutMark)
		}
		return items
	case map[string]any:
		members := map[string]any{}
		for _, key := range slices.SortedFunc(maps.Keys(value), byUnits) {
			if name, _ := text(key, limit); *room > 0 {
				members[name] = outline(value[key], limit, room)
			}
		}
		return members
	}
	return root
}

func byUnits(a, b string) int {
	return slices.Compare(units(a), units(b))
}

func units(s string) []uint16 {
	return utf16.Encode([]rune(s))
}
