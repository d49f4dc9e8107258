package effect_test

import (
	"strings"
	"testing"

	"kept/guest/effect"
)

func TestTools(t *testing.T) {
	for _, test := range []struct {
		name, action string
		want         effect.Class
	}{
		{name: "read", want: effect.Class{Effect: effect.Looks}},
		{name: "web_search", want: effect.Class{Effect: effect.Looks}},
		{name: "think", want: effect.Class{Effect: effect.Looks}},
		{name: "apply_patch", want: effect.Class{Effect: effect.Writes}},
		{name: "send__listDrafts", want: effect.Class{Effect: effect.Looks}},
		{name: "gmail__sendEmail", want: effect.Class{Effect: effect.Sends, Final: true}},
		{name: "message", action: "read", want: effect.Class{Effect: effect.Looks}},
		{name: "automations", action: "add", want: effect.Class{Effect: effect.Schedules}},
		{name: "automations", action: "list", want: effect.Class{Effect: effect.Looks}},
		{name: "drive__delete_file", want: effect.Class{Effect: effect.Writes, Final: true}},
		{name: "bank__pay", want: effect.Class{Effect: effect.Other, Final: true}},
		{name: "frobnicate", want: effect.Class{Effect: effect.Other}},
	} {
		if got := effect.OfTool(test.name, test.action); got != test.want {
			t.Errorf("%s %s: got %+v, want %+v", test.name, test.action, got, test.want)
		}
	}
}

func TestCommands(t *testing.T) {
	for want, commands := range map[effect.Class][]string{
		{Effect: effect.Looks}: {
			"ls -la", "grep -r TODO . | head", "cd /srv && git status 2>/dev/null", `echo "rm -rf /; sendmail a"`, "curl -s https://example.com",
		},
		{Effect: effect.Writes}:              {"echo hi > notes.md", "cat <<EOF >> log\nsendmail\nEOF", "sed -i s/a/b/ f", "git commit -am fix"},
		{Effect: effect.Writes, Final: true}: {"sudo rm -rf build"},
		{Effect: effect.Sends, Final: true}:  {"cat body | sendmail ann@example.com"},
		{Effect: effect.Tests}: {
			"npm test", "cd app && go test ./...", "CI=1 timeout 60 pytest -x", "set -o pipefail; npm test | tail", "npm test || exit 1",
			`bash -lc 'npm test'`,
		},
		{Effect: effect.Tests, Hidden: true}: {"npm test 2>&1 | tail -20", "pytest || true", "npm test; echo done", "npm test &"},
		{Effect: effect.Other}:               {"./deploy.sh", "npm test && git commit -am fix", "if then (", strings.Repeat("ls;", effect.MaxCommand)},
	} {
		for _, command := range commands {
			if got := effect.OfCommand(command); got != want {
				t.Errorf("%.40q: got %+v, want %+v", command, got, want)
			}
		}
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(`set -e; for f in *; do sh -c "rm $f" > x; done | tail || true`)
	f.Fuzz(func(t *testing.T, command string) {
		if class := effect.OfCommand(command); !class.Effect.Known() {
			t.Errorf("%q has the effect %q", command, class.Effect)
		}
	})
}
