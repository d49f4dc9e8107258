package wording

import (
	"strings"
	"testing"

	"kept/guest/wire"
)

func TestEachSurfaceOffersOnlyWhatWorksThere(t *testing.T) {
	long := Act{AllowSpending, strings.Repeat("a", wire.MaxPress)}
	for name, c := range map[string]struct {
		surface Surface
		step    Step
		want    string
		buttons int
	}{
		"no step":                              {Terminal, Step{}, "", 0},
		"a terminal":                           {Terminal, step("", Act{Later, "c1"}), "To have the reminder sent in an hour: ledgerd extend c1 1h", 0},
		"a chat":                               {ChatOn("signal", false), step("Wait.", Act{Verb: ListOpen}), "Wait.\nTo see what is open, and act on it: /kept", 0},
		"buttons":                              {ChatOn("telegram", true), choice(Act{Done, "c1"}, Act{Dismiss, "c1"}), "Tap Done to mark it as done, or Dismiss to let it go.", 2},
		"a name that is too long for a button": {ChatOn("telegram", true), step("", long), "To let it go on anyway: /kept allow " + long.On, 0},
		"what a chat cannot do":                {ChatOn("telegram", true), step("", Act{Verb: Repair}), atTheMachine, 0},
	} {
		if got, buttons := c.surface.Step(c.step), c.surface.Buttons(c.step, ""); got != c.want || len(buttons) != c.buttons {
			t.Errorf("%s: got %q and %v, want %q and %d buttons", name, got, buttons, c.want, c.buttons)
		}
	}
}

func TestAPressIsReadAsItWasWritten(t *testing.T) {
	for _, p := range []Press{{Act: Act{Dismiss, "3f2a9c1e"}, Seen: 1 << 40}, {Act: Act{AllowSpending, "a:b c"}, Alone: true}} {
		if got, ok := ParsePress(p.String()); !ok || got != p || len(p.String()) > wire.MaxPress {
			t.Errorf("%s is read as %+v", p, got)
		}
	}
	for _, bad := range []string{"", "approve", "pause:0:true:1h", "approve:x:true:3f2a9c1e"} {
		if _, ok := ParsePress(bad); ok {
			t.Errorf("%q is taken for a press", bad)
		}
	}
}

func TestQuotedWordsStayTextInAChat(t *testing.T) {
	const text = `"*a* _b_ c_d @all ann@x.test /new a/b https://x.test/y \"e\" [f](g.h) ||i||" /kept done`
	for _, c := range []struct {
		channel    string
		afterPress bool
		want       string
	}{
		{"telegram", false, `"\*a\* \_b\_ c_d @·all ann@x.test /·new a/b https://x.test/y \\"e\\" [f]·(g.·h) |·|·i|·|·" /kept done`},
		{"telegram", true, `"*a* _b_ c_d @·all ann@x.test /·new a/b https://x.test/y \"e\" [f]·(g.·h) |·|·i|·|·" /kept done`},
	} {
		if got := strings.ReplaceAll(ChatOn(c.channel, false).Finish(text, c.afterPress), "\u200b", "·"); got != c.want {
			t.Errorf("%s: got %s, want %s", c.channel, got, c.want)
		}
	}
}
