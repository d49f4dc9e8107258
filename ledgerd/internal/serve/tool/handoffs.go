package tool

import (
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

type escalated struct {
	Escalated    bool   `json:"escalated"`
	EscalationID string `json:"escalationId"` // a hand-off keeps the commitment's id
	EscalatedTo  string `json:"escalatedTo"`
}

var escalate = &Tool{
	Name: "casehub_escalate", Title: "Escalate work",
	About: "Use when work is beyond your authority or ability. It goes to the operator, or to toAgent, and a person is told.",
	Params: []Param{
		agentID, commitmentID, prose("reason", "what is needed, and why you cannot do it"),
		{Name: "toAgent", About: "the agent to take it, if not the operator"},
	},
	Result: escalated{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Escalate(tx, by, a["commitmentId"], a["reason"], a["toAgent"])
		return then(err, func() any { return escalated{true, c.ID, c.Holder.Agent} })
	},
}

type delegated struct {
	Delegated    bool   `json:"delegated"`
	DelegatedTo  string `json:"delegatedTo"`
	CommitmentID string `json:"commitmentId"`
}

var delegate = &Tool{
	Name: "casehub_delegate", Title: "Hand work to an agent",
	About: "Use when another agent should do a commitment of yours. It is woken for it, and you are told how it ends.",
	Params: []Param{
		agentID, commitmentID, prose("reason", "what the other agent needs to know"),
		{Name: "toAgent", About: "the id of the agent to take it", Required: true},
	},
	Result: delegated{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Delegate(tx, by, a["commitmentId"], a["reason"], a["toAgent"])
		return then(err, func() any { return delegated{true, c.Holder.Agent, c.ID} })
	},
}

type workItem struct {
	WorkItemID    string    `json:"workitemId"`
	Deadline      time.Time `json:"deadline"`
	WatchdogArmed bool      `json:"watchdogArmed"`
	Holder        string    `json:"holder"`
}

var createWorkItem = &Tool{
	Name: "casehub_create_workitem", Title: "Ask for work",
	About: "Use to give new work with a deadline to an agent or a queue. You are told how it ends.",
	Params: []Param{
		agentID, prose("description", "the work, complete enough to do without asking you"),
		{Name: "deadline", About: "when it is due, " + whenExamples, Required: true},
		{Name: "assignee", About: "the agent to do it; not with queueName"},
		{Name: "queueName", About: `the queue to take it; with neither, "general"`},
	},
	Result: workItem{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Request(tx, by, work.Item{Description: a["description"], Due: a["deadline"], Assignee: a["assignee"], Queue: a["queueName"]})
		return then(err, func() any { return workItem{c.ID, c.Due.At, true, c.Holder.Agent} })
	},
}

type routed struct {
	Routed     bool      `json:"routed"`
	WorkItemID string    `json:"workitemId"`
	QueueName  string    `json:"queueName"`
	Deadline   time.Time `json:"deadline"`
}

var queue = &Tool{
	Name: "casehub_queue", Title: "Queue work",
	About: "Use to put work in a named queue for any of its members to claim. The queue sets the deadline.",
	Params: []Param{
		agentID, prose("description", "the work, complete enough to do without asking you"),
		{Name: "queueName", About: `the queue, such as "general"`, Required: true},
		{Name: "priority", About: "high is claimed first", Choices: []string{"normal", "high"}},
	},
	Result: routed{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		c, err := work.Request(tx, by, work.Item{Description: a["description"], Queue: a["queueName"], Urgent: a["priority"] == "high"})
		return then(err, func() any {
			name, _ := party.AsQueue(c.Holder.Agent)
			return routed{true, c.ID, name, c.Due.At}
		})
	},
}

type openedCase struct {
	CaseID     string `json:"caseId"`
	Stage      string `json:"stage"`
	PlanName   string `json:"planName"`
	WorkItemID string `json:"workitemId"`
}

var openCase = &Tool{
	Name: "casehub_open_case", Title: "Open a case",
	About: "Use for work that passes through the stages of a plan, each done by an agent or a queue in turn.",
	Params: []Param{
		optional(agentID), prose("description", "what the case is about"),
		{Name: "planId", About: "the plan's name; without one the case has a single stage"},
	},
	Result: openedCase{},
	change: func(tx *writer.Tx, by work.Caller, a Args) (any, error) {
		k, err := work.OpenCase(tx, by, a["description"], a["planId"])
		return then(err, func() any { return openedCase{k.ID, k.Plan.Stages[0].Name, k.Plan.Name, k.Item} })
	},
}
