package config

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"kept/guest/setting"
	"kept/ledgerd/internal/core/job"
)

type routineTable struct {
	Name        string `toml:"name"`
	MustDeliver bool   `toml:"must_deliver"`
	Ignore      bool   `toml:"ignore"`
}

// routineRule is a policy for the routines whose names match.
type routineRule struct {
	names   setting.Globs
	matches func(name string) bool
	job.Policy
}

func (f *file) readRoutines(c *Config, report reporter) {
	for i, table := range f.Routine {
		at := fmt.Sprintf("routine.%d.", i)
		name := norm.NFC.String(strings.TrimSpace(table.Name)) // a Mac may save ü as u and two dots
		if name == "" {
			report(at+"name", errors.New(`it is missing; add a line such as name = "morning *"`))
		}
		if table.MustDeliver && table.Ignore {
			report(at+"ignore", errors.New("a routine that is ignored cannot also have to deliver; remove one of the two"))
		}
		policy := job.Policy{MustDeliver: table.MustDeliver, Ignore: table.Ignore}
		names := setting.Names(name)
		report(at+"name", c.addRoutine(routineRule{names: names, matches: names.Matcher(), Policy: policy}))
	}
}

// addRoutine puts a rule last or, if an earlier one would always hide it, before that one: it is an exception to it.
func (c *Config) addRoutine(rule routineRule) error {
	at := slices.IndexFunc(c.routines, func(earlier routineRule) bool { return earlier.names.Covers(rule.names) })
	if at < 0 {
		at = len(c.routines)
	} else if earlier := c.routines[at]; rule.names.Covers(earlier.names) && rule.Policy != earlier.Policy {
		return errors.New("an earlier [[routine]] says something else of the same routines; remove one of the two")
	}
	c.routines = slices.Insert(c.routines, at, rule)
	return nil
}

// Routine returns the policy of the first [[routine]] that matches a name.
func (c *Config) Routine(name string) job.Policy {
	for _, rule := range c.routines {
		if rule.matches(norm.NFC.String(name)) {
			return rule.Policy
		}
	}
	return job.Policy{}
}
