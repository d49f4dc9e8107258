package prompt

import (
	"fmt"
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// maxCallsNamed is how many of the calls that were made for a request its wake-up names.
const maxCallsNamed = 20

// lacks says why the agent is woken for a request.
var lacks = map[observed.Lack]string{
	observed.NoAnswer:    "a person's message to you has had no answer",
	observed.NoResult:    "a person expects a result from you, and none has reached them",
	observed.Interrupted: "a restart ended your work on a person's message, and they have had no answer",
	observed.StepsLeft:   "your turn ended with steps of your plan left",
	observed.PartLeft:    "your reply may have left out a part of what a person asked",
}

// request is the beginning of the wake-up for a request. The plugin adds the person's own words, which the daemon does not have.
func (m Message) request(c *commitment.Commitment) []string {
	lines := []string{fmt.Sprintf("[Kept] Wake-up: %s. It is commitment %s.", lacks[c.Terms.Lack], c.ID)}
	if c.Notes.Request != "" {
		lines = append(lines, "Their message began: "+m.quote(c.Notes.Request, wire.MaxConversation))
	}
	if c.Notes.Part != "" {
		lines = append(lines, "The part: "+m.quote(c.Notes.Part, wire.MaxExcerpt))
	}
	if steps := wording.Steps(c); steps != "" {
		lines = append(lines, "Your plan has "+steps+". Keep it up to date.")
	}
	for _, link := range c.Jobs {
		lines = append(lines, wording.Job(m.Snapshot, link))
	}
	if done := m.doneAlready(c); done != "" {
		lines = append(lines, "Done already, and not to be repeated: "+done+".")
	}
	if c.Lack().OnlyLooks {
		return append(lines, "Read their whole message. Was that part wanted, and is it still undone? If so, you may only look, "+
			"test and write local files for it. Anything else is blocked: tell them that it is not done, and offer it.")
	}
	return append(lines, "If they still want it, do what is left and answer them now.")
}

// doneAlready names the calls for c that may have changed something. The ledger has them after a restart too.
func (m Message) doneAlready(c *commitment.Commitment) string {
	var calls []string
	for _, w := range m.EvidenceTurns(c.ID) {
		for e := range m.Chain(w.Turn.Last) {
			if e.Kind == entry.ToolCompleted && e.Work && e.Effect != effect.Looks && len(calls) < maxCallsNamed {
				calls = slices.Insert(calls, 0, fmt.Sprintf("%s (%s)", display.Quote(e.Tool, wire.MaxID), e.Outcome))
			}
		}
		if len(w.Turn.Pending) > 0 {
			calls = append(calls, display.Count(len(w.Turn.Pending), "call")+" whose end was not seen, so look first")
		}
	}
	return strings.Join(calls, ", ")
}
