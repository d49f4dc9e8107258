package wire

import "time"

// ContextQuery asks what to add to a turn's prompt.
type ContextQuery struct {
	Agent        string `json:"agent"`
	Conversation string `json:"conversation"`
	// First asks also for the agent's commitments in other conversations.
	First bool `json:"first,omitempty"`
	// Since is the plugin's cursor. It counts only in the agent's main conversation.
	Since int64 `json:"since,omitempty"`
	// Audience is the turn's chat. Wake is set if the turn is a wake-up. They decide which commitments' texts the turn may see.
	Audience *Audience `json:"audience,omitempty"`
	Wake     string    `json:"wake,omitempty"`
	// Shown is the commitments that the session's history still mentions, [MaxShown] at most.
	Shown []string `json:"shown,omitempty"`
	// Reader asks also for what the reader is shown, and whether it may read.
	Reader bool `json:"reader,omitempty"`
	// After is a turn that has ended, and asks for its [Context.Reminders].
	After string `json:"after,omitempty"`
}

// Context is what a conversation owes and awaits. Each list is most urgent first and holds at most
// [MaxListed] items; its total counts them all. Texts are cut to [MaxExcerpt] characters.
type Context struct {
	Now time.Time `json:"now"`
	// Zone names the operator's time zone, and Offset is its seconds east of UTC now.
	Zone   string `json:"zone,omitempty"`
	Offset int    `json:"offset,omitempty"`
	// BudgetWarned says that one of the agent's budgets is nearly spent, so the reader is to stop.
	BudgetWarned bool `json:"budgetWarned,omitempty"`
	// Routines is those that speak to the turn's chat.
	Routines []Routine `json:"routines,omitempty"`

	// WakeDropped says that the work for which the turn was woken no longer needs it.
	WakeDropped bool `json:"wakeDropped,omitempty"`

	// Reminders is the times at which the agent will be woken for what the query's turn promised, in the daemon's zone.
	Reminders []time.Time `json:"reminders,omitempty"`

	// Settled is those of the query's Shown that have closed.
	Settled []string `json:"settled,omitempty"`

	// Questions is work that waits on the person whose message began the turn.
	Questions      []Item `json:"questions,omitempty"`
	Owed           []Item `json:"owed,omitempty"`
	OwedTotal      int    `json:"owedTotal,omitempty"`
	Awaited        []Item `json:"awaited,omitempty"` // handed to others
	AwaitedTotal   int    `json:"awaitedTotal,omitempty"`
	Elsewhere      []Item `json:"elsewhere,omitempty"` // id and deadline only
	ElsewhereTotal int    `json:"elsewhereTotal,omitempty"`
	// Left is what ended sessions in the same folder did not finish.
	Left []Item `json:"left,omitempty"`

	// Messages follow the cursor, oldest first, without the agent's own. The next cursor is the WindowSeq
	// of the last one shown, or Cursor if all were.
	Messages      []Message `json:"messages,omitempty"`
	MessagesTotal int       `json:"messagesTotal,omitempty"`
	Cursor        int64     `json:"cursor,omitempty"`
	// Evicted says that messages after the cursor have left the window.
	Evicted bool `json:"evicted,omitempty"`
	// CursorReset says that the cursor was from another history, so messages may be repeated.
	CursorReset bool `json:"cursorReset,omitempty"`
}

// Bounds of a [Context].
const (
	MaxListed  = 20
	MaxShown   = 40
	MaxExcerpt = 300
)

// Item is one live commitment as a prompt shows it.
type Item struct {
	ID         string    `json:"id"`
	Deadline   time.Time `json:"deadline"`
	Task       string    `json:"task,omitempty"`
	Checkpoint string    `json:"checkpoint,omitempty"`
	Holder     string    `json:"holder,omitempty"`
	Question   string    `json:"question,omitempty"`
	// JobAt is when the scheduled job behind it will run.
	JobAt time.Time `json:"jobAt,omitzero"`
	// Status is empty, or one of: overdue, blocked, checking, gated, denied, unacknowledged, waiting, escalated, job.
	Status string `json:"status,omitempty"`
}

// Routine is a job that recurs. Next is zero if it will not run.
type Routine struct {
	Name string    `json:"name"`
	Next time.Time `json:"next,omitzero"`
}

// Message is one message on a channel.
type Message struct {
	WindowSeq     int64     `json:"windowSeq"`
	ChannelID     string    `json:"channelId"`
	ChannelName   string    `json:"channelName"`
	MessageType   string    `json:"messageType"`
	SenderID      string    `json:"senderId"`
	CorrelationID string    `json:"correlationId"`
	InReplyTo     int64     `json:"inReplyTo,omitempty"` // the COMMAND's windowSeq
	Content       string    `json:"content"`
	ReceivedAt    time.Time `json:"receivedAt"`
}
