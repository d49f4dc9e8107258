package config

import (
	"errors"
	"fmt"
	"regexp"
	"strings"

	"kept/guest/risk"
	"kept/ledgerd/internal/core/job"
)

type routineTable struct {
	Name        string `toml:"name"`
	MustDeliver bool   `toml:"must_deliver"`
	Ignore      bool   `toml:"ignore"`
}

// routineRule is a policy for the routines whose names match.
type routineRule struct {
	name *regexp.Regexp
	job.Policy
}

func (f *file) readRoutines(c *Config, report reporter) {
	for i, table := range f.Routine {
		at := fmt.Sprintf("routine.%d.", i)
		name := strings.TrimSpace(table.Name)
		if name == "" {
			report(at+"name", errors.New(`it is missing; add a line such as name = "morning *"`))
		}
		if table.MustDeliver && table.Ignore {
			report(at+"ignore", errors.New("a routine that is ignored cannot also have to deliver; remove one of the two"))
		}
		policy := job.Policy{MustDeliver: table.MustDeliver, Ignore: table.Ignore}
		c.routines = append(c.routines, routineRule{name: risk.Glob(name), Policy: policy})
	}
}

// Routine returns the policy of the first [[routine]] that matches a name.
func (c *Config) Routine(name string) job.Policy {
	for _, rule := range c.routines {
		if rule.name.MatchString(name) {
			return rule.Policy
		}
	}
	return job.Policy{}
}
