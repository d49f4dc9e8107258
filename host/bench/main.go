// Bench measures each of Kept's speed and memory targets beside its baseline, with the real loader, guest
// and daemon. docs/reference/figures.md gives the method. It reads memory from /proc, and so needs Linux.
//
// Usage: go run ./host/bench [PART...], where the parts are those of the list below; with none it runs all.
package main

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"kept/host/testbed"
)

var parts = []struct {
	name string
	run  func(testbed.T)
}{
	{"hooks", hooks}, {"coding-hook", codingHook}, {"gateway", inGateway}, {"commit", commit}, {"events", events},
	{"watchdog", watchdog}, {"scale", scale}, {"search", search}, {"reader", reader},
	{"years", years}, {"wear", wear}, {"fleet", fleet}, {"plugin-memory", pluginMemory},
}

func main() {
	var names []string
	for _, part := range parts {
		names = append(names, part.name)
	}
	for _, asked := range os.Args[1:] {
		if !slices.Contains(names, asked) {
			fmt.Fprintf(os.Stderr, "there is no part %q; use any of %s\n", asked, strings.Join(names, ", "))
			os.Exit(2)
		}
	}
	fmt.Printf(layout, "what", "measured", "baseline", "ratio", "target", "")
	for _, part := range parts {
		if len(os.Args) == 1 || slices.Contains(os.Args[1:], part.name) {
			testbed.Main(part.run) // each part's processes are gone before the next begins
		}
	}
}

const layout = "%-58s %12s %12s %8s  %-10s %s\n"

// A target judges a ratio or, with no baseline, the figure itself.
type target struct {
	text string
	met  func(float64) bool
}

var forInformation = target{}

func atMost(limit float64) target {
	return target{fmt.Sprint("≤ ", limit), func(x float64) bool { return x <= limit }}
}

func atLeast(limit float64) target {
	return target{fmt.Sprint("≥ ", limit), func(x float64) bool { return x >= limit }}
}

func (goal target) verdict(x float64) string {
	switch {
	case goal.met == nil:
		return ""
	case goal.met(x):
		return "met"
	}
	return "MISSED"
}

func figure(x float64, unit string) string {
	if x >= 1000 {
		return fmt.Sprintf("%.0f %s", x, unit)
	}
	return fmt.Sprintf("%.3g %s", x, unit)
}

func compare(what, unit string, measured, baseline float64, goal target) {
	ratio := measured / baseline
	fmt.Printf(layout, what, figure(measured, unit), figure(baseline, unit), fmt.Sprintf("%.3f", ratio), goal.text, goal.verdict(ratio))
}

func state(what, unit string, measured float64, goal target) {
	fmt.Printf(layout, what, figure(measured, unit), "", "", goal.text, goal.verdict(measured))
}

func quantile(samples []float64, q float64) float64 {
	return slices.Sorted(slices.Values(samples))[int(q*float64(len(samples)-1))]
}

// alternate returns the median of each contender, in milliseconds. They take turns, and the one that
// goes first changes, so that whatever else the machine does falls on all alike.
func alternate(rounds int, contenders ...func() time.Duration) []float64 {
	samples := make([][]float64, len(contenders))
	for round := range rounds {
		for n := range contenders {
			i := (round + n) % len(contenders)
			samples[i] = append(samples[i], milliseconds(contenders[i]()))
		}
	}
	medians := make([]float64, len(contenders))
	for i := range medians {
		medians[i] = quantile(samples[i], 0.5)
	}
	return medians
}

func timed(do func()) func() time.Duration {
	return func() time.Duration {
		start := time.Now()
		do()
		return time.Since(start)
	}
}

func milliseconds(d time.Duration) float64 {
	return d.Seconds() * 1000
}
