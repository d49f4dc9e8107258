package report

import (
	"cmp"
	"slices"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// maxSteps bounds a story. The log holds the rest.
const maxSteps = 2000

// Story is a commitment with its own entries and those of the turns that are its evidence.
type Story struct {
	Commitment
	// Why explains the verdict.
	Why   string `json:"why,omitempty"`
	Steps []Line `json:"steps"`
	// Spent is what those turns used, in all.
	Spent entry.Usage `json:"spent,omitzero"`
	// Cut says that the story has more steps than are shown.
	Cut bool `json:"cut,omitempty"`
}

// Cost says what its turns used. It is empty if none reported that.
func (s Story) Cost() string {
	if s.Spent == (entry.Usage{}) {
		return ""
	}
	return wording.Usage(s.Spent)
}

// Tell returns the story of a commitment, which may be named by its gate or its case too.
func Tell(s writer.Snapshot, id string) (Story, error) {
	if gate := s.FindGate(id); gate != nil {
		id = gate.Commitment
	} else if k := s.FindCase(id); k != nil {
		id = k.Item
	}
	c, err := work.Find(s, id)
	if err != nil {
		return Story{}, err
	}
	story := Story{Commitment: Of(s, c)}
	if story.Evidence != nil {
		story.Why = wording.Why(c.Evidence)
	}
	chains := []int64{c.Last}
	var unfinished []int64 // tool calls that their turn's end cut short
	for _, w := range s.EvidenceTurns(c.ID) {
		chains, story.Spent = append(chains, w.Turn.Last), story.Spent.Plus(w.Turn.Spent)
		for _, id := range w.Turn.Jobs { // a linked job is in the commitment's own entries, and a routine has no end
			if j := s.Job(id); c.Link(id) == nil && !j.Recurs && c.ID == w.Turn.ID {
				chains = append(chains, j.Last)
			}
		}
		for _, f := range w.Turn.Pending {
			if w.Turn.Outcome != "" {
				unfinished = append(unfinished, f.Seq)
			}
		}
	}
	for _, last := range chains {
		for e := range s.Chain(last) {
			if story.Cut = len(story.Steps) == maxSteps; story.Cut {
				break
			}
			step := lineOf(s, e)
			if story.Conversation == ledger.ErasedText {
				step.Conversation, step.Session, step.Run = "", "", ""
			}
			if slices.Contains(unfinished, e.Seq) {
				step.Says += ", whose outcome is unknown"
			}
			story.Steps = append(story.Steps, step)
		}
	}
	slices.SortFunc(story.Steps, func(a, b Line) int { return cmp.Compare(a.Seq, b.Seq) })
	return story, nil
}
