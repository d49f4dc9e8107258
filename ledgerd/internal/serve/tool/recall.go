package tool

import (
	"cmp"
	"time"

	"kept/guest/when"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// maxRecalled bounds the tokens that an answer costs.
const maxRecalled = 10

type recalled struct {
	Results  []memory `json:"results"`
	Withheld string   `json:"withheld,omitempty"`
}

type memory struct {
	CommitmentID string           `json:"commitmentId"`
	Task         string           `json:"task"`
	State        commitment.State `json:"state"`
	Outcome      string           `json:"outcome"`
	ClosedAt     time.Time        `json:"closedAt,omitzero"`
}

var recall = &Tool{
	Name: "casehub_recall", Title: "Recall past work",
	About: "Use to find what you promised or did in earlier sessions. It gives the newest ten that hold every word.",
	Params: []Param{
		agentID, prose("query", "one or two distinctive words"),
		{Name: "since", About: `how far back, such as "7d" or "2027-03-11"`},
	},
	Result: recalled{},
	read: func(s writer.Snapshot, by work.Caller, a Args) (any, error) {
		var since time.Time
		if text := a["since"]; text != "" {
			var err error
			if since, err = when.Past(text, s.Local(), false); err != nil {
				return nil, refusal.New(refusal.InvalidArgument, "since: %v", err)
			}
		}
		found := recalled{Results: []memory{}, Withheld: withheld(s, by)}
		search, err := report.SearchFor(a["query"])
		if err != nil {
			return found, err
		}
		for c := range s.Search(search, view.All, 0) {
			if c.Terms.OpenedAt.Before(since) || len(found.Results) == maxRecalled {
				break
			}
			s.Isolate(c.ID, func() {
				if c.ID != by.Turn && !c.Kind().IsBallot() && by.MaySee(s, c) {
					found.Results = append(found.Results, memory{
						CommitmentID: c.ID, State: c.State(), ClosedAt: c.End.At, Task: display.Cut(s.Words(c.Name()), wire.MaxExcerpt),
						Outcome: display.Cut(s.Words(cmp.Or(c.End.Outcome, c.Notes.Reply, c.Notes.Latest)), wire.MaxExcerpt),
					})
				}
			})
		}
		return found, nil
	},
}
