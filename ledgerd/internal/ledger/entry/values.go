package entry

// Causes that the daemon gives its entries.
const (
	CauseSaid     = "said"     // the obligor called a tool or a route
	CauseTurn     = "turn"     // its turn ended, or showed a sign of life
	CauseAnswer   = "answer"   // a turn that was woken for it answered
	CauseDelivery = "delivery" // an answer came by the delivery route
	CauseOperator = "operator"
	CauseApproval = "approval"
	CauseRestart  = "restart"  // the gateway restarted during its turn
	CauseDowntime = "downtime" // the daemon was not watching
	CauseSilence  = "silence"
	CauseLapsed   = "lapsed"  // a spoken promise whose wake-up had nothing to say
	CausePromise  = "promise" // its wake-up promised again
	CauseLate     = "late"    // a done after expiry

	CauseMember     = "member"     // somebody in the chat other than the owner
	CauseEarlier    = "earlier"    // the woken agent said that the person has had the result
	CauseNothing    = "nothing"    // the woken agent said that there was rightly nothing to report
	CauseWithdrawn  = "withdrawn"  // the agent said that the person withdrew it, or that it was no promise
	CauseUnanswered = "unanswered" // the person never answered the agent's question
	CauseUnneeded   = "unneeded"   // the work moved on before its wake-up started
	CauseLost       = "lost"       // the gateway no longer has the wake-up

	CauseAdmitted    = "admitted"    // the turn's reply said that the work was not done
	CauseStands      = "stands"      // the challenged agent found its claim to be right
	CauseRetracted   = "retracted"   // the challenged agent corrected itself
	CauseUnsure      = "unsure"      // the challenged agent told the person that it cannot tell
	CauseStalled     = "stalled"     // a wake-up's answer did no work, and put the work off by less than the ttl
	CauseUnconfirmed = "unconfirmed" // what came after a done gainsays it
	CauseRead        = "read"        // the reader found that an ordinary reply gave the result
	CauseQuiet       = "quiet"       // it is quiet hours

	CauseRequest    = "request"
	CauseReply      = "reply"
	CauseAskedAgain = "asked again"
	CausePutOff     = "put off" // it takes the place of a missed reminder, which a person has moved

	CauseJob     = "job"     // its job told the audience
	CauseRemoved = "removed" // a person had its job removed or stopped

	CauseBackup  = "backup"   // the ledger was restored from one
	CauseLoss    = "loss"     // the operator accepted a store that had lost entries
	CauseRewound = "rewound"  // the store lost its end under a running daemon, as in a failover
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
	FromClaim   Origin = "claim" // a reply said that something was done, and the calls do not support that
	FromJob     Origin = "job"   // a one-time scheduled job that is to deliver into a chat

	FromBroadcast Origin = "broadcast" // a question to several agents, open until they have answered
	FromBallot    Origin = "ballot"    // one agent's review, or its answer to a broadcast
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
	// WakeAnswered brings an agent the answer to its question, which somebody else was given.
	WakeAnswered WakeReason = "answered"
	// WakeJob tells an agent, before the deadline, that the job linked to its promise did not fulfil it.
	WakeJob WakeReason = "job"
	// WakeChallenge asks an agent to check its claim.
	WakeChallenge WakeReason = "challenge"
	// WakeVote brings an agent its ballot.
	WakeVote WakeReason = "vote"
	// WakeRelay has the agent that asked for some work tell the person how it ended.
	WakeRelay WakeReason = "relay"
)

// News is a change that a commitment's audience should be told of.
type News string

// The kinds of news.
const (
	NewsDone      News = "done"
	NewsDeclined  News = "declined"
	NewsFailed    News = "failed"
	NewsCancelled News = "cancelled"
	NewsExpired   News = "expired"
	NewsPutOff    News = "put-off"
	NewsStalled   News = "stalled"   // a stage of its case was said to be done, and is doubtful
	NewsRetracted News = "retracted" // a claim was not true
	NewsQuestion  News = "question"
)

// MessageType is the purpose of a channel message, such as a request or a result.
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
