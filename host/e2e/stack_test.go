package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kept/host/gateway"
	"kept/host/testbed"
)

type object = testbed.Object

// grace leaves a wake-up time to start on a loaded machine, and is what each expiry costs a test.
const grace = "15s"

// soon is a deadline that is still ahead when the daemon reads it.
const soon = "in 2 seconds"

// stack is a gateway with Kept's plugin, its daemon, and the ntfy server that gets the alerts.
type stack struct {
	gw     *gateway.Gateway
	daemon *testbed.Daemon
	ntfy   *testbed.Ntfy
	plugin string // its directory

	later []func(*testing.T) // for checkAgain
}

// newStack starts all but the gateway, whose configuration the caller may still change.
func newStack(t *testing.T, pluginConfig object) *stack {
	s := &stack{gw: gateway.New(t), ntfy: testbed.StartNtfy(t)}
	s.daemon = s.gw.NewDaemon(t, s.settings())
	s.daemon.Start(t)
	t.Cleanup(func() {
		if len(s.later) > 0 && !t.Failed() {
			t.Error("a check of alerts was made only once: the test needs `defer s.checkAgain(t)`")
		}
	})
	s.plugin = s.gw.AddKept(t, s.daemon, pluginConfig)
	return s
}

func (s *stack) settings() string {
	return fmt.Sprintf("grace = %q\nalert = [%q]", grace, s.ntfy.URL)
}

// detectRaces has the daemon run under the race detector from now on.
func (s *stack) detectRaces(t *testing.T) {
	t.Helper()
	s.daemon.Race = true
	s.daemon.Restart(t)
}

// start starts the gateway, and returns once the daemon has heard from this boot of it.
func (s *stack) start(t *testing.T) {
	t.Helper()
	boots := len(s.entries(t, "gateway.started", ""))
	s.gw.Start(t)
	s.waitEntries(t, "gateway.started", "", boots+1)
}

// run is a subtest that, if it fails, shows what the model and the gateway did in it.
func (s *stack) run(t *testing.T, name string, test func(*testing.T)) {
	t.Run(name, func(t *testing.T) {
		asked, process, printed := len(s.gw.Model.Requests("")), s.gw.Process, len(s.gw.Output())
		defer func() {
			if !t.Failed() {
				return
			}
			for _, r := range s.gw.Model.Requests("")[asked:] {
				t.Logf("%s step %d: %.600q %.400q", r.Session, r.Step, r.Prompt, r.Results[max(0, len(r.Results)-1):])
			}
			t.Logf("the gateway printed:\n%s", process.Output()[printed:])
			log, _ := s.daemon.Command(t, "log", "--limit", "30").CombinedOutput() // the daemon may be down
			t.Logf("the ledger ends:\n%s", log)
		}()
		test(t)
	})
}

// serveWith restarts the daemon with other settings until the test ends.
func (s *stack) serveWith(t *testing.T, settings string) {
	t.Helper()
	restart := func(settings string) {
		s.daemon.Configure(t, settings)
		s.daemon.Restart(t)
	}
	restart(settings)
	t.Cleanup(func() { restart(s.settings()) })
}

// stopDaemon stops the daemon. It is running again at the latest when the test ends.
func (s *stack) stopDaemon(t *testing.T) {
	t.Helper()
	s.daemon.Stop(t)
	t.Cleanup(func() {
		if s.daemon.Exited() {
			s.daemon.Start(t)
		}
	})
}

func pluginEntry(entry object) object {
	return object{"plugins": object{"entries": object{"kept": entry}}}
}

// reloadWith changes the plugin's config in the running gateway. nil removes a key.
func (s *stack) reloadWith(t *testing.T, config object) {
	t.Helper()
	s.gw.Reconfigure(t, pluginEntry(object{"config": config}))
}

// turn plays one turn, waits until the ledger has its end, and returns the reply.
func (s *stack) turn(t *testing.T, chat gateway.Chat, steps ...gateway.Step) string {
	t.Helper()
	ended := len(s.entries(t, "turn.completed", chat.Session))
	reply := chat.Ask(t, "Go ahead.", steps...)
	s.waitEntries(t, "turn.completed", chat.Session, ended+1)
	return reply
}

// promise has the agent commit to a task in a turn of its own, and returns the commitment.
func (s *stack) promise(t *testing.T, chat gateway.Chat, task, deadline string) testbed.Commitment {
	t.Helper()
	s.turn(t, chat, commit(task, deadline))
	return s.withTask(t, task)
}

func commit(task, deadline string) gateway.Step {
	return gateway.Kept("casehub_commit", object{"task": task, "deadline": deadline})
}

// done names no commitment, as a model that has lost the id would not.
var done = gateway.Kept("casehub_done", object{})

// silence is how a model tells OpenClaw that it has nothing to say.
var silence = gateway.Say("NO_REPLY")

// entries returns the entries of a kind in a conversation. Empty means any. A turn's end is left out until the reader
// has answered or failed, since only then has it had its effects.
func (s *stack) entries(t *testing.T, kind, conversation string) []testbed.Entry {
	t.Helper()
	all, read := s.daemon.Entries(t), map[string]bool{}
	for _, e := range all {
		read[e.Turn] = read[e.Turn] || e.Spent.For == "read"
	}
	return where(all, func(e testbed.Entry) bool {
		return (!e.Rereading || read[e.Turn]) && (kind == "" || e.Kind == kind) && (conversation == "" || e.Conversation == conversation)
	})
}

func (s *stack) waitEntries(t *testing.T, kind, conversation string, n int) {
	t.Helper()
	testbed.Wait(t, fmt.Sprintf("%d of %s in %s", n, kind, conversation), func() bool {
		return len(s.entries(t, kind, conversation)) >= n
	})
}

// about returns a commitment's entries of a kind.
func (s *stack) about(t *testing.T, id, kind string) []testbed.Entry {
	t.Helper()
	return where(s.entries(t, kind, ""), func(e testbed.Entry) bool { return e.Commitment == id })
}

// commitments returns those of a chat's conversation.
func (s *stack) commitments(t *testing.T, chat gateway.Chat) []testbed.Commitment {
	t.Helper()
	return where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Conversation == chat.Session })
}

func (s *stack) withTask(t *testing.T, task string) testbed.Commitment {
	t.Helper()
	return only(t, where(s.daemon.Commitments(t), func(c testbed.Commitment) bool { return c.Task == task }))
}

// lastRequest returns what the model was last asked in a chat's session.
func (s *stack) lastRequest(t *testing.T, chat gateway.Chat) gateway.Request {
	t.Helper()
	requests := s.gw.Model.Requests(chat.Session)
	if len(requests) == 0 {
		t.Fatalf("the model was never called in %s", chat.Session)
	}
	return requests[len(requests)-1]
}

// nextPrompt plays a turn in which the model does nothing, and returns its prompt.
func (s *stack) nextPrompt(t *testing.T, chat gateway.Chat) string {
	t.Helper()
	s.turn(t, chat)
	return s.lastRequest(t, chat).Prompt
}

// unprompted returns the prompts of a session's turns that no message of the test began.
func (s *stack) unprompted(session string) (prompts []string) {
	for _, r := range s.gw.Model.Requests(session) {
		if r.Step == 0 && r.Cue == "" && (r.Wake != "" || !strings.Contains(r.Prompt, "Go ahead.")) { // a wake-up quotes the request
			prompts = append(prompts, r.Prompt)
		}
	}
	return prompts
}

var uuidPattern = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

func where[E any](all []E, keep func(E) bool) []E {
	return slices.DeleteFunc(all, func(e E) bool { return !keep(e) })
}
