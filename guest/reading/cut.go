package reading

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"
)

// cutMark stands where a text was cut.
const cutMark = "[…]"

// Ends returns a text's beginning and end, about room bytes in all. The result shares no memory with a text that was cut.
func Ends(text string, room int) string {
	if len(text) <= room {
		return text
	}
	return part(text, 0, room/2) + cutMark + part(text, len(text)-room/2, len(text))
}

func part(text string, from, to int) string {
	return strings.ToValidUTF8(text[from:to], "")
}

// around returns a text's two ends and the first place of each sought value, about room bytes in all. A value that is
// found gets some words on each side even if that takes more room.
func around(text string, sought []string, room int) string {
	if len(text) <= room {
		return text
	}
	type span struct{ from, to int }
	var spans []span
	for _, value := range sought {
		if at := strings.Index(text, value); at >= 0 && len(spans) <= room/32 {
			spans = append(spans, span{at, at + len(value)})
		}
	}
	margin := max(room/(2*len(spans)+2), room/4, 1)
	if len(spans) > 2 {
		margin = room / (len(spans) + 1)
	}
	spans = append(spans, span{0, 0}, span{len(text), len(text)})
	slices.SortFunc(spans, func(a, b span) int { return a.from - b.from })

	var shown strings.Builder
	end := 0
	for _, s := range spans {
		from, to := max(s.from-margin, end), min(s.to+margin, len(text))
		if from > end {
			shown.WriteString(cutMark)
		}
		if to > from {
			shown.WriteString(part(text, from, to))
			end = to
		}
	}
	return shown.String()
}

// maxSought bounds the values that are searched for in results.
const maxSought = 24

// values returns what the reader must be able to trace to a result: the values that the changing calls used, the latest
// call's first, and then the numbers and addresses in the reply.
func (q Question) values() (sought []string) {
	add := func(value string) {
		if len(value) >= 2 && len(sought) < maxSought && !slices.Contains(sought, value) {
			sought = append(sought, value)
		}
	}
	addFigures := func(text string) {
		for word := range strings.FieldsSeq(Ends(text, 4000)) {
			if strings.ContainsAny(word, "0123456789@/") {
				add(strings.TrimFunc(word, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }))
			}
		}
	}
	for _, c := range slices.Backward(q.Calls) {
		if !c.Changes {
			continue
		}
		const longest = 80 // a longer text is a body or a command, and no one value
		texts := scalars(c.Args)
		for _, text := range texts {
			if len(text) <= longest {
				add(text)
			}
		}
		for _, text := range texts {
			addFigures(text)
		}
	}
	addFigures(q.Reply)
	return sought
}

// scalars returns the texts and numbers inside a value.
func scalars(value any) (texts []string) {
	switch v := value.(type) {
	case string:
		return []string{v}
	case json.Number:
		return []string{v.String()}
	case []any:
		for _, item := range v {
			texts = append(texts, scalars(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(v)) {
			texts = append(texts, scalars(v[key])...)
		}
	}
	return texts
}

// Arguments returns a call's arguments for [Call.Args]: decoded if they are JSON, and otherwise as the text.
func Arguments(text string) any {
	var value any
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber() // so that a long id keeps its digits
	if text != "" && (!json.Valid([]byte(text)) || decoder.Decode(&value) != nil) {
		return text
	}
	return value
}

// Cut returns the call with about room bytes of its result, and of each of its arguments. So a long argument, such as a
// mail's body, does not push a short one, such as its recipient, out of view.
func (c Call) Cut(room int) Call {
	c.Tool, c.Result = Ends(c.Tool, max(room, leastRoom)), Ends(c.Result, room)
	if c.Args = cutValue(c.Args, room); len(encode(c.Args)) > 4*room {
		c.Args = cutValue(c.Args, room/4)
	}
	if text := encode(c.Args); len(text) > 4*room {
		c.Args = Ends(text, 4*room)
	}
	return c
}

func cutValue(value any, room int) any {
	switch v := value.(type) {
	case string:
		return Ends(v, max(room, leastRoom/2))
	case []any:
		cut := cutEach(v, 4+room/25, func(item any) any { return cutValue(item, room) })
		if len(cut) < len(v) {
			cut = append(cut, cutMark)
		}
		return cut
	case map[string]any:
		cut := map[string]any{}
		for key, item := range v {
			cut[key] = cutValue(item, room)
		}
		return cut
	}
	return value
}
