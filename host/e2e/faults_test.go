package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

// worksDespite checks that a turn's tool runs and its reply arrives, and that the plugin names cause.
func (s *stack) worksDespite(t *testing.T, cause string) {
	t.Helper()
	chat := s.gw.Direct("unbothered")
	equal(t, "reply", chat.Ask(t, "Work.", gateway.Exec("echo ran"), gateway.Say("Done.")), "Done.")
	holds(t, only(t, s.lastRequest(t, chat).Results), "ran")
	testbed.Wait(t, "stderr to name "+cause, func() bool { return strings.Contains(s.pluginLog(), cause) })
}

func (s *stack) recorderFaults(t *testing.T) {
	s.reloadWith(t, object{"recorderFault": true})
	s.worksDespite(t, "recorderFault")

	// Not even root can make a directory inside a file.
	s.reloadWith(t, object{"recorderFault": nil, "logRoot": filepath.Join(os.DevNull, "logs")})
	s.worksDespite(t, os.DevNull)

	s.reloadWith(t, object{"logRoot": nil})
	chat := s.gw.Direct("recovered")
	s.turn(t, chat, gateway.Exec("true"))
	equal(t, "events once the faults are gone", s.kinds(t, chat), oneToolTurn)
}

func (s *stack) workerAndSpoolFaults(t *testing.T) {
	s.stopDaemon(t)
	var backlog strings.Builder
	for seq := 1; backlog.Len() < 16<<20; seq++ {
		fmt.Fprintf(&backlog, `{"boot":"earlier","event":{"seq":%d,"at":1,"kind":"gateway.stopped","padding":"%65536s"}}`+"\n", seq, "")
	}
	testbed.Check(t, os.WriteFile(filepath.Join(s.daemon.Dir, "spool.jsonl"), []byte(backlog.String()), 0o600))

	// The next worker finds that spool.
	equal(t, "ended", s.gw.Direct(gateway.Owner).Ask(t, "/workers end"), "workers: 1")
	s.worksDespite(t, "worker died")
	s.worksDespite(t, "spool.jsonl is full")

	s.daemon.Start(t)
	testbed.Wait(t, "the gap", func() bool {
		return slices.ContainsFunc(s.entries(t, "gap", ""), func(e testbed.Entry) bool { return e.Cause == "spool_full" })
	})
	chat := s.gw.Direct("drained")
	s.turn(t, chat, gateway.Exec("true"))
	equal(t, "events once the spool is sent", s.kinds(t, chat), oneToolTurn)
}

func (s *stack) noConversationAccess(t *testing.T) {
	const setting = "allowConversationAccess"
	s.gw.Reconfigure(t, pluginEntry(object{"hooks": object{setting: nil}}))
	defer s.gw.Reconfigure(t, pluginEntry(object{"hooks": object{setting: true}}))
	alerts := len(s.entries(t, "alert.raised", ""))

	chat := s.gw.Direct("unseen")
	for range 3 {
		s.turn(t, chat, gateway.Exec("true"))
	}
	fulfilled := where(s.commitments(t, chat), func(c testbed.Commitment) bool { return c.State == "FULFILLED" })
	equal(t, "fulfilled turns", len(fulfilled), 3)
	equal(t, "alerts", len(s.entries(t, "alert.raised", "")), alerts)
	s.noAlertAbout(t, fulfilled)
	testbed.Wait(t, "status to name the setting", func() bool { return strings.Contains(s.daemon.Run(t, "status"), setting) })
	holds(t, only(t, failures(doctor(t, s.gw, testbed.Ledgerd(t)))).Cure, setting)
}

func (s *stack) outage(t *testing.T) {
	// Each turn is older than this by the time that the daemon hears of it.
	s.serveWith(t, s.settings()+"\nturn_ttl = '5s'")
	alerts := len(s.entries(t, "alert.raised", ""))
	for _, name := range []string{"outage", "outage-and-restart"} {
		chat := s.gw.Direct(name)
		s.daemon.Stop(t)
		for n := range 10 {
			if n == 5 && name == "outage-and-restart" {
				s.gw.Stop(t)
				s.gw.Start(t)
			}
			chat.Ask(t, "Work.", gateway.Exec("true"))
		}
		s.daemon.Start(t)

		s.waitEntries(t, "turn.completed", chat.Session, 10)
		equal(t, name+": events", s.kinds(t, chat), strings.Repeat(oneToolTurn, 10))
		fulfilled := where(s.commitments(t, chat), func(c testbed.Commitment) bool { return c.State == "FULFILLED" })
		equal(t, name+": fulfilled turns", len(fulfilled), 10)
		equal(t, name+": alerts", len(s.entries(t, "alert.raised", "")), alerts)
		s.noAlertAbout(t, fulfilled)
	}
}

func (s *stack) killsNoticed(t *testing.T) int {
	t.Helper()
	return len(where(s.entries(t, "gap", ""), func(e testbed.Entry) bool { return e.Cause == "unclean_stop" }))
}

func (s *stack) killedInMidTool(t *testing.T) {
	chat := s.gw.Direct("crashing")
	before := s.promise(t, chat, "archive the mailbox", "in 8 hours")
	chat.Send(t, "Work.", gateway.Call("exec", object{"command": "sleep 30", "yieldMs": 30_000}))
	var dead string
	testbed.Wait(t, "the tool to start", func() bool {
		for _, e := range s.entries(t, "tool.requested", chat.Session) {
			if e.Tool == "exec" {
				dead = e.Turn
			}
		}
		return dead != ""
	})
	earlier := s.killsNoticed(t)
	s.gw.Kill()
	s.daemon.Restart(t)
	s.start(t)

	s.waitAbout(t, dead, "commitment.unfinished")
	s.daemon.WaitState(t, dead, "FULFILLED") // by the turn that OpenClaw resumes, or else by a wake-up
	equal(t, "gaps for the kill", s.killsNoticed(t)-earlier, 1)
	equal(t, "the explicit commitment", s.daemon.Commitment(t, before.ID), before)
	holds(t, s.daemon.Run(t, "show", dead), "unknown")
	s.noAlert(t, dead)
}

// missingGuest needs a gateway that was started without guest.wasm, and leaves it with no gates.
func (s *stack) missingGuest(t *testing.T) {
	chat := s.gw.Direct("unguarded")
	chat.Ask(t, "Work.", gateway.Exec("echo $((6*7))00"))
	result := only(t, s.lastRequest(t, chat).Results)
	lacks(t, result, "4200")
	holds(t, result, "gates")

	s.reloadWith(t, object{"gates": nil})
	s.worksDespite(t, "guest.wasm cannot start: ENOENT")

	testbed.Check(t, os.WriteFile(filepath.Join(s.plugin, "guest.wasm"), []byte(trappingGuest), 0o600))
	s.reloadWith(t, object{"queueCapacity": 200})
	s.worksDespite(t, "guest.wasm cannot start: unreachable")
}

// (module (func (export "configure") (export "handle") unreachable))
const trappingGuest = "\x00asm\x01\x00\x00\x00" + "\x01\x04\x01\x60\x00\x00" + "\x03\x02\x01\x00" +
	"\x07\x0f\x01\x0b_initialize\x00\x00" + "\x0a\x05\x01\x03\x00\x00\x0b"

// noHooks leaves the plugin turned off.
func (s *stack) noHooks(t *testing.T) {
	const task = "mail the parcel"
	s.gw.Reconfigure(t, pluginEntry(object{"enabled": false}))
	s.gw.Direct("unhooked").Ask(t, "Work.", commit(task, "in 8 hours"), gateway.Exec("true"), func(r gateway.Request) gateway.Answer {
		return gateway.Kept("casehub_done", object{"commitmentId": uuidPattern.FindString(r.Results[0])})(r)
	})

	c := s.withTask(t, task)
	equal(t, "commitment", c.State+" "+c.Verdict, "FULFILLED unknown")
	equal(t, "identity", only(t, s.about(t, c.ID, "commitment.fulfilled")).Identity, "claimed")
	holds(t, fmt.Sprint(failures(doctor(t, s.gw, testbed.Ledgerd(t)))), "hooks are not arriving")
}
