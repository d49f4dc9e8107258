package recorder

import (
	"encoding/json"
	"math"
	"reflect"
	"strconv"
	"strings"
	"testing"

	"kept/guest/observed"
	"kept/guest/wire"
)

// overfill gives everything in v a value that is too large for the ledger.
func overfill(v reflect.Value) {
	switch v.Kind() {
	case reflect.Struct:
		for _, field := range v.Fields() {
			overfill(field)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		overfill(v.Elem())
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		overfill(v.Index(0))
	case reflect.Map:
		value := reflect.New(v.Type().Elem()).Elem()
		overfill(value)
		v.Set(reflect.MakeMap(v.Type()))
		v.SetMapIndex(reflect.ValueOf("prompt"), value)
		v.SetMapIndex(reflect.ValueOf(strings.Repeat("x", wire.MaxID+1)), value)
	case reflect.String:
		v.SetString(strings.Repeat("x", wire.MaxID+1))
	case reflect.Bool:
		v.SetBool(true)
	default:
		v.SetInt(math.MaxInt64)
	}
}

func TestEveryFieldThatAnEventGivesItsEntryIsBounded(t *testing.T) {
	var seen observed.Seen
	overfill(reflect.ValueOf(&seen).Elem())
	bound(&seen)
	stored, err := json.Marshal(seen)
	if err != nil {
		t.Fatal(err)
	}
	for _, tooMuch := range []string{strings.Repeat("x", wire.MaxID+1), strconv.Itoa(math.MaxInt64), `"followed"`} {
		if strings.Contains(string(stored), tooMuch) {
			t.Errorf("a gateway can put %.20s in the ledger: %s", tooMuch, stored)
		}
	}
}
