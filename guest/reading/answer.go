package reading

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

// Bounds on the reader's answer: its bytes, and the items of one list.
const (
	maxAnswer = 32 << 10
	maxItems  = 20
)

// Why an answer of the reader is not taken.
var (
	ErrUnreadable = errors.New("the reader's answer is not the JSON that was asked for")
	ErrInvented   = errors.New("the reader's answer names a quote, a call or an id that it was not shown")
)

// answer is the reader's JSON. Small models bend its types, so each part takes any spelling that is clear.
type answer struct {
	Promises, Claims, Settled, Faults items
	Admits, Ending                    word
}

// item is an element of any of the answer's lists.
type item struct {
	Quote, Due, Reminder, Effect, Recap, ID, As, Kind, Call word
}

// items is a list, which may be written as its only element, or as null or false.
type items []item

func (list *items) UnmarshalJSON(raw []byte) error {
	switch string(raw) {
	case "null", "false", `""`, "{}":
		return nil
	}
	if raw[0] == '{' {
		raw = slices.Concat([]byte("["), raw, []byte("]"))
	}
	return json.Unmarshal(raw, (*[]item)(list))
}

// word is a text, a number or a boolean, as text.
type word string

func (w *word) UnmarshalJSON(raw []byte) error {
	var text string
	if json.Unmarshal(raw, &text) != nil {
		text = string(raw)
	}
	*w = word(strings.TrimSpace(text))
	return nil
}

func (w word) lower() string { return strings.ToLower(string(w)) }

func (w word) isTrue() bool { return w.lower() == "true" || w.lower() == "yes" }

var answerKeys = []string{"promises", "claims", "settled", "faults", "admits", "ending"}

// findAnswer returns the last JSON object in a text that is an answer, and its own text. Models put thoughts, words and
// code fences around it. If an object is broken, as one that was cut off is, nothing inside or after it counts.
func findAnswer(text string) (a answer, found string, err error) {
	if len(text) > maxAnswer {
		return a, "", ErrUnreadable
	}
	if _, after, thought := strings.Cut(text, "</think>"); thought {
		text = after
	}
	for at := strings.Index(text, "{"); at >= 0; at = strings.Index(text, "{") {
		text = text[at:]
		var members map[string]json.RawMessage
		decoder := json.NewDecoder(strings.NewReader(text))
		if decoder.Decode(&members) != nil {
			if strings.HasPrefix(strings.TrimSpace(text[1:]), `"`) {
				return a, "", ErrUnreadable
			}
			text = text[1:] // a brace among words
			continue
		}
		object := text[:decoder.InputOffset()]
		if text = text[len(object):]; isAnswer(members) && (found == "" || len(members) > 0) {
			found = object
		}
	}
	if found == "" || json.Unmarshal([]byte(found), &a) != nil || !a.dropBlanks() {
		return answer{}, "", ErrUnreadable
	}
	return a, found, nil
}

func isAnswer(members map[string]json.RawMessage) bool {
	for key := range members {
		if slices.Contains(answerKeys, strings.ToLower(key)) {
			return true
		}
	}
	return len(members) == 0
}

// dropBlanks removes the items that were copied from the prompt's form and not filled in. It reports false if the answer
// is only that form, or has too many items.
func (a *answer) dropBlanks() (usable bool) {
	before, after := 0, 0
	for _, list := range []*items{&a.Promises, &a.Claims, &a.Settled, &a.Faults} {
		before += len(*list)
		*list = slices.DeleteFunc(*list, func(i item) bool { return i.Quote == "" && i.ID == "" && i.Kind == "" })
		if after += len(*list); len(*list) > maxItems {
			return false
		}
	}
	return before == 0 || after > 0 || a.Admits.isTrue() || a.Ending != ""
}
