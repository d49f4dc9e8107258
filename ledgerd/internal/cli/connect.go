package cli

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/coder/setup"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/service"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/receiver"
)

type connectCmd struct {
	Program  string `arg:"" optional:"" default:"openclaw" enum:"openclaw,claude-code,codex,all" help:"openclaw (the default), claude-code, codex, or all for each that is on PATH."`
	Alert    string `help:"Also add this receiver of alerts, which works without the gateway." placeholder:"URL"`
	Reader   bool   `help:"For OpenClaw: turn the reader on again, if the plugin's settings have it off."`
	Excerpts bool   `help:"For OpenClaw: also keep the first 200 characters of each request and reply that led to work, to name it and find it by."`
}

func (connectCmd) Help() string {
	return "It lists its changes and asks first. Run it again to upgrade or to repair.\n\n" +
		examples("ledgerd connect", "ledgerd connect claude-code", "ledgerd connect --yes --alert ntfy://ntfy.sh/my-topic")
}

type connected struct {
	Connected bool   `json:"connected"`
	URL       string `json:"url,omitempty"`
}

func (c *connectCmd) Run(a *app) error {
	if a.URL != "" {
		return errors.New("connect wires OpenClaw to a daemon on this machine; for one elsewhere, set the plugin's baseUrl and token, as docs/fleet.md shows")
	}
	settings, err := a.config()
	if err != nil {
		return err
	}
	switch c.Program {
	case wordOpenClaw:
		return c.connectOpenClaw(a, settings)
	case wordAll:
		return c.connectAll(a, settings)
	}
	if c.Reader || c.Excerpts {
		return fmt.Errorf("--reader and --excerpts are for OpenClaw; for %s, set reader or excerpts under [coding] in %s", c.Program, a.dir.Path(datadir.Settings))
	}
	p, err := setup.Find(c.Program, a.dir)
	if err != nil {
		return err
	}
	return c.connectCoder(a, p)
}

func (c *connectCmd) connectOpenClaw(a *app, settings *config.Config) error {
	gateway, found := a.openClaw()
	if !found {
		return c.withoutOpenClaw(a, settings)
	}
	plugin, err := openclaw.PluginDir()
	if err != nil {
		return err
	}
	a.note("Reading OpenClaw's settings…")
	policy, err := gateway.Policy(a.ctx)
	if err != nil {
		return err
	}
	a.note("To connect Kept to the OpenClaw at %s, this will:", gateway.Path)
	a.note("  - start the daemon, with its ledger in %s", a.dir)
	manager := service.Find(a.ctx)
	if manager != nil {
		a.note("  - %s", offerOfService(manager))
	}
	a.note("  - install and enable the plugin kept, with its skills")
	a.note("  - let it add to prompts and see replies (plugins.entries.kept.hooks.allowConversationAccess)")
	a.note("  - let it have each turn read by the model that wrote it (plugins.entries.kept.llm.allowAgentIdOverride and allowModelOverride)")
	a.note("    That costs 1,000 to 3,500 tokens a reply, and on claude-cli 5,000 to 7,500. Codex with a ChatGPT login adds its own prompt.")
	a.note("    Past 30 reads a day it stops at a tenth of what your agents use.")
	a.note("    To turn it off, set plugins.entries.kept.config.reader to false.")
	a.note("  - give agents Kept's tools (mcp.servers.kept)")
	for _, o := range policy.Curable() {
		a.note("  - add %s to %s, which keeps them from an agent", openclaw.ToolsGlob, o.Setting())
	}
	if !a.confirm("Go ahead?") {
		return a.result(connected{}, func() { a.say("OpenClaw was not changed. To connect it without being asked: ledgerd connect --yes") })
	}
	if a.mark == "" { // the answers are the person's to give
		c.offerOptions(a, settings)
	}
	wiring, err := c.prepareDaemon(a, settings, manager)
	if err != nil {
		return err
	}
	wiring.Reader, wiring.Excerpts, wiring.Allow = c.Reader, c.Excerpts, policy.Curable()
	if err := a.wire(gateway, wiring, plugin); err != nil {
		return err
	}
	return a.result(connected{true, wiring.URL}, func() {
		a.say("Connected. Ask your agent for something, then: ledgerd list --all")
		a.say("If no turn shows there: ledgerd doctor")
	})
}

// wire says what it does, since each step takes several seconds.
func (a *app) wire(gateway openclaw.CLI, wiring openclaw.Wiring, plugin string) error {
	a.note("Writing OpenClaw's settings…")
	if err := gateway.Configure(a.ctx, wiring); err != nil {
		return err
	}
	a.note("Installing the plugin…")
	loaded, err := gateway.Install(a.ctx, plugin)
	if err != nil || !loaded {
		return err
	}
	a.note("Reloading it in the running gateway…")
	return a.reloadPlugin(gateway)
}

func (c *connectCmd) offerOptions(a *app, settings *config.Config) {
	for c.Alert == "" && settings.Alerts == nil && !a.Yes {
		a.note("Alerts go to your direct chat, which fails if the gateway dies. A receiver such as ntfy://ntfy.sh/your-secret-topic does not.")
		url := a.ask("Its URL, or nothing to go without:")
		if url == "" {
			break
		}
		if err := receiver.Check(url); err != nil {
			a.note("%v", err)
		} else {
			c.Alert = url
		}
	}
	if !c.Excerpts {
		a.note("Kept stores no conversation, so a turn's work is listed as \"user turn: exec\". It can name that by the first 200")
		a.note("characters of the request instead, and keep as much of the reply. It is ledgerd connect --excerpts.")
		c.Excerpts = !a.Yes && a.confirm("Turn that on now?")
	}
}

func (c *connectCmd) withoutOpenClaw(a *app, settings *config.Config) error {
	manager := service.Find(a.ctx)
	if manager != nil && !a.confirm("Should Kept "+offerOfService(manager)+"?") {
		manager = nil
	}
	wiring, err := c.prepareDaemon(a, settings, manager)
	if err != nil {
		return err
	}
	return a.result(connected{URL: wiring.URL}, func() {
		a.say("OpenClaw is not on PATH, so nothing was connected. Any MCP client can use Kept over streamable HTTP:")
		a.table([][]string{
			{"  URL", wiring.URL + "/mcp"},
			{"  Header", "Authorization: Bearer <the contents of " + a.dir.Path(datadir.AgentToken) + ">"},
		}, false)
		a.say("Once OpenClaw is installed: ledgerd connect")
		for _, p := range a.coders(isInstalled) {
			a.say("To connect %s: ledgerd connect %s", p.Title, p.Name)
		}
	})
}

// prepareDaemon has the daemon running with the new receiver, if there is one, and says how to reach it.
// With a manager, the daemon becomes its service.
func (c *connectCmd) prepareDaemon(a *app, settings *config.Config, manager service.Manager) (w openclaw.Wiring, err error) {
	a.note("Starting the daemon…")
	if err := a.takeOwnPort(); err != nil {
		return w, err
	}
	if c.Alert = strings.TrimSpace(c.Alert); c.Alert != "" && !slices.Contains(settings.Alerts, c.Alert) {
		if err := c.addReceiver(a); err != nil {
			return w, err
		}
	}
	if manager != nil {
		if err := a.installService(manager); err != nil {
			return w, err
		}
	}
	address, err := a.start(false)
	if err != nil {
		return w, err
	}
	if usual, _ := datadir.At(profileDir(a.Profile)); usual != a.dir {
		w.LedgerRoot = string(a.dir)
	}
	w.URL = address.URL
	w.Token, err = a.dir.Read(datadir.AgentToken)
	return w, err
}

func (c *connectCmd) addReceiver(a *app) error {
	if err := receiver.Check(c.Alert); err != nil {
		return fmt.Errorf("--alert: %w", err)
	}
	if _, err := a.start(false); err != nil { // which also makes the directory
		return err
	}
	before := a.receiverNames()
	if err := config.AddAlert(a.dir.Path(datadir.Settings), c.Alert); err != nil {
		return err
	}
	for end := time.Now().Add(applyPatience); slices.Equal(a.receiverNames(), before); {
		if time.Now().After(end) || !writer.Await(a.ctx, nil, 5*glance) {
			a.note("The receiver is in %s, but the daemon has not taken it; ledgerd status says why.", a.dir.Path(datadir.Settings))
			break
		}
	}
	return nil
}

// applyPatience is how long a running daemon may take to apply its settings.
const applyPatience = 5 * time.Second

func (a *app) receiverNames() (names []string) {
	status, _ := get[report.Status](a, "/v1/status") // a daemon that does not answer has none
	for _, r := range status.Outbox.Receivers {
		names = append(names, r.Name)
	}
	return names
}
