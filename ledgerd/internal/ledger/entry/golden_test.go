package entry

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"reflect"
	"testing"
	"time"

	"kept/host/testbed"
)

var update = flag.Bool("update", false, "write testdata/every-field.json again")

// fill gives everything in v a value that is not empty. A text is the name of its field.
func fill(t *testing.T, v reflect.Value, field string) {
	switch v.Kind() {
	case reflect.Struct:
		if v.Type() == reflect.TypeFor[time.Time]() {
			v.Set(reflect.ValueOf(time.Date(2027, time.March, 10, 12, 0, 0, 500e6, time.UTC)))
			return
		}
		for i := range v.NumField() {
			fill(t, v.Field(i), v.Type().Field(i).Name)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fill(t, v.Elem(), field)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		fill(t, v.Index(0), field)
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		fill(t, value, field)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("key"), value)
	case reflect.String:
		v.SetString(field)
	case reflect.Bool:
		v.SetBool(true)
	case reflect.Int, reflect.Int64:
		v.SetInt(1)
	default:
		t.Fatalf("%s is a %s, which not every JSON reader spells alike", field, v.Kind())
	}
}

// The file may only gain lines: a key that is renamed, moved or dropped breaks receipts that were saved again by
// another tool. If a new field can name a chat or a person, it belongs in [Entry.Names].
func TestEveryFieldKeepsItsBytes(t *testing.T) {
	const golden = "testdata/every-field.json"
	var e Entry
	fill(t, reflect.ValueOf(&e).Elem(), "")
	e.Cause = "<é & \"😀\">\\\n\u2028"
	stored, err := e.Encode()
	testbed.Check(t, err)
	if *update {
		var indented bytes.Buffer
		testbed.Check(t, json.Indent(&indented, stored, "", "  "))
		testbed.Check(t, os.WriteFile(golden, append(indented.Bytes(), '\n'), 0o644))
	}
	var want bytes.Buffer
	testbed.Check(t, json.Compact(&want, []byte(read(t, golden))))
	if !bytes.Equal(stored, want.Bytes()) {
		t.Errorf("an entry is stored as\n%s\nand %s has\n%s\nIf a field was only added, describe it in docs/reference/format.md and run this test with -update",
			stored, golden, &want)
	}
}
