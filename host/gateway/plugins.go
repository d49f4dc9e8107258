package gateway

import (
	"path/filepath"

	"kept/host/testbed"
)

// AddPlugin has the gateway load the plugin in dir, with entry as its plugins.entries.<id>.
func (g *Gateway) AddPlugin(t testbed.T, id, dir string, entry Object) {
	t.Helper()
	g.allowPlugin(t, id)
	load, _ := g.Config(t)["plugins"].(Object)["load"].(Object)
	paths, _ := load["paths"].([]any)
	g.Configure(t, Object{"plugins": Object{
		"load":    Object{"paths": append(paths, dir)},
		"entries": Object{id: merge(Object{"enabled": true}, entry)},
	}})
}

func (g *Gateway) allowPlugin(t testbed.T, id string) {
	t.Helper()
	allowed, _ := g.Config(t)["plugins"].(Object)["allow"].([]any)
	g.Configure(t, Object{"plugins": Object{"allow": append(allowed, id)}})
}

// NewDaemon prepares a daemon in the data directory that the plugin uses by default.
func (g *Gateway) NewDaemon(t testbed.T, config string) *testbed.Daemon {
	t.Helper()
	return testbed.NewDaemonIn(t, filepath.Join(g.StateDir, "kept"), config)
}

// AddKept wires in a fresh build of Kept as `ledgerd connect` would, without its slow CLI calls, and
// returns the plugin's directory. d is from [Gateway.NewDaemon], and has been started once. Unless config
// has a baseUrl, the plugin starts a daemon of its own if it is loaded while d is down.
func (g *Gateway) AddKept(t testbed.T, d *testbed.Daemon, config Object) (dir string) {
	t.Helper()
	dir = testbed.Plugin(t)
	g.AddPlugin(t, "kept", dir, Object{
		"hooks":  Object{"allowConversationAccess": true},
		"llm":    Object{"allowAgentIdOverride": true, "allowModelOverride": true},
		"config": merge(Object{}, config),
	})
	g.Configure(t, Object{"mcp": Object{"servers": Object{"kept": Object{
		"url": d.URL + "/mcp", "transport": "streamable-http", "connectionTimeoutMs": 2000,
		"headers": Object{"Authorization": "Bearer " + d.AgentToken(t)},
	}}}})
	return dir
}
