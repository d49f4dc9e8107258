package entry

import "kept/guest/wire"

// Kind is what an entry records.
type Kind string

// Entries about a commitment.
const (
	Opened       Kind = "commitment.opened"
	Adopted      Kind = "commitment.adopted" // casehub_commit took over a turn's commitment
	Acknowledged Kind = "commitment.acknowledged"
	Checkpointed Kind = "commitment.checkpointed"
	Blocked      Kind = "commitment.blocked"
	Extended     Kind = "commitment.extended"
	Escalated    Kind = "commitment.escalated"
	Delegated    Kind = "commitment.delegated"
	Assigned     Kind = "commitment.assigned"
	Overdue      Kind = "commitment.overdue"
	Fulfilled    Kind = "commitment.fulfilled"
	Declined     Kind = "commitment.declined"
	Failed       Kind = "commitment.failed"
	Cancelled    Kind = "commitment.cancelled"
	Expired      Kind = "commitment.expired"
	Erased       Kind = "commitment.erased"
	// Status is a word about a commitment, or on a channel, that changes nothing.
	Status Kind = "status"

	WakeSent      Kind = "wake.sent"
	WakeWithheld  Kind = "wake.withheld" // the budget is spent
	WakeStarted   Kind = "wake.started"
	WakeEnded     Kind = "wake.ended"
	GraceExtended Kind = "grace.extended"

	GateOpened   Kind = "gate.opened"
	GateApproved Kind = "gate.approved"
	GateDenied   Kind = "gate.denied"
)

// Other entries of the daemon's.
const (
	CaseOpened      Kind = "case.opened"
	CaseStalled     Kind = "case.stalled"
	CaseCompleted   Kind = "case.completed"
	CaseCancelled   Kind = "case.cancelled"
	AlertRaised     Kind = "alert.raised"
	GatewaySilent   Kind = "gateway.silent"
	GatewayReturned Kind = "gateway.returned"
	Restored        Kind = "ledger.restored"
)

// The recorder's entries bear their events' names.
const (
	SessionStarted = Kind(wire.SessionStarted)
	TurnStarted    = Kind(wire.TurnStarted)
	ToolRequested  = Kind(wire.ToolRequested)
	ToolCompleted  = Kind(wire.ToolCompleted)
	TurnCompleted  = Kind(wire.TurnCompleted)
	SessionEnded   = Kind(wire.SessionEnded)
	ReplyDelivered = Kind(wire.ReplyDelivered)
	ActionGated    = Kind(wire.ActionGated)
	ActionDecided  = Kind(wire.ActionDecided)
	GatewayStarted = Kind(wire.GatewayStarted)
	GatewayStopped = Kind(wire.GatewayStopped)
	Gap            = Kind(wire.Gap)
)

// Causes that the daemon gives its entries.
const (
	CauseSaid     = "said"     // the obligor called a tool or a route
	CauseTurn     = "turn"     // its turn ended, or showed a sign of life
	CauseAnswer   = "answer"   // a turn that was woken for it answered
	CauseDelivery = "delivery" // an answer came by the delivery route
	CauseOperator = "operator"
	CauseApproval = "approval"
	CauseRestart  = "restart"  // the gateway restarted under it
	CauseDowntime = "downtime" // the daemon was not watching
	CauseSilence  = "silence"
	CauseLapsed   = "lapsed"  // a spoken promise whose wake-up had nothing to say
	CausePromise  = "promise" // its wake-up promised again
	CauseLate     = "late"    // a done after expiry

	CauseBackup  = "backup"   // the ledger was restored from one
	CauseLoss    = "loss"     // the operator accepted a store that had lost entries
	CauseLostKey = "lost-key" // the operator had a new signing key made
)

// Identity is how the daemon knows who acted.
type Identity string

// The identities.
const (
	ByGateway Identity = "gateway" // the plugin said so
	Claimed   Identity = "claimed" // the caller said so
)

// Origin is what opened a commitment.
type Origin string

// The origins.
const (
	FromTurn    Origin = "turn"
	FromSelf    Origin = "self"
	FromCommand Origin = "command"
	FromSpeech  Origin = "spoken"
)

// Verdict is what the recorder saw of the work behind a done.
type Verdict string

// The verdicts.
const (
	Backed   Verdict = "backed"
	Doubtful Verdict = "doubtful"
	Unbacked Verdict = "unbacked"
	Unknown  Verdict = "unknown"
)

// WakeReason is why an agent is woken.
type WakeReason string

// The reasons.
const (
	WakeDue    WakeReason = "due"
	WakeNew    WakeReason = "new"
	WakeDenied WakeReason = "denied"
)

// MessageType is the speech act of a channel message.
type MessageType string

// The types that Kept posts.
const (
	MsgCommand MessageType = "COMMAND"
	MsgStatus  MessageType = "STATUS"
	MsgDone    MessageType = "DONE"
	MsgDecline MessageType = "DECLINE"
	MsgFailure MessageType = "FAILURE"
	MsgHandoff MessageType = "HANDOFF"
	MsgEvent   MessageType = "EVENT"
)

// AlertKind is what a person is told of.
type AlertKind string

// The alerts.
const (
	AlertExpired      AlertKind = "expired"
	AlertResolvedLate AlertKind = "resolved-late"
	AlertEscalated    AlertKind = "escalated"
	AlertGate         AlertKind = "gate"
	AlertUnwoken      AlertKind = "unwoken"
	AlertUndelivered  AlertKind = "undelivered"
	AlertStalled      AlertKind = "stalled"
	AlertSilent       AlertKind = "gateway-silent"
	AlertReturned     AlertKind = "gateway-returned"
	AlertDigest       AlertKind = "digest"
)
