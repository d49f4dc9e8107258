package news

import (
	"fmt"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
)

// deeds words a claim by its effect, and the call that would fit it.
var deeds = map[effect.Effect]struct{ claimed, call string }{
	effect.Sends:     {claimed: "something was sent", call: "sends"},
	effect.Writes:    {claimed: "something was saved or changed", call: "writes"},
	effect.Tests:     {claimed: "tests were run or passed", call: "tests"},
	effect.Schedules: {claimed: "something was scheduled", call: "schedules"},
	effect.Other:     {claimed: "something was done", call: "changes anything"},
}

// Why gives the reason for a verdict.
func Why(ev *entry.Evidence) string {
	ended := map[entry.Verdict]string{entry.Backed: "succeeded", entry.Doubtful: "failed"}[ev.Verdict]
	deed := deeds[effect.Effect(ev.Claim)]
	switch {
	case ev.Verdict == entry.Unknown:
		return ev.Unseen
	case ev.Tool == commitment.JobTool && ev.Verdict == entry.Backed:
		return fmt.Sprintf("its job ended well (entry %d)", ev.Last)
	case ev.Tool == commitment.JobTool:
		return fmt.Sprintf("the job that it left did not do its work (entry %d)", ev.Last)
	case effect.Effect(ev.Claim) == claim.Unmade:
		return "a tool call was written out as text, and never made"
	case ev.Claim != "" && ev.Verdict == entry.Unbacked:
		return fmt.Sprintf("it says that %s, but no call that %s succeeded", deed.claimed, deed.call)
	case ev.Claim != "" && ev.Last == 0:
		return fmt.Sprintf("it says that %s, and the earlier call that would have done it %s", deed.claimed, ended)
	case ev.Claim != "":
		return fmt.Sprintf("it says that %s, and the last call that fits, %s, %s (entry %d)", deed.claimed, ev.Tool, ended, ev.Last)
	case ev.Looked:
		return "it only looked, and claims nothing more"
	case ev.Verdict == entry.Backed:
		return fmt.Sprintf("the last work tool, %s, succeeded (entry %d)", ev.Tool, ev.Last)
	case ev.Verdict == entry.Doubtful:
		return fmt.Sprintf("done was said, but the last work tool, %s, failed (entry %d)", ev.Tool, ev.Last)
	}
	return "the recorder was watching, and no work tool ran"
}
