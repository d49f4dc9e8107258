package tool

import (
	"cmp"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// Committed is the result of casehub_commit.
type Committed struct {
	CommitmentID     string           `json:"commitmentId"`
	WatchdogDeadline time.Time        `json:"watchdogDeadline"`
	State            commitment.State `json:"state"`
	Task             string           `json:"task,omitempty"` // of work taken from a channel
}

var commit = &Tool{
	Name: "casehub_commit", Title: "Commit to later work",
	About: "Use when you promise work that will outlast this turn: you are woken when it falls due. " +
		"With channelId, takes up the next COMMAND on that channel or queue.",
	Params: []Param{
		agentID, prose("task", "what you will do, in one sentence"),
		{Name: "deadline", About: "when it is due, " + whenExamples},
		{Name: "channelId", About: `only to take up work that others posted: a channel such as "work/general"`},
	},
	Result: Committed{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		if a["channelId"] == "" {
			c, err := work.Commit(tx, by, a["task"], a["deadline"])
			return then(err, func() any { return Committed{c.ID, c.Due.At, c.State(), ""} })
		}
		c, err := work.TakeUp(tx, by, a["channelId"], a["task"], a["deadline"])
		return then(err, func() any {
			taken := Committed{c.ID, c.Due.At, c.State(), ""}
			if by.MaySeeClaimed(tx.Snapshot, c) {
				taken.Task = tx.Words(c.Terms.Task)
			}
			return taken
		})
	},
}

var done = &Tool{
	Name: "casehub_done", Title: "Report work done",
	About:  "Use when the work of a commitment is finished. The answer says whether the tools that ran bear that out.",
	Params: []Param{agentID, commitmentID, optional(prose("outcome", "what came of it"))},
	Result: work.Finished{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		return work.Done(tx, by, a["commitmentId"], a["outcome"])
	},
}

type declined struct {
	// Exactly one of these is given. A model takes "declined: false" to mean that its call was accepted.
	Declined     bool             `json:"declined,omitempty"`
	Escalated    bool             `json:"escalated,omitempty"`
	CommitmentID string           `json:"commitmentId"`
	State        commitment.State `json:"state"`
	Next         string           `json:"next,omitempty"`
}

var rejections = map[string]entry.Kind{"failed": entry.Failed, "withdrawn": entry.Cancelled}

var reject = &Tool{
	Name: "casehub_reject", Title: "Decline work",
	About: "Use when you cannot or will not do a commitment. It closes, and whoever asked is told why.",
	Params: []Param{
		agentID, commitmentID, prose("reason", "why you decline"),
		{Name: "as", About: "failed if you tried and could not; withdrawn if the person no longer wants it", Choices: []string{"declined", "failed", "withdrawn"}},
	},
	Result: declined{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Reject(tx, by, a["commitmentId"], a["reason"], cmp.Or(rejections[a["as"]], entry.Declined))
		return then(err, func() any {
			result := declined{Declined: !c.Live(), Escalated: c.Live(), CommitmentID: c.ID, State: c.State()}
			if c.Live() {
				result.Next = "The work is still open: only the owner can close it. They have your reason, and will decide. Tell the person so."
			}
			return result
		})
	},
}

type checkpointed struct {
	WatchdogReset bool      `json:"watchdogReset"`
	NewDeadline   time.Time `json:"newDeadline"`
	CommitmentID  string    `json:"commitmentId"`
}

var checkpoint = &Tool{
	Name: "casehub_checkpoint", Title: "Report progress",
	About:  "Use when a commitment is under way and needs more time. Your note is shown to you in later turns.",
	Params: []Param{agentID, commitmentID, prose("note", "what is done and what remains")},
	Result: checkpointed{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Checkpoint(tx, by, a["commitmentId"], a["note"])
		return then(err, func() any { return checkpointed{true, c.Due.At, c.ID} })
	},
}

type blocked struct {
	Blocked             bool      `json:"blocked"`
	NewWatchdogDeadline time.Time `json:"newWatchdogDeadline"`
	CommitmentID        string    `json:"commitmentId"`
	Status              string    `json:"status"` // blocked, or waiting
}

var block = &Tool{
	Name: "casehub_block", Title: "Wait for something",
	About: "Use when a commitment must wait for something outside your control. You are woken at blockedUntil, " +
		`or with "reply" wait for the person's answer.`,
	Params: []Param{
		agentID, commitmentID, prose("reason", "what you are waiting for"),
		{Name: "blockedUntil", About: `"reply", or when to look again, ` + whenExamples, Required: true},
	},
	Result: blocked{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Block(tx, by, a["commitmentId"], a["reason"], a["blockedUntil"])
		return then(err, func() any {
			return blocked{Blocked: true, NewWatchdogDeadline: cmp.Or(c.Wait.Until, c.Due.At), CommitmentID: c.ID, Status: c.Status()}
		})
	},
}

// then makes a result only of an act that succeeded.
func then(err error, result func() any) (any, error) {
	if err != nil {
		return nil, err
	}
	return result(), nil
}
