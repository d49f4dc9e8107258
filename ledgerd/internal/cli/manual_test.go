package cli

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"kept/host/testbed"
)

func TestTheManualHasEachCommandWithItsFlags(t *testing.T) {
	page := testbed.Page(t, "reference/commands.md")
	page, _, _ = strings.Cut(page, "\n## ")
	taken := map[string]bool{}
	for _, command := range leaves(new(commands)) {
		name := strings.TrimSuffix(fullName(command), " show") // which a bare `spend` runs
		row := regexp.MustCompile("(?m)^\\| [^|]*`" + name + "[` ].*").FindString(page)
		if row == "" {
			t.Errorf("the manual has no row for %s", name)
		}
		for _, flag := range slices.Concat(command.AllFlags(true)...) {
			written, place := "`--"+flag.Name, page
			if slices.Contains(command.Flags, flag) {
				place = row
			}
			taken[written] = true
			isSetting := flag.Tag.Has("toml") // which the page of settings has
			if !isSetting && flag.Name != "help" && !strings.Contains(place, written) {
				t.Errorf("the manual lacks --%s of %s", flag.Name, name)
			}
		}
	}
	for _, written := range regexp.MustCompile("`--[a-z-]+").FindAllString(page, -1) {
		if !taken[written] {
			t.Errorf("the manual has %s`, which no command takes", written)
		}
	}
}
