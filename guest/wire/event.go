package wire

import (
	"encoding/json"

	"kept/guest/observed"
	"kept/guest/promise"
)

// Batch is a run of events from one boot of one gateway, in order of Seq. The daemon skips every event whose Seq it has already
// stored for (Gateway, Boot), so a retry is stored once.
type Batch struct {
	Gateway  string `json:"gateway"`            // random, made once
	Boot     string `json:"boot"`               // random, made once per process
	Protocol int    `json:"protocol,omitempty"` // the plugin's
	// SentAt is on the same clock as each event's At. Only their difference is trusted.
	SentAt        int64          `json:"sentAt"`
	Events        []Event        `json:"events"`
	Announcements []Announcement `json:"announcements,omitempty"`
}

// Ack answers a [Batch]. An event that the daemon cannot read is recorded as a gap, never refused.
type Ack struct {
	Through  uint64 `json:"through"`
	Protocol int    `json:"protocol,omitempty"` // the daemon's
}

// Announcement says that a turn is about to call one of Kept's tools. It is applied after the batch's
// events, lasts until that call's [ToolCompleted], and is never spooled.
type Announcement struct {
	Turn  string          `json:"turn"`
	Call  string          `json:"call"`
	Tool  string          `json:"tool"` // without any MCP prefix: casehub_done
	Args  json.RawMessage `json:"args"`
	Owner bool            `json:"owner,omitempty"` // the gateway says that this turn is the owner's
	// Agent and Conversation repeat the turn's, so that the call is placed even if its events were dropped.
	Agent        string `json:"agent"`
	Conversation string `json:"conversation"`
}

// Kind is what an [Event] reports.
type Kind string

// The kinds of event.
const (
	SessionStarted Kind = "session.started"
	TurnStarted    Kind = "turn.started"
	ToolRequested  Kind = "tool.requested"
	ToolCompleted  Kind = "tool.completed"
	TurnCompleted  Kind = "turn.completed"
	SessionEnded   Kind = "session.ended"

	// ReplyDelivered gives in Outcome whether the turn's reply reached its channel.
	ReplyDelivered Kind = "reply.delivered"
	// ModelUsed gives in Usage what one attempt at a turn used, or one read. A read that failed has that Outcome, and a Cause.
	ModelUsed Kind = "model.used"
	// ReplyRead gives the reader's reading of a reply, in place of the one in its TurnCompleted.
	ReplyRead Kind = "reply.read"
	// NoticeSent gives in Outcome whether a [ChatMessage] reached its audience.
	NoticeSent Kind = "notice.sent"
	// PlanChanged gives in Progress how far the turn's plan has got.
	PlanChanged Kind = "plan.changed"
	// ChatChanged gives in Cause what has happened in the chat in Audience. With no Cause it only carries Inbound.
	ChatChanged Kind = "chat.changed"
	// JobChanged gives one job as it now is. Its Turn, if it has one, started the job or has taken it up.
	JobChanged Kind = "job.changed"
	// JobsListed gives every scheduled job, as the gateway listed them at ListedAt.
	JobsListed Kind = "jobs.listed"
	// JobReported says that a turn which reports on the jobs in Reports has reached the chat in Audience.
	JobReported Kind = "job.reported"
	// ActionGated says that a gate rule stopped a tool call for a decision. ActionDecided gives that decision.
	ActionGated   Kind = "action.gated"
	ActionDecided Kind = "action.decided"
	// GatewayStarted is a boot's first event. Turns that earlier boots left running have failed.
	GatewayStarted Kind = "gateway.started"
	// GatewayStopped is the goodbye: the gateway stopped on purpose, so the silence that follows raises no alert.
	GatewayStopped Kind = "gateway.stopped"
	// Gap says that Count events were lost at this place.
	Gap Kind = "gap"
)

// Triggers that the daemon tells apart. Any other is kept as the gateway gave it.
const (
	TriggerUser      = "user"
	TriggerHeartbeat = "heartbeat"
	TriggerCron      = "cron"
	TriggerWebhook   = "webhook"
	TriggerSubagent  = "subagent"
	TriggerWake      = "wake"
	// TriggerInternal is a run that OpenClaw makes for itself in a hidden session, such as a skill review.
	TriggerInternal = "internal"
)

// MaxConversation is how many characters of a request or a reply an excerpt has.
const MaxConversation = 200

// Event is one thing that the recorder saw. Every string but the texts is at most [MaxID] bytes.
type Event struct {
	Seq  uint64 `json:"seq,omitempty"` // from 1 in each boot, given by the host
	At   int64  `json:"at"`            // Unix milliseconds on the gateway's clock
	Kind Kind   `json:"kind"`

	Agent        string `json:"agent,omitempty"`
	Conversation string `json:"conversation,omitempty"`
	// Turn is a UUID derived from the gateway's id, the sessionKey and the runId. It is also the id of
	// the turn's commitment.
	Turn string `json:"turn,omitempty"`

	Seen
	Asked

	// Opens, on ToolRequested, asks for the turn's commitment.
	Opens bool `json:"opens,omitempty"`
	// Label, with Opens, is the name of the job that the turn runs for.
	Label string `json:"label,omitempty"`
	// Request and Excerpt begin the person's message and the reply, if the operator wants excerpts. Request comes with
	// Opens, with a Promise and with a Lack.
	Request string `json:"request,omitempty"`
	Excerpt string `json:"excerpt,omitempty"`
	// Audience is the turn's chat. It comes when it is first known or changes, and with TurnCompleted.
	Audience *Audience `json:"audience,omitempty"`
	// Notice, on NoticeSent, is the id of the [ChatMessage].
	Notice string `json:"notice,omitempty"`

	Usage *Usage `json:"usage,omitempty"`

	Jobs     []Job `json:"jobs,omitempty"`
	ListedAt int64 `json:"listedAt,omitempty"`
	// Reports is the jobs that the turn runs for, or whose end it was given. It is on TurnCompleted too.
	Reports []string `json:"reports,omitempty"`

	// The rest is about the reply, on TurnCompleted and ReplyRead.

	Reading
	// Answer is a wake-up's reply, without its tags.
	Answer string `json:"answer,omitempty"`
	// Withheld says that a wake-up's answer was not sent, because it is the second stall in a row.
	Withheld bool `json:"withheld,omitempty"`
	// Undelivered says that the plugin tried in vain to send a wake-up's answer.
	Undelivered bool `json:"undelivered,omitempty"`
}

// Usage is tokens and their cost, as the gateway gave them. A cost of 0 is a price that it does not know.
type Usage struct {
	Input      float64 `json:"input,omitempty"`
	Output     float64 `json:"output,omitempty"`
	CacheRead  float64 `json:"cacheRead,omitempty"`
	CacheWrite float64 `json:"cacheWrite,omitempty"`
	Total      float64 `json:"total,omitempty"`
	USD        float64 `json:"usd,omitempty"`
	// Partial says that the runtime reports only some of what it used.
	Partial bool `json:"partial,omitempty"`
	// For is the id of the routine that caused it, or else heartbeat, wake, read or nothing.
	For string `json:"for,omitempty"`
}

// ForRead is the [Usage.For] of a read.
const ForRead = "read"

// Ending is one tag of a wake-up's reply, or what its words say if it has none.
type Ending struct {
	// Is is done, earlier, nothing, withdrawn, failed, later, waiting, stands or unsure, or in Settled moved.
	Is string `json:"is"`
	// Commitment is the beginning of an id. With none, the ending is for all that the turn was woken for.
	Commitment string `json:"commitment,omitempty"`
	Until      string `json:"until,omitempty"` // the time that a later names, as it was written
	// Due is the new time of work that is moved.
	Due      *promise.When `json:"due,omitempty"`
	Untagged bool          `json:"untagged,omitempty"`
}

// Seen is the part of an [Event] that goes into the ledger.
type Seen = observed.Seen
