package entry

import "cmp"

// description is what every reader needs to know of a kind of entry.
type description struct {
	// phrase says it in words. A word in braces stands for one of the entry's fields.
	phrase string
	// closes is the message that tells a channel of it, for the kinds that end a commitment.
	closes MessageType
}

// kinds describes every [Kind]. TestEveryKindIsDescribed holds it complete, and docs/format.md with it.
var kinds = map[Kind]description{
	Opened:           {phrase: "{actor} opened it"},
	Adopted:          {phrase: "{actor} made the turn's work a promise, due {due}"},
	Acknowledged:     {phrase: "{actor} took it up"},
	Checkpointed:     {phrase: "{actor} reported progress, due {due}"},
	Blocked:          {phrase: "{actor} is blocked, and will look again {due}"},
	Extended:         {phrase: "now due {due} ({cause})"},
	Repeated:         {phrase: "{actor} promised it again"},
	Waiting:          {phrase: "{actor} waits for the person's answer"},
	Resumed:          {phrase: "the wait is over; it is {obligor}'s, due {due}"},
	Linked:           {phrase: "its {job}"},
	Carried:          {phrase: "its job carries it; Kept looks again {until}"},
	Returned:         {phrase: "its job has not kept it, so it is the agent's again"},
	Judged:           {phrase: "its job has ended, so the verdict is {verdict}"},
	JobAdded:         {phrase: "a {job}"},
	JobChanged:       {phrase: "the {job}"},
	JobEnded:         {phrase: "the {job}"},
	JobReported:      {phrase: "{actor} told a chat of the job"},
	RoutineMissed:    {phrase: "a routine of {actor} missed its time"},
	RoutineIncident:  {phrase: "a routine of {actor} is in trouble ({cause})"},
	RoutineRecovered: {phrase: "the trouble with a routine of {actor} is over"},
	Escalated:        {phrase: "{actor} escalated it to {obligor}"},
	Delegated:        {phrase: "{actor} delegated it to {obligor}"},
	Assigned:         {phrase: "{actor} assigned it to {obligor}"},
	Overdue:          {phrase: "its deadline passed"},
	Fulfilled:        {phrase: "{actor} said done", closes: MsgDone},
	Declined:         {phrase: "{actor} declined it", closes: MsgDecline},
	Failed:           {phrase: "it failed ({cause})", closes: MsgFailure},
	Cancelled:        {phrase: "it was cancelled ({cause})", closes: MsgEvent},
	Expired:          {phrase: "it expired ({cause})", closes: MsgFailure},
	Erased:           {phrase: "{actor} erased its texts"},
	Excerpt:          {phrase: "the {cause} began"},
	Dismissed:        {phrase: "{actor} dealt with it ({cause})"},
	Paused:           {phrase: "it waits for the end of the pause"},
	Unpaused:         {phrase: "the pause is over"},
	PauseSet:         {phrase: "{actor} set the pause to end {until}"},
	PauseEnded:       {phrase: "the pause is over"},
	Status:           {phrase: "STATUS from {actor} ({cause})"},
	WakeSent:         {phrase: "a wake-up went to {obligor} ({cause})"},
	WakeWithheld:     {phrase: "no wake-up was left to send"},
	WakeHeld:         {phrase: "its wake-up is held ({cause})"},
	WakeDropped:      {phrase: "the wake-up was dropped ({cause})"},
	WakeStarted:      {phrase: "{actor} woke"},
	WakeEnded:        {phrase: "the wake-up ended: {outcome}"},
	GraceExtended:    {phrase: "its grace was extended ({cause})"},
	GateOpened:       {phrase: "{actor} said done, and gate {gate} holds it ({cause})"},
	GateReplaced:     {phrase: "{actor} corrected the report at gate {gate}"},
	NoticeRaised:     {phrase: "Kept tells the person ({cause})"},
	NoticeSent:       {phrase: "delivery of the notice: {outcome}"},
	GateApproved:     {phrase: "{actor} approved gate {gate}"},
	GateDenied:       {phrase: "{actor} denied gate {gate}"},
	GateChecked:      {phrase: "the check ended: {outcome}"},
	GateReferred:     {phrase: "gate {gate} needs a person ({cause})"},
	VoteOption:       {phrase: "an option"},
	VoteAsked:        {phrase: "{obligor} is asked to answer {until}"},
	VoteCast:         {phrase: "{actor} answered ({cause})"},
	VoteMissed:       {phrase: "{obligor} gave no answer ({cause})"},
	ModelUsed:        {phrase: "the model used {spent}"},
	BudgetAllowed:    {phrase: "{actor} let {obligor} go over its budget"},
	CaseOpened:       {phrase: "{actor} opened case {case}"},
	CaseStalled:      {phrase: "case {case} stalled"},
	CaseResumed:      {phrase: "{actor} resumed case {case}"},
	CaseCompleted:    {phrase: "case {case} is complete"},
	CaseCancelled:    {phrase: "case {case} was cancelled"},
	AlertRaised:      {phrase: "a person is alerted: {alert}"},
	GatewaySilent:    {phrase: "the gateway went silent"},
	GatewayReturned:  {phrase: "the gateway is back"},
	GatewayForgotten: {phrase: "{actor} retired the gateway"},
	Restored:         {phrase: "the ledger was restored ({cause})"},
	SessionStarted:   {phrase: "a session of {actor} started: {conversation}"},
	TurnStarted:      {phrase: "a turn of {actor} started"},
	ToolRequested:    {phrase: "{actor} called {tool}"},
	ToolCompleted:    {phrase: "{tool} ended: {outcome}"},
	TurnCompleted:    {phrase: "the turn ended: {outcome} ({cause})"},
	SessionEnded:     {phrase: "a session of {actor} ended: {conversation}"},
	ReplyDelivered:   {phrase: "delivery of the reply: {outcome}"},
	ActionGated:      {phrase: "a gate held {tool} ({cause})"},
	ActionDecided:    {phrase: "{tool} was {outcome}"},
	GatewayStarted:   {phrase: "the gateway started"},
	GatewayStopped:   {phrase: "the gateway stopped, or reloaded the plugin"},
	Gap:              {phrase: "the recorder lost events ({cause})"},
}

// alerts describes every [AlertKind].
var alerts = map[AlertKind]string{
	AlertExpired:      "work expired",
	AlertResolvedLate: "expired work was done after all",
	AlertEscalated:    "an escalation",
	AlertGate:         "a done needs approval",
	AlertUnwoken:      "no wake-ups are left",
	AlertUndelivered:  "a message was not delivered",
	AlertUntold:       "news has no chat to go to",
	AlertStalled:      "a case has stalled",
	AlertSilent:       "a gateway is silent",
	AlertReturned:     "a gateway is back",
	AlertRoutine:      "a routine is in trouble",
	AlertRecovered:    "a routine works again",
	AlertUnpaused:     "the pause is over",
	AlertBudget:       "an agent is running out of its budget",
	AlertLooping:      "a tool keeps failing",
	AlertFull:         "an agent has too many live commitments",
	AlertRewound:      "the ledger has lost entries",
	AlertDamaged:      "a row is damaged",
	AlertSalvaged:     "news from before a restore",
	AlertDigest:       "the daily digest",
}

// Phrase says a kind in words, with field names in braces. A kind from a later release is its own phrase.
func (k Kind) Phrase() string {
	return cmp.Or(kinds[k].phrase, string(k))
}

// ClosingMessage is the type of message that reports the end of a commitment, and empty for a kind that
// ends none.
func (k Kind) ClosingMessage() MessageType {
	return kinds[k].closes
}

// Phrase says what a person is told of.
func (a AlertKind) Phrase() string {
	return cmp.Or(alerts[a], string(a))
}
