package mac_test

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"kept/guest/observed"
	"kept/host/testbed"
	"kept/ledgerd/internal/gateway/mac"
)

const key = "0123abcd"

type sample struct {
	Text   string `json:"text"`
	IsJSON bool   `json:"isJSON"`
}

func anyJSON(depth int) *rapid.Generator[any] {
	kinds := []*rapid.Generator[any]{rapid.String().AsAny(), rapid.Float64().AsAny(), rapid.Int32().AsAny(), rapid.Bool().AsAny()}
	if depth > 0 {
		inner := anyJSON(depth - 1)
		kinds = append(kinds, rapid.SliceOfN(inner, 0, 4).AsAny(), rapid.MapOfN(rapid.String(), inner, 0, 4).AsAny())
	}
	return rapid.OneOf(kinds...)
}

func TestAgreesWithThePlugin(t *testing.T) {
	samples := []sample{
		{Text: ""}, {Text: "plain"}, {Text: "two\nlines\n"}, {Text: `{"a text": "that is JSON"}`},
		{Text: strings.Repeat("é", 70_000)}, {Text: "x" + strings.Repeat("😀", 40_000)},
		{`{"b": [1.0, -0, 1e21, 1e-7, null], "10": true, "9": "\u2028<\u007f\u0001\b"}`, true},
		{`{"\uffff": 1, "😀": 2, "__proto__": "lone \ud800"}`, true},
		{`{"long": "` + strings.Repeat(`\n😀`, 30_000) + `"}`, true},
		{strings.Repeat("[", 100) + strings.Repeat("]", 100), true},
	}
	for seed := range 200 {
		text, err := json.MarshalIndent(map[string]any{"v": anyJSON(3).Example(seed)}, "", "\t")
		testbed.Check(t, err)
		samples = append(samples, sample{string(text), true})
	}
	input, err := json.Marshal(samples)
	testbed.Check(t, err)
	node := testbed.Command(t, "node", testbed.Root(t, "plugin-loader/test/digests.js"), key)
	node.Stdin = bytes.NewReader(input)
	var digests []observed.Digest
	testbed.Check(t, json.Unmarshal([]byte(testbed.Output(t, node)), &digests))

	for i, s := range samples {
		d := digests[i]
		for _, text := range []string{s.Text, s.Text + "\n", "\uFEFF" + s.Text + "\r\n"} {
			if !mac.Matches([]byte(key+"\n"), d, []byte(text)) {
				t.Errorf("%.200q does not match %+v", text, d)
			}
		}
		if mac.Matches([]byte(key), d, []byte("!"+s.Text)) || mac.Matches([]byte("other"), d, []byte(s.Text)) {
			t.Errorf("%+v of %.200q matches another text or another key", d, s.Text)
		}
	}
}
