package stories

import (
	"strings"
	"testing"

	"kept/host"
)

// Each story begins at noon on a Wednesday.
func TestTheLineAfterOpenClawsNoteIsTrue(t *testing.T) {
	const says = `turn t1 main from=ann; end t1 ok reply=`
	for name, test := range map[string]struct{ settings, story, want string }{
		"a reminder":        {story: says + `"I'll remind you at 7am to leave."`, want: "at 07:00"},
		"on a later day":    {story: says + `"I'll remind you on Friday at 7am to leave."`, want: "at 07:00 on Fri 12 Mar"},
		"with no time":      {story: says + `"I'll remind you about the plants."`},
		"by a tool":         {story: `turn t1 main from=ann; commit t1 task=plants deadline=2h; end t1 ok reply="I'll remind you."`, want: "at 14:00"},
		"with no wake-ups":  {settings: "wakes_per_day = 0", story: says + `"I'll remind you at 7am to leave."`},
		"in quiet hours":    {settings: `quiet_hours = "22:00-08:00"`, story: says + `"I'll remind you at 7am to leave."`, want: "at 07:00"},
		"that they hold":    {settings: `quiet_hours = "22:00-08:00"`, story: says + `"I'll check back on the order at 7am."`},
		"that a pause does": {story: `chat owner "pause 2d"; ` + says + `"I'll check back on the order at 7am."`},
		"said again": {
			story: `turn t0 main from=ann; end t0 ok reply="I'll remind you at 7am to leave."; ` + says + `"Yes, I'll remind you at 7am to leave."`,
			want:  "at 07:00",
		},
		"beside older work": {
			story: `turn t0 main from=ann; end t0 ok reply="I'll send the rota at 3pm."; ` + says + `"I'll remind you about the plants."`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, test.settings)
			w.play("gateway start main; " + test.story)
			context := w.turns["t1"].context
			note := object{"success": true, "content": "Note: I did not schedule a reminder in this turn."}
			await := w.gateway.hook(host.Hook{Name: "message_sent", Event: note, Context: context}).Await
			w.gateway.hook(host.Hook{Name: await.Hook, Context: context})

			want := ""
			if test.want != "" {
				want = "CHAT ann: No job was set, but Kept will remind you " + test.want + "."
			}
			if got := strings.TrimSpace(w.take()); !strings.HasSuffix(got, want) || want == "" && strings.Contains(got, "CHAT") {
				t.Errorf("got %q, want %q", got, want)
			}
		})
	}
}
