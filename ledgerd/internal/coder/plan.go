package coder

import (
	"cmp"
	"slices"

	"kept/guest/tracker"
)

// maxTasks is how many of Claude Code's tasks are remembered of one session.
const maxTasks = 200

// planStep is a line of a to-do list, in any of the tools that keep one.
type planStep struct {
	ID                     string `json:"taskId"`
	Step, Content, Subject string
	Status                 string
}

// notePlan follows the agent's to-do list. Codex's update_plan and Claude Code's TodoWrite give the whole list, and
// TaskCreate and TaskUpdate one line of it.
func (h *host) notePlan(s *session, t *turn, c *call, in *hook) {
	switch c.Name {
	case "update_plan", "todo_write":
		if t != s.latest { // a sub-agent's own list is no concern of the person's, but it shares its parent's tasks
			return
		}
		whole := decode[struct{ Plan, Todos []planStep }](in.Input)
		s.plan = slices.Concat(whole.Plan, whole.Todos)
	case "task_create":
		step := decode[planStep](in.Input)
		step.ID = decode[struct{ Task struct{ ID string } }](in.Response).Task.ID
		s.plan = append(s.plan[max(0, len(s.plan)-maxTasks+1):], step)
	case "task_update":
		change := decode[planStep](in.Input)
		i := slices.IndexFunc(s.plan, func(step planStep) bool { return step.ID == change.ID })
		if i < 0 {
			return
		}
		s.plan[i].Status = cmp.Or(change.Status, s.plan[i].Status)
	default:
		return
	}
	var steps []tracker.Step
	for _, step := range s.plan {
		steps = append(steps, tracker.Step{
			Text: cmp.Or(step.Step, step.Content, step.Subject),
			Done: step.Status == "completed" || step.Status == "deleted",
		})
	}
	if s.latest != nil {
		h.tracker.PlanChanged(s.latest.Turn, steps)
	}
}
