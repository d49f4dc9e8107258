package doctor

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/alert"
)

func healthy() Facts {
	now := time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC)
	return Facts{
		Version: "1.0.0",
		Tokens:  []Token{{Path: "agent.token", Mode: 0o600}, {Path: "operator.token", Mode: 0o400}},
		Status: report.Status{
			Daemon: report.Daemon{Version: "1.0.0"}, Now: now,
			Producers: []report.Producer{{State: "connected", LastContact: now, LastHook: now}},
		},
		Receivers: []alert.Receiver{{Name: "ntfy"}},
		OpenClaw: &openclaw.State{
			Installed: true, Enabled: true, Version: "1.0.0", ConversationAccess: true, MCPEntry: true, MCPTools: 11,
		},
	}
}

func TestDiagnose(t *testing.T) {
	broken := errors.New("broken")
	reports := func(topic string) func(*Facts) {
		return func(f *Facts) { f.Status.Problems = []report.Problem{{Topic: topic, What: "what", Cure: "cure"}} }
	}
	for _, test := range []struct {
		name  string
		plant func(*Facts)
		want  string
	}{
		{"nothing", func(*Facts) {}, ""},
		{"daemon down", func(f *Facts) { f.Status, f.StatusErr = report.Status{}, broken }, "daemon fail"},
		{"bad config under a running daemon", func(f *Facts) { f.ConfigErr = broken }, "daemon fail"},
		{"missing token", func(f *Facts) { f.Tokens[0].Err = broken }, "tokens fail"},
		{"token open to the group", func(f *Facts) { f.Tokens[1].Mode = 0o640 }, "tokens fail"},
		{"no OpenClaw here", func(f *Facts) { f.OpenClaw = nil }, "plugin warn"},
		{"OpenClaw fails", func(f *Facts) { f.OpenClaw, f.OpenClawErr = nil, broken }, "plugin fail"},
		{"never connected", func(f *Facts) { f.OpenClaw, f.Status.Producers = new(openclaw.State), nil },
			"plugin fail, MCP entry fail, gateway fail, hooks warn"},
		{"plugin off", func(f *Facts) { f.OpenClaw.Enabled = false }, "plugin fail"},
		{"no permission", func(f *Facts) { f.OpenClaw.ConversationAccess = false }, "permission fail"},
		{"permission not yet in force", reports("permission"), "permission fail"},
		{"stale MCP entry", func(f *Facts) { f.OpenClaw.MCPTools = 0 }, "MCP entry fail"},
		{"one agent is sandboxed", func(f *Facts) { f.OpenClaw.Obstacles = map[string][]openclaw.Obstacle{"a": nil, "b": {{}}} },
			"agent b warn"},
		{"a gate asks on Codex", func(f *Facts) { f.OpenClaw.AsksOnCodex = true }, "gates warn"},
		{"gateway stopped", func(f *Facts) { f.Status.Producers[0].State = "stopped" }, "gateway fail"},
		{"a second gateway is silent", reports("gateway"), "gateway warn"},
		{"channels that lost their authority", reports("channels"), "channels fail"},
		{"a manager, and no service", func(f *Facts) { f.Service = Service{Manager: "systemd"} }, "service warn"},
		{"a manager, and the user's own serve", func(f *Facts) { f.Service = Service{Manager: "systemd", UsersOwn: true} }, ""},
		{"a service", func(f *Facts) { f.Service = Service{Manager: "launchd", Name: "kept"} }, ""},
		{"a service that ends at logout", func(f *Facts) { f.Service = Service{Manager: "systemd", Name: "kept", EndsAtLogout: true} }, "service warn"},
		{"tools called without hooks", reports("hooks"), "hooks fail"},
		{"older daemon", func(f *Facts) { f.Status.Version = "0.9.0" }, "versions warn"},
		{"older plugin", func(f *Facts) { f.OpenClaw.Version = "0.9.0" }, "versions warn"},
		{"a plugin with another protocol", reports("protocol"), "versions fail"},
		{"a host that does not ping", func(f *Facts) {
			f.Status.Producers[0].State, f.Status.Producers[0].Lacks = "idle", wire.AllCapabilities
		}, ""},
		{"disk full", reports("store"), "disk fail"},
		{"receiver down", func(f *Facts) { f.Receivers[0].LastError = "refused" }, "alerts fail"},
		{"alerts need the gateway", reports("alerts"), "alerts warn"},
	} {
		t.Run(test.name, func(t *testing.T) {
			facts := healthy()
			test.plant(&facts)
			findings := Diagnose(facts)
			var faults []string
			for _, f := range findings {
				if f.Level != OK {
					faults = append(faults, fmt.Sprint(f.Check, " ", f.Level))
				}
				if (f.Level == OK) != (f.Cure == "") {
					t.Errorf("exactly the faults have a cure, yet: %+v", f)
				}
			}
			if got := strings.Join(faults, ", "); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
			if got, want := Failures(findings), strings.Count(test.want, "fail"); got != want {
				t.Errorf("got %d failures, want %d", got, want)
			}
		})
	}
}

func TestTheLastLineSaysWhichWallStands(t *testing.T) {
	for want, plant := range map[string]func(*Facts){
		"stops a helpful agent":   func(*Facts) {},
		"run in a sandbox":        func(f *Facts) { f.OpenClaw.Sandboxed = true },
		"the daemon is elsewhere": func(f *Facts) { f.Remote = true },
	} {
		facts := healthy()
		plant(&facts)
		findings := Diagnose(facts)
		if last := findings[len(findings)-1]; last.Check != "wall" || !strings.Contains(last.Detail, want) {
			t.Errorf("got %+v, want %q", last, want)
		}
	}
}
