package hooks

import "strings"

// countCommitments keeps the number of commitments that a turn's calls have made to outlive it.
func (t *turn) countCommitments(in *Envelope) {
	switch ownTool(in.Tool) {
	case "casehub_commit", "casehub_create_workitem", "casehub_queue", "casehub_open_case":
		t.commitments++
	case "casehub_block", "casehub_delegate", "casehub_escalate":
		t.commitments = max(t.commitments, 1)
	case "casehub_checkpoint":
		// A checkpoint does not make the turn's own commitment outlive it.
		if !t.opened || !strings.HasPrefix(t.id, in.Commitment) {
			t.commitments = max(t.commitments, 1)
		}
	case "casehub_done", "casehub_reject":
		t.commitments = max(t.commitments-1, 0)
	}
}
