package config

import (
	"reflect"
	"regexp"
	"strings"
	"testing"

	"kept/host/testbed"
)

// allKeys lists the keys of a table, and of the tables inside it.
func allKeys(table reflect.Type) (keys []string) {
	for _, field := range reflect.VisibleFields(table) {
		inner := field.Type
		if inner.Kind() == reflect.Slice {
			inner = inner.Elem()
		}
		if key := field.Tag.Get("toml"); key != "" && inner.Kind() == reflect.Struct {
			keys = append(keys, allKeys(inner)...)
		} else if key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}

func TestTheManualNamesEverySetting(t *testing.T) {
	page := testbed.Page(t, "reference/settings.md")
	for _, key := range allKeys(reflect.TypeFor[file]()) {
		if !strings.Contains(page, "`"+key+"`") {
			t.Errorf("the manual lacks the setting %s", key)
		}
	}
}

func TestTheManualsDefaultsAreTheRealOnes(t *testing.T) {
	daemons, _, _ := strings.Cut(testbed.Page(t, "reference/settings.md"), "\n### ")
	rows := regexp.MustCompile("(?m)^\\| `(\\w+)` \\| `(.+?)` \\|").FindAllStringSubmatch(daemons, -1)
	if rows == nil {
		t.Fatal("the manual gives no default")
	}
	for _, row := range rows {
		key, value := row[1], row[2]
		if key == "key_file" { // whose default the data directory supplies
			continue
		}
		if !regexp.MustCompile(`^(\d+|true|false)$`).MatchString(value) {
			value = `"` + value + `"`
		}
		got, err := parse("ledgerd.toml", []byte(key+" = "+value), Settings{}, false)
		testbed.Check(t, err)
		unset, err := parse("ledgerd.toml", nil, Settings{}, false)
		testbed.Check(t, err)
		got.inFile, got.parts = unset.inFile, unset.parts
		if !reflect.DeepEqual(got, unset) {
			t.Errorf("%s = %s is not the default", key, value)
		}
	}
}

func TestTheManualsExamplesAreValid(t *testing.T) {
	examples := 0
	for path, page := range testbed.Manual(t) {
		for _, example := range regexp.MustCompile("(?s)```toml\n(.*?)```").FindAllStringSubmatch(page, -1) {
			examples++
			if _, err := parse(path, []byte(example[1]), Settings{}, false); err != nil {
				t.Error(err)
			}
		}
	}
	if examples == 0 {
		t.Error("the manual has no example")
	}
}
