package entry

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
