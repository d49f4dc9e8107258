package hooks

import (
	"slices"
	"strings"

	"kept/guest/wire"
)

// maxProcesses bounds the background commands that one turn is watched for.
const maxProcesses = 16

// backing is what a turn has left behind to make later work happen.
type backing struct {
	commitments int      // that outlive the turn
	scheduled   bool     // a cron job or a sub-agent
	processes   []string // commands still running
}

// automatic reports whether something other than a commitment will bring the agent back.
func (b *backing) automatic() bool {
	return b.scheduled || len(b.processes) > 0
}

// noteBacking gives a call whose outcome is unknown the benefit of the doubt: a false alarm is worse than a miss.
func (t *turn) noteBacking(in *Envelope, outcome wire.Outcome) {
	b := &t.backing
	if isShell(in.Tool) || in.Tool == "process" {
		if in.Process != "" && in.Status != "" {
			b.processes = slices.DeleteFunc(b.processes, func(id string) bool { return id == in.Process })
		}
		if outcome == wire.Running && len(b.processes) < maxProcesses {
			b.processes = append(b.processes, in.Process)
		}
	}
	if outcome == wire.Failed {
		return
	}
	switch in.Tool {
	case spawnTool:
		b.scheduled = true
	case "automations", "cron":
		b.scheduled = b.scheduled || slices.Contains([]string{"add", "update", "run", "wake", "next_check"}, in.Action)
	}
	switch ownTool(in.Tool) {
	case "casehub_commit", "casehub_create_workitem", "casehub_queue", "casehub_open_case":
		b.commitments++
	case "casehub_block", "casehub_delegate", "casehub_escalate":
		b.commitments = max(b.commitments, 1)
	case "casehub_checkpoint":
		// A checkpoint does not make the turn's own commitment outlive it.
		if !t.opened || !strings.HasPrefix(t.id, in.Commitment) {
			b.commitments = max(b.commitments, 1)
		}
	case "casehub_done", "casehub_reject":
		b.commitments = max(b.commitments-1, 0)
	}
}
