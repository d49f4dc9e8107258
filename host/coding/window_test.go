//go:build matrix

package coding

import (
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

func (a *Agent) waitForWake(t *testing.T, about string) {
	t.Helper()
	testbed.Wait(t, "a wake-up about "+about, func() bool {
		return slices.ContainsFunc(a.Model.Requests(""), func(r gateway.Request) bool { return strings.Contains(r.Wake, about) })
	})
}

func TestAnOpenWindow(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "grace = \"15s\"\n[coding]\nreader = false")
		a.Model.Woken("check the disk", run("df ."), Kept("casehub_done", gateway.Object{"agentId": name}), say("The disk has room."))
		w := a.Open(t, "Mind the disk.", say("I'll check the disk in 4 seconds."))
		a.waitForRows(t, "", "spoken OPEN")
		a.Daemon.Run(t, "stop") // a session can still be woken after a restart
		testbed.Output(t, a.Ledgerd("start"))
		w.WaitFor(t, "The disk has room.")
		w.WaitFor(t, "[Kept] Wake-up")
		a.waitForRows(t, "", "spoken FULFILLED backed")

		w.Type(t, "Something long.", run("sleep 60"))
		a.waitForRows(t, "", "spoken FULFILLED backed", "turn OPEN")
		w.Press(t, "\x1b")
		a.waitForRows(t, "", "spoken FULFILLED backed", "turn CANCELLED")
		a.expectNoAlert(t)

		// With no receiver, an alert is shown at the next prompt.
		a.Daemon.Run(t, "ask", name, "water the plants", "--due", "1s")
		testbed.Wait(t, "an alert", func() bool {
			return slices.ContainsFunc(a.Daemon.Entries(t), func(e testbed.Entry) bool { return e.Alert != "" })
		})
		w.Type(t, "Something else.")
		w.WaitFor(t, "water the plants")

		w.Kill()
		testbed.Wait(t, "the session's end", func() bool {
			return slices.ContainsFunc(a.Daemon.Entries(t), func(e testbed.Entry) bool { return e.Cause == "vanished" })
		})
	})
}

func TestTheEndOfABackgroundCommandIsTold(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "[coding]\nreader = false")
		a.Model.Unprompted("", say("The build has finished.")) // Claude Code starts that turn itself
		a.Model.Woken("tell you", Kept("casehub_done", gateway.Object{"agentId": name}), say("The build has finished."))
		w := a.Open(t, "Build it.", Background("sleep 3"), say("I'll tell you when the build is done."))
		w.WaitFor(t, "The build has finished.")
		a.waitForRows(t, "", "turn FULFILLED backed", "spoken FULFILLED backed")
		woken := slices.ContainsFunc(a.Model.Requests(""), func(r gateway.Request) bool { return r.Wake != "" })
		if woken != (name == Codex) {
			t.Errorf("Kept woke it: %v", woken)
		}
	})
}

func TestTheReaderWakesAWindow(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "")
		const reply = "Alle Tests sind grün."
		a.Model.Reads(reply, say(`{"faults": [{"kind": "claim", "quote": "`+reply+`"}]}`))
		a.breakTests(t)
		a.Run(t, "Nobody is there.", runTests, say(reply)).expect(t, 2, reply)

		a.Open(t, "Bitte testen.", runTests, say(reply))
		a.waitForWake(t, reply)
		reads := a.Model.Readings()
		if strings.Contains(reads[0].Body, "Nobody is there") {
			t.Error("a headless run was read")
		}
		expectIn(t, reads[0].Body, "Bitte testen", "make test")
		if tools := slices.DeleteFunc(reads[0].Tools, func(tool string) bool { return tool == "apply_patch" || tool == "" }); len(tools) > 0 {
			t.Errorf("the reader was offered %q", tools) // Codex always offers a patch, which its sandbox then refuses
		}
		expectIn(t, a.Daemon.Run(t, "spend", "--by", "routine"), "reader")
	})
}

func TestAPartLeftOutIsWokenForAndNotStored(t *testing.T) {
	eachProgram(t, func(t *testing.T, name string) {
		a := Connected(t, name, "")
		const part, reply = "Order the marmalade.", "That is the list."
		a.Model.Reads(reply, say(`{"faults": [{"kind": "part", "quote": "`+part+`"}]}`))
		w := a.Open(t, "List the files. "+part, run("ls"), say(reply))
		a.waitForWake(t, part)
		a.expectNotOnDisk(t, "marmalade")
		if w.WaitFor(t, "[Kept] Wake-up"); name == Codex && strings.Contains(w.Screen(), "They had written") {
			t.Error("the request was on the command line of codex queue")
		}
	})
}
