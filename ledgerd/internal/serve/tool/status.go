package tool

import (
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// Owed is an agent's live commitments.
type Owed struct {
	Open  []OwedItem `json:"open"`
	Count int        `json:"count"`
}

// OwedItem is one live commitment. Its task is empty for a caller that may not see it.
type OwedItem struct {
	CommitmentID  string           `json:"commitmentId"`
	Task          string           `json:"task"`
	State         commitment.State `json:"state"`
	Deadline      time.Time        `json:"deadline"`
	WatchdogArmed bool             `json:"watchdogArmed"`
	Origin        entry.Origin     `json:"origin"`
	Status        string           `json:"status,omitempty"`
}

// ListOwed returns what the caller owes: the first limit commitments, most urgent first, and their count.
func ListOwed(s writer.Snapshot, by work.Caller, limit int) Owed {
	owed, room := Owed{Open: []OwedItem{}}, wire.MaxRequest
	for _, list := range []view.List{view.BallotsOf(by.Agent), view.OwedBy(by.Agent), view.InTurnOf(by.Agent)} {
		owed.Count += s.Len(list)
		for c := range s.In(list) {
			if len(owed.Open) == limit {
				break
			}
			var task string
			s.Isolate(c.ID, func() { task = visible(s, by, c, c.Terms.Task) })
			if room -= len(task); room < 0 { // an agent in a loop can owe more text than the daemon has memory
				task = display.Cut(task, wire.MaxExcerpt)
			}
			owed.Open = append(owed.Open, OwedItem{
				CommitmentID: c.ID, Task: task, State: c.State(), Deadline: c.Due.At, Origin: c.Terms.Origin, Status: c.Status(),
				WatchdogArmed: c.Wait.On != commitment.OnPerson && c.Wait.On != commitment.AtGate,
			})
		}
	}
	return owed
}

func visible(s writer.Snapshot, by work.Caller, c *commitment.Commitment, ref entry.Ref) string {
	if by.MaySee(s, c) {
		return s.Words(ref)
	}
	return ""
}

// standing is the result of casehub_status: the first fields with an id, the last three without.
type standing struct {
	ID             string        `json:"id,omitempty"`
	Kind           string        `json:"kind,omitempty"`
	State          string        `json:"state,omitempty"`
	Status         string        `json:"status,omitempty"`
	Obligor        string        `json:"obligor,omitempty"`
	Deadline       time.Time     `json:"deadline,omitzero"`
	PendingActions []string      `json:"pendingActions,omitzero"`
	Task           string        `json:"task,omitempty"`
	Checkpoint     string        `json:"checkpoint,omitempty"`
	Question       string        `json:"question,omitempty"`
	Outcome        string        `json:"outcome,omitempty"`
	Verdict        entry.Verdict `json:"verdict,omitempty"`
	Counts         string        `json:"counts,omitempty"`
	Stage          string        `json:"stage,omitempty"`
	CommitmentID   string        `json:"commitmentId,omitempty"` // behind a case's stage, a gate or a ballot
	Options        []string      `json:"options,omitempty"`
	work.Result
	Withheld string `json:"withheld,omitempty"`

	Open    []OwedItem      `json:"open,omitzero"`
	Count   *int            `json:"count,omitempty"`
	Budgets []report.Budget `json:"budgets,omitempty"`
}

// maxListed keeps an answer within what a model can use.
const maxListed = 100

var status = &Tool{
	Name: "casehub_status", Title: "Look up work",
	About:  "Use to list what you owe or, with an id, to see where a commitment, case, gate or broadcast stands.",
	Params: []Param{agentID, {Name: "commitmentId", About: "the id of a commitment, work item, case, gate or broadcast"}},
	Result: standing{},
	read: func(s writer.Snapshot, by work.Caller, a Args) (any, error) {
		id := a["commitmentId"]
		if id == "" {
			owed := ListOwed(s, by, maxListed)
			return standing{Open: owed.Open, Count: &owed.Count, Budgets: report.Budgets(s, by.Agent), Withheld: withheld(s, by)}, nil
		}
		st, c, err := lookUp(s, id)
		if err != nil {
			return nil, err
		}
		if !reaches(s, by, c) {
			return nil, refusal.New(refusal.Unauthorized, "%s belongs to another gateway's agents", display.Quote(id, 80))
		}
		st.Obligor, st.Deadline, st.PendingActions = c.Holder.Agent, c.Due.At, pendingActions(c)
		st.Task, st.Checkpoint, st.Outcome = visible(s, by, c, c.Terms.Task), visible(s, by, c, c.Notes.Latest), visible(s, by, c, c.End.Outcome)
		st.Status, st.Question, st.Withheld = c.Status(), visible(s, by, c, c.Wait.Question), withheld(s, by)
		switch {
		case !by.MaySee(s, c):
		case c.Kind().IsBallot():
			st.Options = work.Options(s, c)
			if gate := s.Gate(c.Poll.Gate); gate != nil && c.Live() { // the report that is to be reviewed
				st.Outcome = s.Words(s.Entry(gate.Claim).Text)
			}
		case c.Votes.Ballots != nil:
			st.Result = work.Count(s, c)
		}
		if c.Evidence != nil && !c.Kind().Vote {
			st.Verdict, st.Counts = c.Evidence.Verdict, c.Evidence.Counts()
		}
		return st, nil
	},
}

var gateStates = map[entry.Kind]string{
	"": "PENDING", entry.GateApproved: "APPROVED", entry.GateDenied: "DENIED", entry.GateReplaced: "REPLACED",
}

// lookUp returns what id names, and the commitment that stands behind it.
func lookUp(s writer.Snapshot, id string) (standing, *commitment.Commitment, error) {
	if k := s.FindCase(id); k != nil {
		return standing{ID: k.ID, Kind: "case", State: k.State, Stage: k.Plan.Stages[k.Stage-1].Name, CommitmentID: k.Item}, s.Commitment(k.Item), nil
	}
	if g := s.FindGate(id); g != nil {
		return standing{ID: g.ID, Kind: "gate", State: gateStates[g.Decision], CommitmentID: g.Commitment}, s.Commitment(g.Commitment), nil
	}
	c, err := work.Find(s, id)
	if err != nil {
		return standing{}, nil, err
	}
	st := standing{ID: c.ID, Kind: "commitment", State: string(c.State())}
	switch {
	case c.Kind().Posted:
		st.Kind = "workitem"
	case c.Kind().Vote:
		st.Kind, st.CommitmentID = string(c.Terms.Origin), c.Poll.For
	}
	return st, c, nil
}

// reaches reports whether c is any business of the caller's site.
func reaches(s writer.Snapshot, by work.Caller, c *commitment.Commitment) bool {
	atSite := func(p string) bool { return party.IsAgent(p) && party.Site(p) == party.Site(by.Agent) }
	return c.Involves(by.Agent) || atSite(c.Holder.Agent) || slices.ContainsFunc(c.Route.Former, atSite) ||
		slices.Contains(s.Config.Channels(by.Agent), c.Route.Channel) || (!party.IsAgent(c.Holder.Agent) && party.Site(by.Agent) == "")
}

// pendingActions says what has to happen next.
func pendingActions(c *commitment.Commitment) []string {
	_, queued := party.AsQueue(c.Holder.Agent)
	switch {
	case c.Gate.Step == commitment.AtCheck:
		return []string{"the check runs"}
	case c.TakesVotes():
		return []string{"the agents that were asked answer"}
	case c.Gate.ID != "":
		return []string{"the operator approves or denies gate " + c.Gate.ID}
	case !c.Live():
		return []string{}
	case c.Kind().IsBallot():
		return []string{"casehub_vote", "casehub_reject"}
	case c.Holder.Agent == party.Operator:
		return []string{"the operator finishes, assigns or cancels it"}
	case c.Wait.On == commitment.OnPerson:
		return []string{"the person answers"}
	case queued:
		return []string{"a member claims it with casehub_commit and channelId " + c.Route.Channel}
	}
	return []string{"casehub_done", "casehub_checkpoint", "casehub_block", "casehub_reject", "casehub_escalate", "casehub_delegate"}
}
