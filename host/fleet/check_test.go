package fleet

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"kept/host/testbed"
)

// Each run of the check notes its daemon and itself, and waits for a file.
func TestOneDaemonRunsACheckAndAnotherRepeatsIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	script := `cd "$0"; sleep 600 & echo $PPID $! >> runs; until [ -e go ]; do sleep 0.1; done`
	f := newFleet(t, testbed.StartPostgres(t), 2, fmt.Sprintf("[[gate]]\ncheck = ['sh', '-c', '%s', %q]", script, dir))
	runs := func() []string {
		text, _ := os.ReadFile(filepath.Join(dir, "runs"))
		return strings.Fields(string(text))
	}
	agent := f.daemons[0].MCP(t)
	id := agent.Call(t, "casehub_commit", object{"agentId": "main", "task": "deploy"})["commitmentId"].(string)
	gate := agent.Call(t, "casehub_done", object{"agentId": "main", "check": []string{"true"}})["gateId"].(string)
	testbed.Wait(t, "the check", func() bool { return len(runs()) > 0 })

	token := f.daemons[1].AgentToken(t)
	refused(t, post(t.Context(), f.daemons[1].URL+"/v1/commitments/"+gate+"/approve", token, object{}, &object{}), "FORBIDDEN")
	_, err := agent.Try(t.Context(), "casehub_vote", object{"agentId": "other", "commitmentId": id, "choice": "approve"})
	refused(t, err, "COMMITMENT_UNAUTHORIZED")

	runner, other := f.daemons[0], f.daemons[1]
	if runs()[0] != fmt.Sprint(runner.PID()) {
		runner, other = other, runner
	}
	equal(t, "words about runs", len(runs()), 2)
	runner.Kill()
	testbed.Wait(t, "the second run", func() bool { return len(runs()) == 4 })
	equal(t, "its daemon", runs()[2], fmt.Sprint(other.PID()))
	testbed.Check(t, os.WriteFile(filepath.Join(dir, "go"), nil, 0o600))
	other.WaitState(t, id, "FULFILLED")

	equal(t, "results", strings.Count(other.Run(t, "log", "--json", "--all"), `"gate.checked"`), 1)
	for _, child := range []string{runs()[1], runs()[3]} {
		testbed.Wait(t, "the end of process "+child, func() bool {
			state, _ := exec.CommandContext(t.Context(), "ps", "-o", "stat=", "-p", child).Output()
			return len(state) == 0 || state[0] == 'Z'
		})
	}
}
