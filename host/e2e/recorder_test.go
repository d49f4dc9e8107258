package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

var gates = []object{
	{"tool": "exec", "pattern": "touch blocked", "action": "block", "reason": "not on this machine"},
	{"tool": "exec", "pattern": "touch (denied|approved)", "reason": "a person must agree"},
}

const marker = "MARKER"

// markedReply is a claim, which the turn's command backs.
const markedReply = "I've saved the " + marker + "-reply."

// markedTurn has a marker in everything that a turn can carry.
var markedTurn = []gateway.Step{
	gateway.Call("read", object{"path": marker + "-error.txt"}),
	gateway.Call("exec", object{
		"command": "perl -e 'print q(" + marker + "-argument)'",
		"env":     object{"sessionKey": marker + "-session", "runId": marker + "-run"},
	}),
	gateway.Say(markedReply),
}

func (s *stack) nothingLeaks(t *testing.T) {
	chat := s.gw.Direct("secretive")
	play := func() {
		equal(t, "reply", chat.Ask(t, marker+"-prompt", markedTurn...), markedReply)
		holds(t, strings.Join(s.lastRequest(t, chat).Results, "\n"), marker+"-error", marker+"-argument")
	}
	play()
	s.waitEntries(t, "turn.completed", chat.Session, 1)
	c := only(t, s.commitments(t, chat))
	holds(t, s.daemon.Run(t, "show", c.ID), "main", "read", "failed", "exec")
	daemonLog := s.daemon.Process

	s.stopDaemon(t)
	before := strings.Count(s.written(t), "turn.completed")
	play()
	testbed.Wait(t, "the turn to be on disk", func() bool { return strings.Count(s.written(t), "turn.completed") > before })
	lacks(t, s.written(t), marker)
	s.daemon.Start(t)
	s.waitEntries(t, "turn.completed", chat.Session, 2)

	s.reloadWith(t, object{"mode": "capture"})
	defer s.reloadWith(t, object{"mode": nil})
	play()
	testbed.Wait(t, "the turn to be captured", func() bool { return strings.Contains(s.written(t), `"hook":"agent_end"`) })

	lacks(t, s.written(t)+s.daemon.Run(t, "log", "--all", "--json")+daemonLog.Output()+s.daemon.Output()+s.pluginLog(), marker)
	equal(t, "turns recorded", len(s.entries(t, "turn.completed", chat.Session)), 2)
}

// written returns the contents of every file of the plugin's and the daemon's.
func (s *stack) written(t *testing.T) string {
	t.Helper()
	var all strings.Builder
	testbed.Check(t, filepath.WalkDir(s.daemon.Dir, func(path string, file fs.DirEntry, err error) error {
		if err == nil && file.Type().IsRegular() {
			text, _ := os.ReadFile(path) // it may have just been replaced
			all.WriteString(strings.TrimRight(string(text), "\x00"))
		}
		return err
	}))
	return all.String()
}

// pluginLog returns the lines of the gateway's output that are Kept's.
func (s *stack) pluginLog() string {
	return strings.Join(where(strings.Split(s.gw.Output(), "\n"), func(line string) bool {
		return strings.Contains(line, "kept:") || strings.Contains(line, "[kept]")
	}), "\n")
}

func (s *stack) gatesWithoutDaemon(t *testing.T) {
	chat := s.gw.Direct("reckless")
	s.stopDaemon(t)
	dir := t.TempDir()
	touch := func(name string) gateway.Step { return gateway.Exec("cd '" + dir + "' && touch " + name) }
	ran := func() string {
		files, err := fs.Glob(os.DirFS(dir), "*")
		testbed.Check(t, err)
		return strings.Join(files, " ")
	}
	finished := chat.Send(t, "Work.", touch("blocked"), touch("denied"), touch("approved"), touch("harmless"))
	for _, decision := range []string{"deny", "allow-once"} {
		var pending []struct {
			ID      string
			Request struct{ Description string }
		}
		testbed.Wait(t, "a request for approval", func() bool {
			s.gw.RPC(t, "plugin.approval.list", object{}, &pending)
			return len(pending) > 0
		})
		holds(t, only(t, pending).Request.Description, "a person must agree")
		equal(t, "what ran before the decision", ran(), "")
		s.gw.RPC(t, "plugin.approval.resolve", object{"id": pending[0].ID, "decision": decision}, nil)
	}
	finished()

	equal(t, "what ran", ran(), "approved harmless")
	holds(t, s.lastRequest(t, chat).Results[0], "not on this machine")

	s.daemon.Start(t)
	s.waitEntries(t, "turn.completed", chat.Session, 1)
	equal(t, "gated actions", len(s.entries(t, "action.gated", chat.Session)), 3)
	var decisions []string
	for _, e := range s.entries(t, "action.decided", chat.Session) {
		decisions = append(decisions, e.Outcome+" ("+e.Cause+")")
	}
	equal(t, "decisions", strings.Join(decisions, ", "), "denied (blocked), denied (deny), approved (allow-once)")
}

// kinds lists the recorder's entries about a conversation's turns.
func (s *stack) kinds(t *testing.T, chat gateway.Chat) string {
	t.Helper()
	var kinds strings.Builder
	for _, e := range s.entries(t, "", chat.Session) {
		if strings.HasPrefix(e.Kind, "turn.") || strings.HasPrefix(e.Kind, "tool.") {
			kinds.WriteString(e.Kind + " ")
		}
	}
	return kinds.String()
}

const (
	oneTool     = "tool.requested tool.completed "
	oneToolTurn = "turn.started " + oneTool + "turn.completed "
)

func (s *stack) reload(t *testing.T) {
	chat := s.gw.Direct("reloading")
	boots := len(s.entries(t, "gateway.started", ""))
	noticed := make(chan struct{})
	finished := chat.Send(t, "Work.", gateway.Exec("true"), gateway.After(noticed, gateway.Say("Done.")))
	s.waitEntries(t, "tool.completed", chat.Session, 1)
	applied := s.gw.TryReconfigure(t, pluginEntry(object{"config": object{"queueCapacity": 256}}))
	equal(t, "OpenClaw reloads the plugin in mid-turn", applied, false)
	close(noticed)
	finished()
	s.reloadWith(t, object{"queueCapacity": 256})
	holds(t, s.written(t), `"queueCapacity":256`)
	s.waitEntries(t, "turn.completed", chat.Session, 1)
	s.turn(t, chat, gateway.Exec("true"))

	equal(t, "events", s.kinds(t, chat), oneToolTurn+oneToolTurn)
	equal(t, "threads", s.gw.Direct(gateway.Owner).Ask(t, "/workers"), "workers: 1")
	equal(t, "boots", len(s.entries(t, "gateway.started", "")), boots)
	equal(t, "reloads that were taken for a kill", s.killsNoticed(t), 0)
	for _, c := range s.commitments(t, chat) {
		equal(t, "state", c.State, "FULFILLED")
	}
}
