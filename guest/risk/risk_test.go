package risk

import (
	"strings"
	"testing"
)

func TestClassify(t *testing.T) {
	rules, err := Compile([]Rule{
		{Tool: "exec", Pattern: `^rm\s+-rf`, Action: "block", Reason: "deletes"},
		{Agent: "ops-*", Tool: "mail__*"},
		{Pattern: "invoice", Reason: "money"},
	})
	if err != nil {
		t.Fatal(err)
	}
	for name, tc := range map[string]struct {
		action Action
		want   Decision
	}{
		"first match wins":     {Action{"main", "exec", []string{"/tmp", "RM  -rf invoice"}}, Decision{true, true, "deletes"}},
		"globs ignore case":    {Action{"OPS-1", "mail__send", nil}, Decision{true, false, "it matches gate rule 2"}},
		"globs are anchored":   {Action{"devops-1", "mail__send", nil}, Decision{}},
		"pattern alone":        {Action{"main", "write", []string{"the Invoice"}}, Decision{true, false, "money"}},
		"no rule, no gate":     {Action{"main", "exec", []string{"ls"}}, Decision{}},
		"pattern needs a text": {Action{"main", "exec", nil}, Decision{}},
	} {
		if got := rules.Classify(tc.action); got != tc.want {
			t.Errorf("%s: got %+v, want %+v", name, got, tc.want)
		}
	}
}

func TestCompileNamesTheBadRule(t *testing.T) {
	for want, rule := range map[string]Rule{"gate 2: pattern": {Pattern: "("}, "gate 2: action": {Action: "deny"}} {
		if _, err := Compile([]Rule{{}, rule}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
