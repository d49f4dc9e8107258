package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kept/host/gateway"
	"kept/host/testbed"
)

const versusHTTP = ", p50 / awaiting an HTTP commit"

// loop runs one part of loop.mjs against a daemon, and returns its figures.
func loop(t testbed.T, part string, nodeFlags ...string) (figures map[string]float64) {
	d := startDaemon(t)
	node := testbed.Command(t, "node", append(nodeFlags, testbed.Root(t, "host/bench/loop.mjs"), part, testbed.Plugin(t), d.Dir, d.URL)...)
	testbed.Check(t, json.Unmarshal([]byte(testbed.Output(t, node)), &figures))
	d.needAllRecorded(figures["turns"])
	return figures
}

// needAllRecorded makes sure that no hook was cheap because its event was dropped.
func (d *daemon) needAllRecorded(turns float64) {
	var status struct {
		Verdicts  struct{ Backed float64 }
		Producers []struct{ Lost int }
	}
	testbed.Wait(d.t, "every turn to be recorded", func() bool {
		if d.JSON(d.t, &status, "status"); status.Producers[0].Lost > 0 {
			d.t.Fatalf("%d events were dropped", status.Producers[0].Lost)
		}
		return status.Verdicts.Backed == turns
	})
}

func hooks(t testbed.T) {
	p50 := loop(t, "time")
	compare("a tool hook in a loop"+versusHTTP, "ms", p50["hook"], p50["http"], atMost(0.1))
	compare("agent_end with 5,000 messages, p50 / with 5", "ms", p50["long"], p50["short"], atMost(2))
}

func pluginMemory(t testbed.T) {
	// V8 doubles a busy thread's young generation when it likes, which says nothing of what the plugin holds.
	mb := loop(t, "memory", "--expose-gc", "--max-semi-space-size=2")
	compare("the plugin's memory after 1,000,000 hooks / after 100,000", "MB", mb["late"], mb["early"], atMost(1.05))
}

func inGateway(t testbed.T) {
	const warmUp, turns = 10, 60
	g := gateway.New(t)
	d := adopt(t, g.NewDaemon(t, unlimited))
	plugin := g.AddKept(t, d.Daemon, nil)
	samples := filepath.Join(t.TempDir(), "samples")
	g.Env = append(g.Env, "PROBE_SAMPLES="+samples, "PROBE_URL="+d.URL, "PROBE_TOKEN="+d.token, "PROBE_PLUGIN="+plugin)
	g.AddPlugin(t, "probe", testbed.Root(t, "host/bench/probe"), gateway.Object{})
	g.Start(t)
	n := 0
	play := func(chat string, turns int) (spent time.Duration) {
		for range turns {
			var steps []gateway.Step
			for range 5 {
				n++ // OpenClaw takes a repeated call for a loop
				steps = append(steps, gateway.Exec(fmt.Sprint("echo ", n)))
			}
			spent += g.Direct(chat).Send(t, "Work.", steps...)()
		}
		return spent
	}
	play("timed", warmUp)
	testbed.Check(t, os.Remove(samples))
	play("timed", turns)
	play("awaiting", warmUp)
	// The profiler runs from the first message in one chat to the first in the other.
	g.Direct("profile-on").Ask(t, "Begin.")
	profiled := play("profiled", turns)
	g.Direct("profile-off").Ask(t, "End.")
	d.needAllRecorded(2 * (warmUp + turns))
	testbed.Wait(t, "the profile", func() bool {
		text, _ := os.ReadFile(samples)
		return strings.Contains(string(text), "profile ")
	})

	text, err := os.ReadFile(samples)
	testbed.Check(t, err)
	took := map[string][]float64{}
	for line := range strings.Lines(string(text)) {
		var hook string
		var ms float64
		_, err := fmt.Sscan(line, &hook, &ms)
		testbed.Check(t, err)
		took[hook] = append(took[hook], ms)
	}
	tool := slices.Concat(took["before_tool_call"], took["after_tool_call"])
	compare("a tool hook in the gateway"+versusHTTP, "ms", quantile(tool, 0.5), quantile(took["http"], 0.5), atMost(0.05))
	compare("Kept's time on the gateway's thread / a five-tool turn", "ms", took["profile"][0]/turns, milliseconds(profiled)/turns, atMost(0.01))
	state("the prompt hook in the gateway, p50", "ms", quantile(took["before_prompt_build"], 0.5), forInformation)
}
