package hooks

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/wire"
)

type modelOutput struct {
	runIDs
	Provider string `from:"event.provider" max:"word"`
	Model    string `from:"event.model" max:"key"`
	Answers  Texts  `from:"event.assistantTexts" max:"arguments" if:"conversation"` // all that the model said in one attempt

	Input      float64 `from:"event.usage.input"`
	Output     float64 `from:"event.usage.output"`
	CacheRead  float64 `from:"event.usage.cacheRead"`
	CacheWrite float64 `from:"event.usage.cacheWrite"`
	Total      float64 `from:"event.usage.total"`
	USD        float64 `from:"event.usage.cost.total" json:"usd"`
}

// modelAnswered takes what one attempt used and said.
func (g *Guest) modelAnswered(in *modelOutput) {
	t := g.turn(&in.runIDs, "")
	if t == nil {
		return
	}
	t.noteModel(in.Provider, in.Model)
	g.tracker.ModelUsed(t.Turn, wire.Usage{
		Input: in.Input, Output: in.Output, CacheRead: in.CacheRead, CacheWrite: in.CacheWrite, Total: in.Total, USD: in.USD,
		Partial: t.runtime.partialUsage,
	})
	t.noteAnswers(in.Answers.Texts)
}

type spentBudgets struct {
	timed
	Agents Texts `from:"event.agents" max:"arguments"`
}

func (g *Guest) budgetsSpent(in *spentBudgets) {
	g.tracker.BudgetsSpent(in.Agents.Texts)
}

// comingRun is a run that a plugin may still stop.
type comingRun struct {
	sessionIDs
	Trigger   string `from:"context.trigger" max:"word"`
	Scheduled string `from:"context.jobId" max:"id"`
	Prompt    string `from:"event.cleanedBody" max:"prompt"`
}

// beforeAgentReply ends a routine's run or a heartbeat in silence, if its agent's budget is spent. A heartbeat that brings
// a one-time job or the end of a command is news that a person may be waiting for, and runs.
func (g *Guest) beforeAgentReply(in *comingRun) {
	agent := in.agent()
	if !g.tracker.OverBudget(agent) {
		return
	}
	var runs []*scheduledJob
	switch _, rest := splitKey(in.Session); {
	case in.Trigger == wire.TriggerCron:
		runs = []*scheduledJob{cmp.Or(g.scheduled.Get(in.Scheduled), g.scheduled.Get(strings.Split(rest+":", ":")[1]))}
	case in.Trigger != wire.TriggerHeartbeat || commandNews.MatchString(in.Prompt):
		return
	default:
		runs = slices.DeleteFunc(slices.Clone(g.handedOver), func(j *scheduledJob) bool { return j.Agent != agent })
	}
	if slices.ContainsFunc(runs, func(j *scheduledJob) bool { return j == nil || !j.Recurs }) {
		return
	}
	for _, j := range runs {
		j.overBudget = true
	}
	g.handedOver = slices.DeleteFunc(g.handedOver, func(j *scheduledJob) bool { return slices.Contains(runs, j) })
	g.out.Result = &Result{Handled: true}
}
