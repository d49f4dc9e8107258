package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/wire"
)

// holdMs is how long the daemon's word on budgets stands. It gives that again every 20 seconds, so a daemon that is
// gone refuses nothing for long.
const holdMs = 45_000

// holds is the agents whose budget is spent, and when the daemon last said so.
type holds struct {
	agents []string
	at     int64
}

func (g *Guest) held(agent string, now int64) bool {
	return slices.Contains(g.holds.agents, agent) && within(g.holds.at, now, holdMs)
}

// modelUsed reports what one attempt used. A turn that was retried has several.
func (g *Guest) modelUsed(in *Envelope, out *Answer) {
	t := g.turn(in, out)
	if t == nil {
		return
	}
	t.noteModel(in)
	usage := in.Usage
	usage.Partial, usage.For = t.runtime.partialUsage, t.purpose()
	t.reportUsage(usage, out)
}

func (t *turn) reportUsage(usage wire.Usage, out *Answer) {
	e := t.event(wire.ModelUsed)
	e.Model, e.Usage = t.model, &usage
	out.Events = append(out.Events, e)
}

// purpose is what [wire.Usage.For] says of a turn. A sub-agent has that of the turn that spawned it.
func (t *turn) purpose() string {
	switch i := slices.IndexFunc(t.reports, func(j *job) bool { return j.Recurs }); {
	case t.wake != "":
		return wire.TriggerWake
	case i >= 0:
		return t.reports[i].ID
	case t.trigger == wire.TriggerHeartbeat && t.reports == nil:
		return wire.TriggerHeartbeat
	}
	return t.inherited
}

// beforeReply ends a routine's run or a heartbeat in silence, if its agent is held. A heartbeat that brings a one-time
// job or the end of a command is news that a person may be waiting for, and runs.
func (g *Guest) beforeReply(in *Envelope, out *Answer) {
	agent := agentOf(in)
	if !g.held(agent, in.At) {
		return
	}
	own := func(j *job) bool { return j != nil && j.Agent == agent }
	var runs []*job
	switch _, rest := splitKey(in.Session); {
	case in.Trigger == wire.TriggerCron:
		runs = []*job{cmp.Or(g.jobs.get(in.Scheduled), g.jobs.get(strings.Split(rest+":", ":")[1]))}
	case in.Trigger != wire.TriggerHeartbeat || commandNews.MatchString(in.Prompt):
		return
	default:
		runs = slices.DeleteFunc(slices.Clone(g.handedOver), func(j *job) bool { return !own(j) })
	}
	if slices.ContainsFunc(runs, func(j *job) bool { return j == nil || !j.Recurs }) {
		return
	}
	for _, j := range runs {
		j.held = true
	}
	g.handedOver = slices.DeleteFunc(g.handedOver, func(j *job) bool { return slices.Contains(runs, j) })
	out.Result = &Result{Handled: true}
}

// guardSpawn refuses a sub-agent to a routine or a heartbeat that began before its agent was held.
func (g *Guest) guardSpawn(t *turn, in *Envelope) *Result {
	spawns := effect.Is(in.Tool, effect.Spawn)
	if purpose := t.purpose(); spawns && purpose != "" && purpose != wire.TriggerWake && g.held(t.agent, in.At) {
		return refuse("this agent's budget is spent, so a routine or a heartbeat may start no sub-agent. End the turn.")
	}
	return nil
}
