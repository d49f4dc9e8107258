package host_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"kept/guest/effect"
	"kept/host/testbed"
)

// openclawFiles returns the texts of the pinned OpenClaw's files that match a pattern.
func openclawFiles(t *testing.T, pattern string) (texts []string) {
	t.Helper()
	program, err := filepath.EvalSymlinks(testbed.Tool(t, "openclaw"))
	check(t, err)
	names, err := filepath.Glob(filepath.Join(filepath.Dir(program), "dist", pattern))
	check(t, err)
	for _, name := range names {
		text, err := os.ReadFile(name)
		check(t, err)
		texts = append(texts, string(text))
	}
	return texts
}

// openclawList returns the items of a constant in OpenClaw's code. item is a regular expression with one group.
func openclawList(t *testing.T, files, constant, item string) (items []string) {
	t.Helper()
	list := regexp.MustCompile(`(?s)\nconst ` + constant + ` = [^\[]*\[(.*?)\]\)?;`).FindString(strings.Join(openclawFiles(t, files), "\n"))
	for _, found := range regexp.MustCompile(item).FindAllStringSubmatch(list, -1) {
		items = append(items, found[1])
	}
	if items == nil {
		t.Fatalf("OpenClaw no longer has %s in %s; find where that list has gone", constant, files)
	}
	return items
}

const quotedItem = `"([^"]+)"`

func TestEveryToolOfOpenClawIsClassed(t *testing.T) {
	tools := openclawList(t, "tool-catalog-*.mjs", "CORE_TOOL_DEFINITIONS", `\bid: `+quotedItem)
	for _, text := range openclawFiles(t, "extensions/*/openclaw.plugin.json") {
		var plugin struct {
			EnabledByDefault bool
			Contracts        struct{ Tools []string }
		}
		check(t, json.Unmarshal([]byte(text), &plugin))
		if plugin.EnabledByDefault {
			tools = append(tools, plugin.Contracts.Tools...)
		}
	}
	for _, name := range tools {
		if _, listed := effect.Lookup(name); !listed {
			t.Errorf("the tool %s has no row in guest/effect/tools.go", name)
		}
	}
}

func TestEveryActionOfOpenClawIsClassed(t *testing.T) {
	for _, list := range []struct{ tool, files, constant string }{
		{"message", "message-action-names-*.mjs", "CHANNEL_MESSAGE_ACTION_NAMES"},
		{"automations", "cron-tool-*.mjs", "CRON_ACTIONS"},
		{"browser", "browser-tool.schema-*.mjs", "BROWSER_TOOL_ACTIONS"},
		{"process", "bash-tools.schemas-*.mjs", "PROCESS_TOOL_ACTIONS"},
		{"nodes", "openclaw-tools-*.mjs", "NODES_TOOL_ACTIONS"},
		{"skill_workshop", "openclaw-tools-*.mjs", "SKILL_WORKSHOP_ACTIONS"},
	} {
		tool, _ := effect.Lookup(list.tool)
		for _, action := range openclawList(t, list.files, list.constant, quotedItem) {
			if _, listed := tool.Actions[action]; !listed {
				t.Errorf("the action %s of %s is not in guest/effect/tools.go", action, list.tool)
			}
		}
	}
}

func TestWhatOpenClawMayRepeatIsHarmless(t *testing.T) {
	for _, name := range openclawList(t, "tool-mutation-*.mjs", "REPLAY_SAFE_TOOL_NAMES", quotedItem) {
		if tool, _ := effect.Lookup(name); !tool.Wraps && !effect.OfTool(name, "").Harmless {
			t.Errorf("%s is not harmless", name)
		}
	}
	for _, list := range []struct{ tool, files, constant string }{
		{"message", "tool-mutation-*.mjs", "MESSAGE_READ_ONLY_ACTIONS"},
		{"browser", "tool-mutation-*.mjs", "BROWSER_READ_ONLY_ACTIONS"},
		{"process", "tool-mutation-*.mjs", "PROCESS_REPLAY_SAFE_ACTIONS"},
		{"gateway", "tool-mutation-*.mjs", "GATEWAY_REPLAY_SAFE_ACTIONS"},
		{"nodes", "tool-mutation-*.mjs", "NODES_REPLAY_SAFE_ACTIONS"},
		{"mobile_ui", "tool-mutation-*.mjs", "MOBILE_UI_REPLAY_SAFE_ACTIONS"},
		{"computer", "computer-tool-shared-*.mjs", "COMPUTER_OBSERVATION_ACTIONS"},
	} {
		for _, action := range openclawList(t, list.files, list.constant, quotedItem) {
			if list.tool == "message" { // that table spells list-pins as list_pins
				action = strings.ReplaceAll(action, "_", "-")
			}
			if class := effect.OfTool(list.tool, action); class.Effect != effect.Looks {
				t.Errorf("%s %s only looks, and is classed as %s", list.tool, action, class.Effect)
			}
		}
	}
}
