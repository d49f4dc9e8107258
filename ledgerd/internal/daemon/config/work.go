package config

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

type queueTable struct {
	Name    string   `toml:"name"`
	Members []string `toml:"members"`
	Allow   string   `toml:"allow"`
}

type planTable struct {
	Name  string       `toml:"name"`
	Stage []stageTable `toml:"stage"`
}

type stageTable struct {
	Name     string `toml:"name"`
	Assignee string `toml:"assignee"`
	Queue    string `toml:"queue"`
	Allow    string `toml:"allow"`
}

func (f *file) readQueues(c *Config, report reporter) {
	var names, agents []string
	for i, table := range f.Queue {
		at := fmt.Sprintf("queue.%d.", i)
		q := Queue{Name: party.Fold(table.Name), Allow: DefaultAllow}
		report(at+"name", checkName(q.Name, names))
		report(at+"allow", set(&q.Allow, table.Allow, positiveDuration))
		if !slices.Contains(table.Members, "*") { // which is everyone, as no members is
			var err error
			q.Members, err = readAgents(table.Members...)
			report(at+"members", err)
		}
		names, agents = append(names, q.Name), append(agents, q.Members...)
		if q.Name == party.General {
			c.Queues[0] = q
		} else {
			c.Queues = append(c.Queues, q)
		}
	}
	for _, plan := range f.Plan {
		for _, stage := range plan.Stage {
			agents = append(agents, party.Fold(stage.Assignee))
		}
	}
	for i, name := range names {
		if name != "" && slices.Contains(append(agents, "main", party.Operator), name) {
			report(fmt.Sprintf("queue.%d.name", i), fmt.Errorf("%q is an agent's name, and the two would share a channel; rename the queue", name))
		}
	}
}

func (f *file) readPlans(c *Config, report reporter) {
	var names []string
	for i, table := range f.Plan {
		at := fmt.Sprintf("plan.%d.", i)
		plan := entry.Plan{Name: strings.TrimSpace(table.Name)}
		report(at+"name", checkName(party.Fold(plan.Name), names))
		if len(table.Stage) == 0 {
			report(at+"stage", errors.New("the plan has none; add a [[plan.stage]] with an assignee or a queue"))
		}
		for j, stage := range table.Stage {
			plan.Stages = append(plan.Stages, stage.read(c, j, func(key string, err error) {
				report(fmt.Sprintf("%sstage.%d.%s", at, j, key), err)
			}))
		}
		names, c.Plans = append(names, party.Fold(plan.Name)), append(c.Plans, plan)
	}
}

func (t stageTable) read(c *Config, index int, report reporter) entry.Stage {
	stage := entry.Stage{Name: cmp.Or(strings.TrimSpace(t.Name), fmt.Sprint("stage ", index+1))}
	report("name", checkName(stage.Name, nil))
	allow := DefaultAllow
	switch q := c.Queue(t.Queue); {
	case (t.Assignee == "") == (t.Queue == ""):
		report("queue", errors.New("a stage needs either an assignee or a queue; give exactly one"))
	case t.Assignee != "":
		agents, err := readAgents(t.Assignee)
		if len(agents) > 1 {
			err = errors.New("a stage has one assignee; for any of several agents, give it a queue with those members")
		}
		report("assignee", err)
		stage.Holder = strings.Join(agents, "")
	case q == nil:
		report("queue", fmt.Errorf("there is no queue %q; declare it in a [[queue]] or use one of %s", t.Queue, strings.Join(c.QueueNames(), ", ")))
	default:
		stage.Holder, allow = party.Queue(q.Name), q.Allow
	}
	report("allow", set(&allow, t.Allow, positiveDuration))
	stage.AllowMs = allow.Milliseconds()
	return stage
}

func checkName(name string, taken []string) error {
	switch {
	case name == "":
		return errors.New(`it is missing; add a line such as name = "review"`)
	case len(name) > wire.MaxID || strings.ContainsFunc(name, display.Unsafe):
		return fmt.Errorf("write a name of at most %d bytes on one line", wire.MaxID)
	case slices.Contains(taken, name):
		return fmt.Errorf("%q is declared twice; rename or remove one", name)
	}
	return nil
}
