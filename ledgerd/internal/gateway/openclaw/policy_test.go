package openclaw

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
)

func TestObstacles(t *testing.T) {
	for config, want := range map[string]string{
		`{}`:                               "",
		`{"tools": {"profile": "coding"}}`: "",
		`{"tools": {"profile": "minimal", "alsoAllow": ["bundle-mcp"]}}`:                                                  "",
		`{"tools": {"profile": "minimal"}}`:                                                                               "main: tools.alsoAllow [] true",
		`{"tools": {"allow": ["read"], "deny": ["KEPT__*"]}}`:                                                             "main: tools.allow [read] true; main: tools.deny [KEPT__*] false",
		`{"tools": {"alsoAllow": ["read"]}, "agents": {"entries": {"a": {"tools": {"profile": "minimal"}}, "b": {}}}}`:    "a: agents.entries.a.tools.alsoAllow [read] true",
		`{"agents": {"defaults": {"sandbox": {"mode": "all"}}, "entries": {"a": {}, "b": {"sandbox": {"mode": "off"}}}}}`: "a: tools.sandbox.tools.alsoAllow [] true",
		`{"agents": {"list": [{"id": "a", "tools": {"allow": ["read"]}}]}}`:                                               "a: agents.list.a.tools.allow [read] false",
		`{"tools": {"sandbox": {"tools": {"allow": []}}}, "agents": {"defaults": {"sandbox": {"mode": "non-main"}}}}`:     "",
	} {
		var p Policy
		if err := json.Unmarshal([]byte(config), &p); err != nil {
			t.Fatal(err)
		}
		var found []string
		for agent, obstacles := range p.Obstacles() {
			for _, o := range obstacles {
				found = append(found, fmt.Sprint(agent, ": ", o.Setting(), " ", o.List, o.Curable))
			}
		}
		slices.Sort(found)
		if got := strings.Join(found, "; "); got != want {
			t.Errorf("%s: got %q, want %q", config, got, want)
		}
	}
}

func TestOneAgentOutsideTheSandboxIsAHoleInTheWall(t *testing.T) {
	for agents, want := range map[string]bool{
		`{}`: false,
		`{"defaults": {"sandbox": {"mode": "non-main"}}}`:                                                     false,
		`{"defaults": {"sandbox": {"mode": "all"}}}`:                                                          true,
		`{"defaults": {"sandbox": {"mode": "all"}}, "entries": {"a": {}, "b": {"sandbox": {"mode": "off"}}}}`: false,
		`{"list": [{"id": "a", "sandbox": {"mode": "all"}}]}`:                                                 true,
	} {
		var p Policy
		if err := json.Unmarshal([]byte(agents), &p.Agents); err != nil {
			t.Fatal(err)
		}
		if got := p.sandboxesAll(); got != want {
			t.Errorf("%s: got %v", agents, got)
		}
	}
}
