package main

import (
	"regexp"
	"strconv"

	"kept/host/testbed"
)

var spentInWeek = regexp.MustCompile(`tokens map\[.*main:(\d+) reader:(\d+)`)

// reader gives the figures of the made-up week among the stories, which needs their fake clock.
func reader(t testbed.T) {
	week := testbed.Command(t, "go", "test", "-count=1", "-v", "-run", "OrdinaryWeek", "./ledgerd/internal/stories")
	week.Dir = testbed.Root(t)
	said, _ := week.CombinedOutput() // a week that misses the target fails, and still has figures
	spent := spentInWeek.FindSubmatch(said)
	if spent == nil {
		t.Fatalf("the week gave no figures:\n%s", said)
	}
	tokens := func(digits []byte) float64 {
		n, err := strconv.ParseFloat(string(digits), 64)
		testbed.Check(t, err)
		return n
	}
	compare("the reader's tokens in a mixed week / the agent's", "", tokens(spent[2]), tokens(spent[1]), atMost(0.1))
}
