package tool

import (
	"bytes"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/refusal"
)

// Param is one argument of a tool. Every argument is text, or a list of texts.
type Param struct {
	Name, About string
	Required    bool
	Prose       bool     // free text, which may be longer than an id
	List        bool     // which may also come as one text with commas
	Choices     []string // if it has only a few values
}

// Args is a call's arguments by name. One that is absent is empty.
type Args map[string]string

var spelling = strings.NewReplacer("_", "", "-", "")

// ReadArgs takes arguments as models really send them: null and "" are absent, a number is its text,
// commitment_id is commitmentId, the object may come inside a string, and unknown names are ignored.
func ReadArgs(params []Param, raw []byte) (Args, error) {
	var quoted string
	if json.Unmarshal(raw, &quoted) == nil {
		raw = []byte(quoted)
	}
	var sent map[string]json.RawMessage
	if len(bytes.TrimSpace(raw)) > 0 {
		if err := json.Unmarshal(raw, &sent); err != nil {
			return nil, refusal.New(refusal.InvalidArgument, "the arguments must be one JSON object (%v)", err)
		}
	}
	args := Args{}
	names := slices.Sorted(maps.Keys(sent))
	for _, p := range params {
		value, exact := sent[p.Name]
		if i := slices.IndexFunc(names, p.isSpelled); !exact && i >= 0 {
			value = sent[names[i]]
		}
		text, err := p.read(value)
		if err != nil {
			return nil, err
		}
		args[p.Name] = text
	}
	return args, nil
}

func (p Param) isSpelled(name string) bool {
	return strings.EqualFold(spelling.Replace(name), p.Name)
}

func (p Param) read(value json.RawMessage) (string, error) {
	var text string
	var number json.Number
	switch {
	case p.List:
		return p.readList(value)
	case value == nil, json.Unmarshal(value, &text) == nil:
	case json.Unmarshal(value, &number) == nil:
		text = number.String()
	default:
		return "", refusal.New(refusal.InvalidArgument, "%s must be text: %s", p.Name, p.About)
	}
	limit := wire.MaxID
	if p.Prose {
		limit = wire.MaxText
	}
	if len(text) > limit {
		return "", refusal.New(refusal.InvalidArgument, "%s has %d bytes and the limit is %d; shorten it", p.Name, len(text), limit)
	}
	if text = strings.TrimSpace(text); p.Choices == nil || text == "" {
		return text, nil
	}
	if text = strings.ToLower(text); !slices.Contains(p.Choices, text) {
		return "", refusal.New(refusal.InvalidArgument, "%s must be %s", p.Name, strings.Join(p.Choices, " or "))
	}
	return text, nil
}

// readList gives the items on a line each.
func (p Param) readList(value json.RawMessage) (string, error) {
	var text string
	var items []json.RawMessage
	if json.Unmarshal(value, &text) == nil && json.Unmarshal([]byte(text), &items) != nil {
		for item := range strings.SplitSeq(text, ",") {
			quoted, _ := json.Marshal(item) // a string always can be
			items = append(items, quoted)
		}
	} else if text == "" && value != nil && json.Unmarshal(value, &items) != nil {
		return "", refusal.New(refusal.InvalidArgument, "%s must be a list: %s", p.Name, p.About)
	}
	var lines []string
	for _, item := range items {
		line, err := Param{Name: "each of " + p.Name, About: p.About}.read(item)
		if err != nil {
			return "", err
		}
		if line != "" {
			lines = append(lines, strings.Join(strings.Fields(line), " "))
		}
	}
	return strings.Join(lines, "\n"), nil
}

// List returns the items of a list.
func (a Args) List(name string) []string {
	return strings.FieldsFunc(a[name], func(r rune) bool { return r == '\n' })
}

// Need refuses arguments that lack a required one.
func (a Args) Need(params []Param) error {
	for _, p := range params {
		if p.Required && a[p.Name] == "" {
			return refusal.New(refusal.InvalidArgument, "%s is missing: %s", p.Name, p.About)
		}
	}
	return nil
}
