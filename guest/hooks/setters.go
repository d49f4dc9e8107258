package hooks

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/tracker"
)

// settingMs is how long a shell command that has gone to the background may take to set its job.
const settingMs = 60_000

// setter is a call that may be changing the schedule.
type setter struct {
	turn *turn
	call string
	// backgroundAt is zero while the call is in flight.
	backgroundAt int64
}

var schedulesByShell = regexp.MustCompile(`\bopenclaw\b[^|;&\n]*\b(cron|automations)[ .]+(add|create|edit|update|rm|remove|delete|enable|disable)\b`)

// beginSetting notes a call through which a turn may change the schedule. The scheduler's hooks name no turn.
func (g *Guest) beginSetting(t *turn, in *toolCall) {
	byShell := isShell(in.Tool) && strings.Contains(in.Command, "openclaw") && schedulesByShell.MatchString(in.Command)
	if byShell || effect.Is(in.Tool, effect.Scheduler) && slices.Contains([]string{"add", "update", "remove"}, in.Action) {
		g.setters = bounded.Append(g.setters, &setter{turn: t, call: in.Call}, tracker.MaxJobs)
	}
}

// endSetting reports whether the call was such a one.
func (g *Guest) endSetting(t *turn, in *toolResult, outcome observed.Outcome) bool {
	i := slices.IndexFunc(g.setters, func(s *setter) bool { return s.turn == t && s.call == in.Call })
	if i < 0 {
		return false
	}
	if outcome == observed.Running {
		g.setters[i].backgroundAt = g.now
	} else {
		g.setters = slices.Delete(g.setters, i, i+1)
	}
	if j := g.scheduled.Get(in.Scheduled); j != nil && in.Action == "add" {
		j.changedBy(t)
		g.reportSchedule(j)
	}
	return true
}

// setter returns the one turn that can have changed a job just now, or nil.
func (g *Guest) setter() *turn {
	g.setters = slices.DeleteFunc(g.setters, func(s *setter) bool {
		return (s.backgroundAt != 0 || s.turn.Ended()) && !g.within(s.backgroundAt, settingMs)
	})
	var by *turn
	for _, s := range g.setters {
		if by != nil && by != s.turn {
			return nil
		}
		by = s.turn
	}
	return by
}

// changedBy notes the turn that has set the job. t may be nil.
func (j *scheduledJob) changedBy(t *turn) {
	if t != nil {
		j.setBy, j.incognito = t.Turn, j.incognito || t.Incognito
	}
}
