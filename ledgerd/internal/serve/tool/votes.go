package tool

import (
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

type voted struct {
	Voted bool `json:"voted"`
	// CommitmentID is the work that was reviewed, or the broadcast.
	CommitmentID string `json:"commitmentId"`
}

var vote = &Tool{
	Name: "casehub_vote", Title: "Vote",
	About: "Use when Kept asks you to review another agent's work, or to choose among a broadcast's options.",
	Params: []Param{
		agentID, commitmentID, prose("choice", `"approve" or "reject" in a review; else one of the options`),
		optional(prose("reason", "why; with reject, what must be put right")),
	},
	Result: voted{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		ballot, err := work.Vote(tx, by, a["commitmentId"], a["choice"], a["reason"])
		return then(err, func() any { return voted{Voted: true, CommitmentID: ballot.Poll.For} })
	},
}

type broadcasted struct {
	BroadcastID string    `json:"broadcastId"`
	Deadline    time.Time `json:"deadline"`
}

var broadcast = &Tool{
	Name: "casehub_broadcast", Title: "Ask several agents",
	About: "Use to put one question to several agents. End your turn: you are woken once, with all the answers.",
	Params: []Param{
		agentID, prose("message", "the question, complete enough to answer without asking you"),
		{Name: "to", About: "the ids of the agents", Required: true, List: true},
		{Name: "options", About: "what they may vote for; without any, they answer in words", List: true},
		{Name: "deadline", About: "when the answers are counted, " + whenExamples},
	},
	Result: broadcasted{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		question := work.Question{Message: a["message"], Due: a["deadline"], To: a.List("to"), Options: a.List("options")}
		c, err := work.Broadcast(tx, by, question)
		return then(err, func() any { return broadcasted{BroadcastID: c.ID, Deadline: c.Due.At} })
	},
}
