//go:build matrix

package e2e

import (
	"fmt"
	"testing"

	"kept/host/gateway"
)

// answerAtOnce holds nothing back, since OpenClaw sends no block of this model's answer before the answer is complete.
func answerAtOnce(func() string) []gateway.Step {
	return []gateway.Step{gateway.Say(firstPart + "\n\n" + secondPart)}
}

// TestSameChatWithoutKept plays the same scripts on one gateway, with the plugin and then without it.
func TestSameChatWithoutKept(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	s.gw.Configure(t, object{
		"agents":   object{"defaults": object{"blockStreamingChunk": object{"minChars": 20, "maxChars": 80}}},
		"channels": object{"telegram": object{"streaming": object{"mode": "off"}}},
	})
	s.start(t)
	blocks := object{"enabled": true, "coalesce": object{"minChars": 1, "maxChars": 80, "idleMs": 100}}
	ways := []streaming{
		progressDraft,
		{"live previews", object{"mode": "partial"}, answerInParts},
		{"block streaming", object{"mode": "partial", "block": blocks}, answerAtOnce}, // the mode "off" turns blocks off too
	}
	play := func(group int, way streaming) string {
		config := object{"block": way.config["block"], "mode": way.config["mode"]}
		// OpenClaw does not say when a change of streaming is in force, but it does for one of the heartbeat.
		s.gw.Reconfigure(t, object{
			"channels": object{"telegram": object{"streaming": config}},
			"agents":   object{"defaults": object{"heartbeat": object{"every": fmt.Sprint(200+group, "h")}}},
		})
		return s.shownWhileRunning(t, s.group(group), way)
	}

	var withKept []string
	for i, way := range ways {
		withKept = append(withKept, play(i, way))
		s.waitEntries(t, "reply.delivered", groupSession(s.group(i)), 1)
	}

	equal(t, "the blocks", withKept[2], fmt.Sprintf("sendMessage %q\nsendMessage %q", firstPart, secondPart))

	s.gw.Reconfigure(t, pluginEntry(object{"enabled": false}))
	for i, way := range ways {
		without := play(len(ways)+i, way)
		t.Logf("%s:\n%s", way.name, without)
		equal(t, way.name, withKept[i], without)
	}
	equal(t, "turns that Kept saw", len(s.entries(t, "turn.started", "")), len(ways))
}
