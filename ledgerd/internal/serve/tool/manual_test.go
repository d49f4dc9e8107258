package tool

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestTheManualHasEachToolWithItsArguments(t *testing.T) {
	rows := regexp.MustCompile("(?m)^\\| `(casehub_\\w+)` \\| (.*?) \\|").FindAllStringSubmatch(testbed.Page(t, "reference/tools.md"), -1)
	if len(rows) != len(All) {
		t.Errorf("the manual has %d tools, and there are %d", len(rows), len(All))
	}
	for _, row := range rows {
		tool := Named(row[1])
		if tool == nil {
			t.Fatalf("the manual has %s, which is no tool", row[1])
		}
		var want []string
		for _, p := range tool.Params {
			switch {
			case p.Name == agentID.Name: // the page says once that each takes it
			case p.Required:
				want = append(want, "`"+p.Name+"`")
			default:
				want = append(want, "`"+p.Name+"?`")
			}
		}
		if got := strings.Split(row[2], ", "); !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
			t.Errorf("the manual gives %s %v, and it takes %v", tool.Name, got, want)
		}
	}
}
