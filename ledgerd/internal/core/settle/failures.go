package settle

import (
	"slices"

	"kept/guest/claim"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
)

// failureIsHandled reports whether the failure of the call that decided a verdict needs no person. It needs none if they were
// told of it, if the turn got past it, or if something else answers for it: a promise, a routine, or a sub-agent's parent.
func (end ended) failureIsHandled(evidence *entry.Evidence) bool {
	ev := end.event
	if !commitment.DecidingCallFailed(evidence) {
		return false
	}
	if j := end.ranFor(); j != nil && j.Recurs {
		return true
	}
	if evidence.Claim != "" || len(ev.Faults) > 0 || !ev.Replied {
		return false
	}
	gotPast := slices.ContainsFunc(end.turn.Calls, func(c claim.Call) bool { return c.Seq > evidence.Last && c.Outcome == claim.OK && !c.Aside })
	return ev.ByReader || ev.Setback || gotPast || ev.Promise != nil || end.leavesJob() || end.turn.Trigger == wire.TriggerSubagent
}
