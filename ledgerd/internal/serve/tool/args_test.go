package tool

import (
	"fmt"
	"strings"
	"testing"
)

func TestArgumentsAsModelsSendThem(t *testing.T) {
	for raw, want := range map[string]string{
		`{"agentId": "main", "commitmentId": "abc", "outcome": " sent "}`: `"main" "abc" "sent"`,
		`{"agentId": "main", "commitmentId": null, "outcome": ""}`:        `"main" "" ""`,
		`{"agentId": 7, "commitmentId": 12345678901234567890, "x": [1]}`:  `"7" "12345678901234567890" ""`,
		`{"agent_id": "main", "commitment-ID": "abc", "Outcome": 1.50}`:   `"main" "abc" "1.50"`,
		`{"agentId": "right", "agent_id": "wrong"}`:                       `"right" "" ""`,
		`"{\"agentId\": \"main\"}"`:                                       `"main" "" ""`,
		``:                                                                `"" "" ""`,
		`null`:                                                            `"" "" ""`,
		`["main"]`:                                                        `INVALID_ARGUMENT: the arguments must be one JSON object`,
		`{"outcome": {"text": "sent"}}`:                                   `INVALID_ARGUMENT: outcome must be text`,
		`{"outcome": true}`:                                               `INVALID_ARGUMENT: outcome must be text`,
		`{"agentId": "` + strings.Repeat("a", 257) + `"}`:                 `INVALID_ARGUMENT: agentId has 257 bytes and the limit is 256`,
		`{"outcome": "` + strings.Repeat("é", 8<<10) + `x"}`:              `INVALID_ARGUMENT: outcome has 16385 bytes and the limit is 16384`,
		`{"agentId": "a", "outcome": "` + strings.Repeat("x", 16384) + `"}`: `"a" "" "xxx`,
	} {
		args, err := ReadArgs(done.Params, []byte(raw))
		got := fmt.Sprintf("%q %q %q", args["agentId"], args["commitmentId"], args["outcome"])
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, want) {
			t.Errorf("%.80s: got %.100s, want %s", raw, got, want)
		}
	}
}
