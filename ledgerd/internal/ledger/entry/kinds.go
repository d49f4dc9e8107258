package entry

// Kind is what an entry records.
type Kind string

// Entries about a commitment.
const (
	Opened       Kind = "commitment.opened"
	Adopted      Kind = "commitment.adopted"    // casehub_commit took over a turn's commitment
	Unfinished   Kind = "commitment.unfinished" // its turn has ended, and it stays owed as a request
	Planned      Kind = "commitment.planned"    // the agent's plan for it has changed
	Acknowledged Kind = "commitment.acknowledged"
	Checkpointed Kind = "commitment.checkpointed"
	Blocked      Kind = "commitment.blocked"
	Extended     Kind = "commitment.extended"
	Repeated     Kind = "commitment.repeated" // a reply promised it again
	Moved        Kind = "commitment.moved"    // it has a new time, and its text is its task from now on
	Waiting      Kind = "commitment.waiting"  // the agent asked the person something
	Resumed      Kind = "commitment.resumed"  // the wait for a person is over
	Linked       Kind = "commitment.linked"   // a job was linked to it, or that job has changed
	Carried      Kind = "commitment.carried"  // it waits for its job, and nobody is woken
	Returned     Kind = "commitment.returned" // its job did not fulfil it, so the agent owes it again
	Judged       Kind = "commitment.judged"   // the job that a turn left has ended, which changes the verdict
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
	Excerpt      Kind = "commitment.excerpt"   // the beginning of the request, or of the reply
	Dismissed    Kind = "commitment.dismissed" // a person has dealt with it
	Paused       Kind = "commitment.paused"    // it waits for the end of a pause
	Unpaused     Kind = "commitment.unpaused"
	// Status is a message about a commitment, or on a channel, that changes no state.
	Status Kind = "status"

	WakeSent      Kind = "wake.sent"
	WakeWithheld  Kind = "wake.withheld" // the budget is spent
	WakeHeld      Kind = "wake.held"     // it is delayed until quiet hours end
	WakeDropped   Kind = "wake.dropped"  // it never started, or was lost
	WakeStarted   Kind = "wake.started"
	WakeEnded     Kind = "wake.ended"
	GraceExtended Kind = "grace.extended"

	GateOpened   Kind = "gate.opened"
	GateReplaced Kind = "gate.replaced" // by a second report
	GateApproved Kind = "gate.approved"
	GateDenied   Kind = "gate.denied"
	GateChecked  Kind = "gate.checked"
	GateReferred Kind = "gate.referred" // to a person

	VoteOption Kind = "vote.option" // one of a broadcast's
	VoteAsked  Kind = "vote.asked"
	VoteCast   Kind = "vote.cast"
	VoteMissed Kind = "vote.missed"

	// A notice is a line of Kept's own to a commitment's audience. Its cause is the [News].
	NoticeRaised Kind = "notice.raised"
	NoticeSent   Kind = "notice.sent"
)

// Entries about a job.
const (
	JobAdded    Kind = "job.added"
	JobChanged  Kind = "job.changed"
	JobEnded    Kind = "job.ended"    // one run of the job has ended
	JobFaulted  Kind = "job.faulted"  // its present or last run admitted failure, or had a fault
	JobReported Kind = "job.reported" // a turn has told a chat of it

	RoutineMissed    Kind = "routine.missed"
	RoutineIncident  Kind = "routine.incident"
	RoutineRecovered Kind = "routine.recovered"
)

// Other entries of the daemon's.
const (
	CaseOpened       Kind = "case.opened"
	CaseStalled      Kind = "case.stalled"
	CaseResumed      Kind = "case.resumed"
	CaseCompleted    Kind = "case.completed"
	CaseCancelled    Kind = "case.cancelled"
	AlertRaised      Kind = "alert.raised"
	GatewaySilent    Kind = "gateway.silent"
	GatewayReturned  Kind = "gateway.returned"
	GatewayForgotten Kind = "gateway.forgotten"
	Restored         Kind = "ledger.restored"
	Pruned           Kind = "ledger.pruned"
	PauseSet         Kind = "pause.set" // Until is its end, which resuming brings forward
	PauseEnded       Kind = "pause.ended"
	BudgetAllowed    Kind = "budget.allowed" // the operator let an agent run past its budget
)

// The recorder's entries bear their events' names.
const (
	SessionStarted Kind = "session.started"
	TurnStarted    Kind = "turn.started"
	ToolRequested  Kind = "tool.requested"
	ToolCompleted  Kind = "tool.completed"
	TurnCompleted  Kind = "turn.completed"
	ModelUsed      Kind = "model.used"
	SessionEnded   Kind = "session.ended"
	ReplyDelivered Kind = "reply.delivered"
	ActionGated    Kind = "action.gated"
	ActionDecided  Kind = "action.decided"
	GatewayStarted Kind = "gateway.started"
	GatewayStopped Kind = "gateway.stopped"
	Gap            Kind = "gap"
)

// closingMessages has the kinds that end a commitment.
var closingMessages = map[Kind]MessageType{
	Fulfilled: MsgDone, Declined: MsgDecline, Failed: MsgFailure, Cancelled: MsgEvent, Expired: MsgFailure,
}

// ClosingMessage is the type of message that reports the end of a commitment, and empty for a kind that ends none.
func (k Kind) ClosingMessage() MessageType {
	return closingMessages[k]
}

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
	AlertUntold       AlertKind = "untold"
	AlertStalled      AlertKind = "stalled"
	AlertSilent       AlertKind = "gateway-silent"
	AlertReturned     AlertKind = "gateway-returned"
	AlertRoutine      AlertKind = "routine"
	AlertRecovered    AlertKind = "routine-recovered"
	AlertUnpaused     AlertKind = "pause-ended"
	AlertBudget       AlertKind = "budget"
	AlertLooping      AlertKind = "looping"
	AlertFull         AlertKind = "full"
	AlertRewound      AlertKind = "rewound"
	AlertDamaged      AlertKind = "damaged"
	// AlertSalvaged replaces an alert whose entry was lost before anybody got it. Its cause is that alert's kind.
	AlertSalvaged AlertKind = "salvaged"
	AlertDigest   AlertKind = "digest"
)
