//go:build matrix

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/testbed"
)

// TestProfile connects a second profile, whose plugins are in an $include and whose agents are restricted.
func TestProfile(t *testing.T) {
	t.Parallel()
	s := newUser(t)
	s.daemon.Start(t) // the default profile's
	other := s.daemon
	s.gw.MoveToProfile(t, "work")
	s.gw.Configure(t, object{
		"tools":    object{"profile": "minimal"},
		"commands": object{"ownerAllowFrom": []string{"filechat:+U42"}},
		"bindings": []object{{"agentId": "main", "match": object{"channel": "filechat", "accountId": "*"}}},
		"agents": object{"ownership": "explicit", "entries": object{
			"main":   object{},
			"boxed":  object{"sandbox": object{"mode": "all"}},
			"barred": object{"tools": object{"deny": []string{"kept__*"}}},
		}},
	})
	included, err := json.Marshal(s.gw.Config(t)["plugins"])
	testbed.Check(t, err)
	testbed.Check(t, os.WriteFile(filepath.Join(s.gw.StateDir, "plugins.json5"), included, 0o600))
	s.gw.Configure(t, object{"plugins": nil})
	s.gw.Configure(t, object{"plugins": object{"$include": "./plugins.json5"}})

	plugin := testbed.Plugin(t)
	ledgerd := func(args ...string) string {
		return testbed.Output(t, s.gw.Command(filepath.Join(plugin, "bin/ledgerd"), append(args, "--profile", "work")...))
	}
	t.Cleanup(func() { ledgerd("stop") })
	ledgerd("connect", "--yes")
	equal(t, "plugins", fmt.Sprint(s.gw.Config(t)["plugins"]), "map[$include:./plugins.json5]")
	holds(t, s.gw.CLI(t, "sandbox", "explain", "--agent", "boxed", "--json"), "kept__*")
	holds(t, s.gw.CLI(t, "plugins", "validate", "--root", plugin, "--json"), `"valid": true`)

	s.gw.Start(t)
	s.gw.Direct("u42").Ask(t, "Please.", commit("file the taxes", "in 8 hours"))
	holds(t, ledgerd("list"), "file the taxes")
	none(t, "commitments of the default profile", other.Commitments(t))

	// OpenClaw takes u42 for the owner, as it does a Slack id in lower case or a WhatsApp number without its plus.
	s.gw.Direct("ann").Ask(t, "Please.", commit("walk the dog", "in 8 hours"))
	holds(t, s.gw.Direct("u42").Ask(t, "/kept"), "walk the dog")

	var agents []string
	for _, f := range doctor(t, s.gw, filepath.Join(plugin, "bin/ledgerd"), "--profile", "work") {
		if strings.HasPrefix(f.Check, "agent ") {
			agents = append(agents, f.Check+" "+f.Level)
		}
	}
	equal(t, "agents", strings.Join(agents, ", "), "agent barred warn, agent boxed ok, agent main ok")
	lacks(t, s.gw.Output(), "Warning", "[kept]")
}
