package setup

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tailscale/hujson"
)

// jsonFile is a file of JSON that is edited in place, with its spacing and any comments.
type jsonFile struct {
	*file
	root    hujson.Value
	indent  string
	empties empties
	// restored says that the whole file is to be as empties has it.
	restored bool
}

// matcher picks an item by its JSON and, in an object, its name.
type matcher func(name string, value []byte) bool

func openJSON(path string, was empties) (*jsonFile, error) {
	read, err := readFile(path)
	if err != nil {
		return nil, err
	}
	f, text := &jsonFile{file: read, empties: was, indent: "  "}, read.text
	if strings.TrimSpace(text) == "" {
		text = "{}" + f.newline
	}
	if f.root, err = hujson.Parse([]byte(text)); err != nil {
		return nil, fmt.Errorf("%s is not valid JSON (%s); mend it, and run this again. Nothing was changed", path, strings.TrimPrefix(err.Error(), "hujson: "))
	}
	if object, ok := f.root.Value.(*hujson.Object); ok && len(object.Members) > 0 {
		before := string(object.Members[0].Name.BeforeExtra)
		if at := strings.LastIndexByte(before, '\n'); at >= 0 && strings.TrimSpace(before[at:]) == "" {
			f.indent = before[at+1:]
		}
	}
	return f, nil
}

func pointer(path []string) string {
	return strings.TrimSuffix("/"+strings.Join(path, "/"), "/")
}

func (f *jsonFile) find(path []string) *hujson.Value {
	return f.root.Find(pointer(path))
}

// plain is a value as standard JSON.
func plain(v hujson.Value) []byte {
	v = v.Clone()
	v.Standardize()
	return bytes.TrimSpace(v.Pack())
}

// items returns the items of an object or a list. Those of a list have no names. v may be nil.
func items(v *hujson.Value) (members []hujson.ObjectMember) {
	if v == nil {
		return nil
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		return container.Members
	case *hujson.Array:
		for _, element := range container.Elements {
			members = append(members, hujson.ObjectMember{Value: element})
		}
	}
	return members
}

// setItems keeps a comma after the last item if there was one, which hujson tells by a text after the value.
func setItems(v *hujson.Value, members []hujson.ObjectMember, endsInComma bool) {
	if last := len(members) - 1; last >= 0 && !endsInComma {
		members[last].Value.AfterExtra = nil
	} else if last >= 0 && members[last].Value.AfterExtra == nil {
		members[last].Value.AfterExtra = hujson.Extra{}
	}
	switch container := v.Value.(type) {
	case *hujson.Object:
		container.Members = members
	case *hujson.Array:
		container.Elements = nil
		for _, member := range members {
			container.Elements = append(container.Elements, member.Value)
		}
	}
}

func endsInComma(members []hujson.ObjectMember) bool {
	return len(members) > 0 && members[len(members)-1].Value.AfterExtra != nil
}

func (matches matcher) member(m hujson.ObjectMember) bool {
	name, _ := m.Name.Value.(hujson.Literal)
	return matches(name.String(), plain(m.Value))
}

// has reports whether the object or list at a path has a matching item.
func (f *jsonFile) has(path []string, matches matcher) bool {
	return slices.ContainsFunc(items(f.find(path)), matches.member)
}

// put replaces the matching item at a path, or adds one at the end: to an object if it has a name, and else to a list.
// It makes whatever is missing of the path.
func (f *jsonFile) put(path []string, name string, value any, matches matcher) error {
	kind, empty := hujson.Kind('{'), json.RawMessage("{}")
	if name == "" {
		kind, empty = '[', json.RawMessage("[]")
	}
	if f.find(path) == nil {
		if err := f.put(path[:len(path)-1], path[len(path)-1], empty, func(string, []byte) bool { return false }); err != nil {
			return err
		}
		f.empties[pointer(path)] = nil
	}
	container := f.find(path)
	if container.Value.Kind() != kind {
		return fmt.Errorf("%s: %q should be like %s; mend it, and run this again. Nothing was changed", f.path, strings.Join(path, "."), empty)
	}
	margin := strings.Repeat(f.indent, len(path)+1)
	text, err := json.MarshalIndent(value, margin, f.indent)
	if err != nil {
		return err
	}
	parsed, err := hujson.Parse(bytes.ReplaceAll(text, []byte("\n"), []byte(f.newline)))
	members := items(container)
	comma := endsInComma(members)
	if i := slices.IndexFunc(members, matches.member); i >= 0 {
		members[i].Value.Value = parsed.Value
		setItems(container, members, comma)
		return err
	}
	if len(members) == 0 {
		f.open(container, path)
	}
	item := hujson.ObjectMember{Value: parsed}
	item.Value.BeforeExtra = hujson.Extra(f.newline + margin)
	if name != "" {
		item.Name, item.Value.BeforeExtra = hujson.Value{BeforeExtra: item.Value.BeforeExtra, Value: hujson.String(name)}, hujson.Extra(" ")
	}
	setItems(container, append(members, item), comma)
	return err
}

// open records how an empty object or list was written, and puts its end on a line of its own.
func (f *jsonFile) open(container *hujson.Value, path []string) {
	if _, known := f.empties[pointer(path)]; !known {
		was := new(hujson.Value{Value: container.Value}.String())
		if len(path) == 0 {
			was = &f.text
		}
		if f.missing {
			was = nil
		}
		f.empties[pointer(path)] = was
	}
	end := f.newline + strings.Repeat(f.indent, len(path))
	switch container := container.Value.(type) {
	case *hujson.Object:
		container.AfterExtra = append(bytes.TrimRight(container.AfterExtra, " \t\r\n"), end...)
	case *hujson.Array:
		container.AfterExtra = append(bytes.TrimRight(container.AfterExtra, " \t\r\n"), end...)
	}
}

// remove takes the matching items out of the object or list at a path, and returns where they stood. If that leaves it
// empty, it becomes what it was before Kept was added.
func (f *jsonFile) remove(path []string, matches matcher) (positions []int) {
	container := f.find(path)
	var kept []hujson.ObjectMember
	for i, member := range items(container) {
		if matches.member(member) {
			positions = append(positions, i)
		} else {
			kept = append(kept, member)
		}
	}
	if positions == nil {
		return nil
	}
	setItems(container, kept, endsInComma(items(container)))
	switch was, known := f.empties[pointer(path)]; {
	case kept != nil || !known:
	case len(path) == 0:
		f.restored = true
	case was == nil:
		f.remove(path[:len(path)-1], func(name string, _ []byte) bool { return name == path[len(path)-1] })
	default:
		if parsed, err := hujson.Parse([]byte(*was)); err == nil {
			container.Value = parsed.Value
		}
	}
	return positions
}

func (f *jsonFile) save() error {
	switch {
	case f.restored:
		return f.write(f.empties[""])
	case len(items(&f.root)) == 0 && strings.TrimSpace(f.text) == "":
		return nil
	}
	return f.write(new(f.root.String()))
}
