package main

import (
	"fmt"
	"strings"

	"kept/host/testbed"
)

// search compares searches that must not read the commitments which have only some of their words.
func search(t testbed.T) {
	const commitments = 100_000
	d := startDaemon(t)
	d.promise(`{"agentId":"main","task":"check the quokka"}`)
	tasks := []string{"check the disk", "sort the photos"}
	each(commitments, 32, func(i int) { d.promise(fmt.Sprintf(`{"agentId":"agent%d","task":%q}`, i%20, tasks[i%2])) })
	finds := func(words string, want int) func() {
		return func() {
			if found := strings.Count(d.Run(t, "list", "--json", "--search", words), `"task":`); found != want {
				t.Fatalf("the search for %q found %d commitments, not %d", words, found, want)
			}
		}
	}
	p50 := alternate(9, timed(finds("axolotl", 0)), timed(finds("disk photos", 0)), timed(finds("check quokka", 1)))
	compare("a search for two common words that never meet / for nothing", "ms", p50[1], p50[0], atMost(2))
	compare("a search for a common word and the rarest / for nothing", "ms", p50[2], p50[0], atMost(2))
}
