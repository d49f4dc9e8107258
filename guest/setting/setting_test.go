package setting_test

import (
	"regexp"
	"strings"
	"testing"

	"kept/guest/risk"
	"kept/guest/setting"
)

// A reading is what a setting must match, and what it must not. Each is a list, parted by "|".
type reading struct{ typed, matches, misses string }

func (r reading) check(t *testing.T, matches func(string) bool, err error) {
	t.Helper()
	if err != nil {
		t.Fatalf("%q: %v", r.typed, err)
	}
	for list, want := range map[string]bool{r.matches: true, r.misses: false} {
		for text := range strings.SplitSeq(list, "|") {
			if matches(text) != want {
				t.Errorf("%q matches %q: %v, want %v", r.typed, text, !want, want)
			}
		}
	}
}

func TestAgentsAsPeopleTypeThem(t *testing.T) {
	for _, typed := range []string{
		"ops, main", "Ops;MAIN", "ops|main", "ops main", "{ops,main}", "^(ops|main)$", `["ops", "main"]`, "ops,\u00a0main\u200b,",
		"@ops, @main", "ops@local, agent:main:main",
	} {
		globs, err := setting.Agents(typed)
		reading{typed, "ops|main", "ops-2|critic|main@office"}.check(t, globs.Matcher(), err)
	}
	for _, r := range []reading{
		{"ops.*", "ops|ops-2", "devops"},
		{"ops-(eu|us).+", "ops-eu1|ops-us-east", "ops-eu|ops-asia"},
		{"Ops Bot", "ops-bot|ops bot", "main"},
		{"*@office", "main@office", "main"},
	} {
		globs, err := setting.Agents(r.typed)
		r.check(t, globs.Matcher(), err)
	}
}

func TestToolsAsPeopleTypeThem(t *testing.T) {
	for _, r := range []reading{
		{"exec, Write", "exec|write", "read"},
		{"Bash", "bash|exec", "read"},
		{"cron", "cron|automations", "exec"},
		{"web search", "web_search", "web_fetch"},
		{"mcp__payments__*", "payments__pay", "mail__send"},
		{"mcp__*", "mcp__mail__send", "exec"},
		{"payments.pay", "payments__pay", "payments__list"},
		{"casehub_done", "kept__casehub_done", "kept__casehub_commit"},
	} {
		globs, err := setting.Tools(r.typed)
		r.check(t, globs.Matcher(), err)
	}
}

func TestPatternsFindWhatWasMeant(t *testing.T) {
	for _, r := range []reading{
		{"\bdeploy\b", "Deploy it", "redeployed"},
		{`\\bdeploy\\b`, "deploy it", "redeployed"},
		{`rm\\s+-rf`, "rm  -rf /", "rm a"},
		{"/deploy/i", "deploy it", "release"},
		{"deploy\n", "deploy it", "release"},
		{"deploy\u00a0now", "deploy now", "deploy later"},
		{"deploy, release", "deploy it|a release", "test"},
		{"deploy | release", "we deploy|release it", "test"},
		{"*deploy*", "we deploy it", "release"},
		{"*.env", "cat prod.env", "environment"},
		{"deploy*prod", "deploy to prod", "deploy to staging"},
		{`\bдеплой\b`, "сделал деплой.|Деплой", "редеплой"},
		{`\büber\b`, "es ist über", "überall"},
		{`\b--force\b`, "git push --force", "git push --forced"},
		// These mean what they say, and nothing more.
		{"/etc/", "cat /etc/passwd", "fetch"},
		{`C:\\bin`, `C:\bin`, "C:in"},
		{"1,000", "pay 1,000", "pay 1"},
		{"rm *-rf", "rm -rf", "rm a -rf"},
		{"colou*r|grey*", "color|gre", "colo"},
		{`^\d{4,}$`, "12345", "123"},
		{"(?m)a$\n^b", "a\nb", "ab"},
	} {
		pattern, err := setting.Pattern(r.typed)
		r.check(t, regexp.MustCompile("(?i)"+pattern).MatchString, err)
	}
}

func TestWhatCanNeverMatchIsRefused(t *testing.T) {
	for typed, cause := range map[string]string{
		"$HOME": "never match", "costs $5": "never match", "deploy^": "never match", `de\bploy`: "never match",
		`[^\s\S]`: "never match", "a(b": "missing closing )", "rm(?! -i)": "looks ahead",
	} {
		if _, err := setting.Pattern(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("pattern %q: got %v, want %s", typed, err, cause)
		}
	}
	for typed, cause := range map[string]string{"!main": "leave a name out", "not main": "leave a name out", `ops-\d`: "glob", "ops-[12]": "glob", ",": "nothing"} {
		if _, err := setting.Agents(typed); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("agent %q: got %v, want %s", typed, err, cause)
		}
	}
}

func TestEachToolGateHoldsWhateverTheOthersSay(t *testing.T) {
	typed, mistakes := setting.ToolGates([]risk.Rule{
		{Tool: "exec", Pattern: `rm\s(?!-i)`, Action: "block"},
		{Tool: "exec", Pattern: "git push"},
		{Tool: "exec, write", Pattern: "secret", Action: "block"},
		{Tool: "exec", Pattern: "git push --force", Action: "block"},
		{Tool: "pay", Pattern: "small"},
		{Tool: "pay*", Action: "block"},
		{Tool: "payroll"},
	})
	rules, err := risk.Compile(typed)
	if err != nil || len(mistakes) != 2 {
		t.Fatal(err, mistakes)
	}
	for call, want := range map[string]string{
		"exec ls": "runs", "exec format": "runs", "exec rm a": "asks", "exec rm secret": "blocks", "write secret": "blocks",
		"exec git push": "asks", "exec git push --force": "blocks", "pay small": "asks", "pay large": "blocks", "payroll all": "blocks",
	} {
		tool, argument, _ := strings.Cut(call, " ")
		d := rules.Classify(risk.Action{Agent: "main", Tool: tool, Texts: []string{argument}})
		if got := map[[2]bool]string{{}: "runs", {true}: "asks", {true, true}: "blocks"}[[2]bool{d.Gated, d.Block}]; got != want {
			t.Errorf("%s: it %s, want %s", call, got, want)
		}
	}
}

func TestThePluginsMistakesAreNamed(t *testing.T) {
	agents := []string{"main", "ops"}
	good := setting.Plugin{Agents: []string{"Main, ops"}, Gates: []risk.Rule{{Pattern: "\brm\b"}}, LedgerRoot: "~/kept", LogRoot: "/var/log"}
	if got := good.Mistakes(agents); got != nil {
		t.Errorf("good settings: %q", got)
	}
	bad := setting.Plugin{
		Agents: []string{"main, opps"}, ExcludeTools: []string{"group:memory"}, Gates: []risk.Rule{{Agent: "intern"}, {Tool: "exec", Pattern: "a("}},
		Reader: true, ReadsPerDay: new(0), LedgerRoot: "$HOME/kept",
	}
	got := strings.Join(bad.Mistakes(agents), "\n")
	for _, want := range []string{`agents: "opps"`, `excludeTools: "group:memory"`, `gate 1: "intern"`, "gate 2: error parsing", "readsPerDay", "ledgerRoot"} {
		if !strings.Contains(got, want) {
			t.Errorf("%s is not in:\n%s", want, got)
		}
	}
}

func FuzzNoSettingStopsTheGates(f *testing.F) {
	for _, text := range []string{"", "(", "*", `\Q`, "\b", "(a|b){a,b}", "/^/", " , ", "\xff", "a, ", `\\b`, "(?i", strings.Repeat("(a|b)", 50)} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		rules, _ := setting.ToolGates([]risk.Rule{{Agent: text, Tool: text, Pattern: text}, {Pattern: text}})
		if _, err := risk.Compile(rules); err != nil {
			t.Error(err)
		}
	})
}
