package e2e

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"

	"kept/host/testbed"
)

// TestMCPorter uses the tools from a general MCP client, with no gateway and so no hooks around them.
func TestMCPorter(t *testing.T) {
	daemon, home := testbed.StartDaemon(t), t.TempDir()
	config, err := json.Marshal(object{"imports": []string{}, "mcpServers": object{"kept": object{
		"baseUrl": daemon.URL + "/mcp", "headers": object{"Authorization": "Bearer " + daemon.AgentToken(t)},
	}}})
	testbed.Check(t, err)
	configFile := filepath.Join(home, "mcporter.json")
	testbed.Check(t, os.WriteFile(configFile, config, 0o600))
	mcporter := func(args ...string) string {
		cmd := testbed.Command(t, "mcporter", append([]string{"--config", configFile}, args...)...)
		cmd.Dir, cmd.Env = home, []string{"HOME=" + home, "PATH=" + testbed.Path(t)}
		return testbed.Output(t, cmd)
	}

	var listing struct{ Tools []struct{ Name string } }
	testbed.Check(t, json.Unmarshal([]byte(mcporter("list", "kept", "--json")), &listing))
	equal(t, "tools", len(listing.Tools), 14)

	id := uuidPattern.FindString(mcporter("call", "kept.casehub_commit", "agentId=main", "task=back up the photos"))
	holds(t, mcporter("call", "kept.casehub_status", "agentId=main"), id)
	holds(t, mcporter("call", "kept.casehub_done", "agentId=main", "commitmentId="+id), "unknown")

	c := only(t, daemon.Commitments(t))
	equal(t, "commitment", c.Task+", "+c.State+", "+c.Verdict, "back up the photos, FULFILLED, unknown")
	for _, e := range daemon.Entries(t) {
		equal(t, "identity of "+e.Kind, e.Identity, "claimed")
	}
}
