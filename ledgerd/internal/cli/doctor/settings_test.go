package doctor

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/serve/report"
)

func TestSettingsThatCannotWorkAreNamed(t *testing.T) {
	file := filepath.Join(t.TempDir(), "ledgerd.toml")
	if err := os.WriteFile(file, []byte("[[gate]]\nreviewers = ['main', 'critic@office', 'critic']"), 0o600); err != nil {
		t.Fatal(err)
	}
	settings, err := config.Load(file, config.Settings{})
	if err != nil {
		t.Fatal(err)
	}
	got := map[Level]string{}
	for _, finding := range Diagnose(Facts{
		Config: settings, OpenClaw: &openclaw.State{Mistakes: []string{"gates: gate 2: it is broken"}},
		Status: report.Status{Producers: []report.Producer{{Agents: []string{"main"}}, {Site: "office", Agents: []string{"critic"}}}},
	}) {
		if finding.Check == "settings" {
			got[finding.Level] += finding.Detail
		}
	}
	if !strings.Contains(got[Fail], "gate 2") || got[Warn] != `ledgerd.toml line 2: "critic" matches no agent of a gateway` {
		t.Errorf("got %q", got)
	}
}
