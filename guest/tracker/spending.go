package tracker

import (
	"slices"

	"kept/guest/wire"
)

// budgetsValidMs is how long the daemon's word on budgets counts. The daemon repeats it every 20 seconds, so one that
// is gone stops no work for long.
const budgetsValidMs = 45_000

// budgets is the agents whose budget is spent, and when the daemon last said so.
type budgets struct {
	spent []string
	at    int64
}

// BudgetsSpent takes the daemon's list of the agents whose budget is spent.
func (tr *Tracker) BudgetsSpent(agents []string) {
	tr.budgets = budgets{spent: agents, at: tr.now}
}

// OverBudget reports whether the agent's routines and heartbeats must not run.
func (tr *Tracker) OverBudget(agent string) bool {
	age := tr.now - tr.budgets.at
	return slices.Contains(tr.budgets.spent, agent) && age >= 0 && age < budgetsValidMs
}

// SpawnRefusal says why the turn may start no sub-agent, and is empty if it may. It stops a routine or a heartbeat that
// began before the budget was spent.
func (tr *Tracker) SpawnRefusal(t *Turn) string {
	if purpose := t.purpose(); purpose == "" || purpose == wire.TriggerWake || !tr.OverBudget(t.Agent) {
		return ""
	}
	return "this agent's budget is spent, so a routine or a heartbeat may start no sub-agent. End the turn."
}

// ModelUsed reports what one attempt at a turn used. A turn that was retried has several.
func (tr *Tracker) ModelUsed(t *Turn, usage wire.Usage) {
	usage.For = t.purpose()
	tr.countUsage(usage)
	e := t.Event(wire.ModelUsed)
	e.Model, e.Usage = t.Model, &usage
	tr.Report(e)
}

// purpose is what [wire.Usage.For] says of a turn. A sub-agent has that of the turn that spawned it.
func (t *Turn) purpose() string {
	switch i := slices.IndexFunc(t.reportsOn, func(j *Job) bool { return j.Recurs }); {
	case t.IsWake():
		return wire.TriggerWake
	case i >= 0:
		return t.reportsOn[i].ID
	case t.Trigger == wire.TriggerHeartbeat && t.reportsOn == nil:
		return wire.TriggerHeartbeat
	}
	return t.parentPurpose
}
