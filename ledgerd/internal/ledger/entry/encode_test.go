package entry

import (
	"bytes"
	"encoding/json"
	"math/rand/v2"
	"reflect"
	"testing"
	"time"

	"kept/host/testbed"
)

// scramble gives every part of v a value of its type, or leaves it zero or empty.
func scramble(v reflect.Value, dice *rand.Rand) {
	texts := []string{"", "main", `a "b" \c`, "<ü>&\u2028", "\n\x00\x7f", "\xff"}
	times := []time.Time{time.UnixMilli(1_790_000_000_120).UTC(), time.Unix(5, 7).In(time.FixedZone("", 3600)), time.Time{}.Local()}
	if dice.IntN(3) == 0 {
		return
	}
	switch kind := v.Kind(); {
	case v.Type() == reflect.TypeFor[time.Time]():
		v.Set(reflect.ValueOf(times[dice.IntN(len(times))]))
	case kind == reflect.String:
		v.SetString(texts[dice.IntN(len(texts))])
	case kind == reflect.Bool:
		v.SetBool(true)
	case v.CanInt():
		v.SetInt(dice.Int64N(100) - 50)
	case kind == reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		scramble(v.Elem(), dice)
	case kind == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), dice.IntN(3), 2))
		for i := range v.Len() {
			scramble(v.Index(i), dice)
		}
	case kind == reflect.Map:
		v.Set(reflect.MakeMap(v.Type()))
		for range dice.IntN(3) {
			key, value := reflect.New(v.Type().Key()).Elem(), reflect.New(v.Type().Elem()).Elem()
			scramble(key, dice)
			scramble(value, dice)
			v.SetMapIndex(key, value)
		}
	case kind == reflect.Struct:
		for _, field := range v.Fields() {
			scramble(field, dice)
		}
	}
}

func TestEncodeSpellsEveryFieldAsTheStandardLibraryDoes(t *testing.T) {
	dice := rand.New(rand.NewPCG(1, 2))
	for range 2000 {
		var e Entry
		scramble(reflect.ValueOf(&e).Elem(), dice)
		var want bytes.Buffer
		encoder := json.NewEncoder(&want)
		encoder.SetEscapeHTML(false)
		testbed.Check(t, encoder.Encode(&e))
		if got, err := e.Encode(); err != nil || string(got)+"\n" != want.String() {
			t.Fatalf("the entry\n%sis spelled\n%s (%v)", &want, got, err)
		}
	}
	if text, err := (&Entry{Deadline: time.Date(10_000, 1, 1, 0, 0, 0, 0, time.UTC)}).Encode(); err == nil {
		t.Errorf("a year that cannot be read back was spelled: %s", text)
	}
}
