package report

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/text/query"
)

// Filter chooses commitments. All its parts must hold. With no state, verdict, search or All, it chooses live ones.
type Filter struct {
	All, Live    bool // Live leaves out the closed, whatever else is set
	Agent        string
	State        string // a state, or a live commitment's status
	Verdict      string
	Origin       string
	Search       string // words, each of which must be in the task, the notes or the outcome, or be its id
	NoTurns      bool
	Since, Until time.Time // of opening
	Before       int64     // a page's Next
	Limit        int
	// DownTo, if it is set, ends the page with the commitment that this entry opened, unless Limit does sooner.
	DownTo int64
}

// Page is commitments, newest first.
type Page struct {
	Commitments []Commitment `json:"commitments"`
	// Next is the Before of the page that follows, or 0.
	Next int64 `json:"next,omitempty"`
}

// Sizes of a page.
const (
	DefaultLimit = 50
	MaxLimit     = 1000
	// MaxList is the longest page of commitments. The longer a page, the less each of its rows costs to read.
	MaxList = 8000
	// maxPageWords, in bytes, ends a page of more than MaxLimit early.
	maxPageWords = 8 << 20
)

var (
	liveStates   = []string{"open", "acknowledged", "blocked", "denied", "unacknowledged", "job"}
	urgentStates = []string{"overdue", "checking", "gated", "escalated", "waiting"}
	closedStates = []string{"fulfilled", "declined", "failed", "cancelled", "expired"}
	verdicts     = []string{"backed", "doubtful", "unbacked", "unknown"}
)

// List returns one page of the commitments that f chooses.
func List(s writer.Snapshot, f Filter) (Page, error) {
	f.Agent, f.State, f.Verdict = party.Fold(f.Agent), party.Fold(f.State), party.Fold(f.Verdict)
	f.Origin, f.All = party.Fold(f.Origin), f.All || strings.TrimSpace(f.Search) != ""
	search, err := SearchFor(f.Search)
	page := Page{Commitments: []Commitment{}}
	if err = cmp.Or(f.check(), err); err != nil {
		return page, err
	}
	var last int64
	size, words := pageSize(f.Limit, MaxList), 0
	if size > MaxLimit {
		s.State = s.InBulk(view.Bulk{Chunk: size + 1, Turns: true})
	}
	for c := range s.Search(search, f.narrowest(), f.Before) {
		if c.Terms.OpenedAt.Before(f.Since) {
			break
		}
		var found *Commitment
		s.Isolate(c.ID, func() {
			if f.chooses(c) {
				found = new(Of(s, c))
			}
		})
		if found == nil {
			continue
		}
		if len(page.Commitments) == size || words > maxPageWords && size > MaxLimit || c.First < f.DownTo && last != 0 {
			page.Next = last
			break
		}
		page.Commitments, last = append(page.Commitments, *found), c.First
		words += len(found.Task) + len(found.Outcome) + len(found.Checkpoint)
	}
	return page, nil
}

func pageSize(limit, most int) int {
	if limit <= 0 {
		return DefaultLimit
	}
	return min(limit, most)
}

// SearchFor reads the words of a search. With none, it finds everything.
func SearchFor(typed string) (query.Query, error) {
	q, err := query.Parse(typed)
	if err != nil {
		return nil, refusal.New(refusal.InvalidArgument, "%v", err)
	}
	return q, nil
}

// Review is the state of what expired or is doubtful, and is not dealt with.
const Review = "review"

func (f Filter) check() error {
	oneOf := func(value, what string, choices ...string) error {
		if value == "" || slices.Contains(choices, value) {
			return nil
		}
		return refusal.New(refusal.InvalidArgument, "%s is not %s; use %s", display.Quote(value, 40), what, strings.Join(choices, ", "))
	}
	return cmp.Or(
		oneOf(f.State, "a state", slices.Concat(liveStates, urgentStates, closedStates, []string{Review})...),
		oneOf(f.Verdict, "a verdict", verdicts...),
		oneOf(f.Origin, "an origin", commitment.Origins()...),
	)
}

// narrowest is a short list that holds all that f chooses.
func (f Filter) narrowest() view.List {
	onlyPromises := f.NoTurns || f.Origin != "" && !commitment.KindOf(entry.Origin(f.Origin)).IsTurn()
	switch {
	case f.State == Review:
		return view.Review
	case slices.Contains(urgentStates, f.State):
		return view.Stuck(f.State)
	case f.Live || slices.Contains(liveStates, f.State) || !f.All && f.State+f.Verdict == "":
		return view.Live
	case onlyPromises:
		return view.Promises
	case f.Verdict != "":
		return view.Judged(entry.Verdict(f.Verdict))
	case f.State != "":
		return view.ClosedAs(commitment.State(strings.ToUpper(f.State)))
	case f.Agent != "":
		return view.AssignedTo(f.Agent)
	}
	return view.All
}

func (f Filter) chooses(c *commitment.Commitment) bool {
	return (f.Agent == "" || c.Holder.Agent == f.Agent) &&
		(f.State == "" || f.State == Review || strings.EqualFold(string(c.State()), f.State) || c.Status() == f.State) &&
		(f.Verdict == "" || !c.Live() && c.Evidence != nil && string(c.Evidence.Verdict) == f.Verdict) &&
		(f.Origin == "" || string(c.Terms.Origin) == f.Origin) && (!f.NoTurns || !c.Kind().IsTurn()) &&
		(f.Until.IsZero() || !c.Terms.OpenedAt.After(f.Until))
}
