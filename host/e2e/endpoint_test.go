//go:build matrix

package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// The provider openai is the scripted model here, so a read that should not be made stays on loopback, and is seen.
func TestNoReadWhereCodexHasItsOwnEndpoint(t *testing.T) {
	t.Parallel()
	s := &telegram{stack: newStack(t, nil)}
	s.addPeople(t)
	s.gw.Configure(t, object{
		"models": object{"providers": object{"openai": object{
			"baseUrl": s.gw.Model.URL, "apiKey": "none", "api": "openai-completions", "models": []object{{"id": "model", "name": "model"}},
		}}},
		"agents": object{"defaults": object{"model": object{"primary": "openai/model"}, "utilityModel": ""}},
	})
	s.start(t)
	s.gw.Model.Reads("Good morning.", gateway.Say(`{"promises": []}`))
	s.ann.Ask(t, "Hello.", gateway.Say("Good morning."))
	s.readingOf(t, "Good morning.")

	file := filepath.Join(s.gw.StateDir, "agents/main/agent/codex-home/config.toml")
	testbed.Check(t, os.MkdirAll(filepath.Dir(file), 0o700))
	testbed.Check(t, os.WriteFile(file, []byte(`openai_base_url = "`+s.gw.Model.URL+`"`), 0o600))
	for _, reply := range []string{"One.", "Two.", "I'll send you the results in 8 hours."} {
		s.ann.Ask(t, "Go on.", gateway.Say(reply))
	}
	s.waitTask(t, "I'll send you the results in 8 hours.")
	testbed.Wait(t, "status to say why", func() bool { return strings.Contains(s.daemon.Run(t, "status"), "without readerModel") })
	equal(t, "reads", len(s.gw.Model.Readings()), 1)
	holds(t, s.gw.Output(), file)
	t.Log(s.daemon.Run(t, "status"))
}
