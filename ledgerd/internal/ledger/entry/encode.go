package entry

import (
	"bytes"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"
	"time"
)

// member is one field of an [Entry], as its tag describes it.
type member struct {
	index    []int
	label    string // a comma, its name in quotes, and a colon
	optional bool
}

var members = func() (all []member) {
	for _, field := range reflect.VisibleFields(reflect.TypeFor[Entry]()) {
		if name, option, _ := strings.Cut(field.Tag.Get("json"), ","); !field.Anonymous {
			all = append(all, member{index: field.Index, label: `,"` + name + `":`, optional: option != ""})
		}
	}
	return all
}()

// Encode returns the entry's bytes: compact JSON, spelled as JavaScript's JSON.stringify spells it, so
// that any JSON parser that keeps key order can give them back.
//
// They are the bytes that encoding/json gives. But this runs in the writer for each entry, where that package took a
// fifth of the time, so the plain values that make up most entries are spelled here.
func (e *Entry) Encode() (text []byte, err error) {
	const usualSize = 512
	text = make([]byte, 0, usualSize)
	fields := reflect.ValueOf(e).Elem()
	for _, m := range members {
		value := fields.FieldByIndex(m.index)
		if m.optional && isEmpty(value) {
			continue
		}
		if text, err = appendValue(append(text, m.label...), value); err != nil {
			return nil, err
		}
	}
	text[0] = '{' // in place of the first comma
	return append(text, '}'), nil
}

func isEmpty(value reflect.Value) bool {
	switch value.Kind() {
	case reflect.String, reflect.Slice, reflect.Map:
		return value.Len() == 0
	case reflect.Struct:
		if t, isTime := value.Addr().Interface().(*time.Time); isTime {
			return t.IsZero()
		}
	default:
	}
	return value.IsZero()
}

func appendValue(text []byte, value reflect.Value) (_ []byte, err error) {
	switch kind := value.Kind(); {
	case kind == reflect.Bool:
		return strconv.AppendBool(text, value.Bool()), nil
	case value.CanInt():
		return strconv.AppendInt(text, value.Int(), 10), nil
	case kind == reflect.String && isPlain(value.String()):
		return append(append(append(text, '"'), value.String()...), '"'), nil
	}
	address := value.Addr().Interface()
	if t, isTime := address.(*time.Time); isTime {
		text, err = t.AppendText(append(text, '"'))
		return append(text, '"'), err
	}
	buffer := bytes.NewBuffer(text)
	encoder := json.NewEncoder(buffer)
	encoder.SetEscapeHTML(false)
	err = encoder.Encode(address)
	return bytes.TrimSuffix(buffer.Bytes(), []byte("\n")), err
}

// isPlain reports whether s is spelled in JSON as it is.
func isPlain(s string) bool {
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			return false
		}
	}
	return true
}
