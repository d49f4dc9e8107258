package hooks

import "kept/guest/wire"

// Envelope is one hook as the guest sees it: its name, the time, and the fields that the [Manifest]
// names for it.
type Envelope struct {
	Hook string `json:"hook"`
	At   int64  `json:"at"` // Unix milliseconds

	// Asked and Context are the host's reply to an [Answer.Query]. Context is nil if the daemon gave none.
	Asked   bool          `json:"asked"`
	Context *wire.Context `json:"context"`

	Agent     string `json:"agent"`
	Session   string `json:"session"`
	SessionID string `json:"sid"`
	Run       string `json:"run"`
	Trigger   string `json:"trigger"`
	Provider  string `json:"provider"`
	Model     string `json:"model"`
	Channel   string `json:"channel"`
	Chat      string `json:"chat"`
	Owner     *bool  `json:"owner"`
	Reason    string `json:"reason"`
	Child     string `json:"child"`

	// The rest of a chat's address. Address is Chat with its topic, and a thread is a text or a number.
	Address      string  `json:"address"`
	Account      string  `json:"account"`
	Thread       string  `json:"thread"`
	ThreadNumber float64 `json:"threadNumber"`
	Sender       string  `json:"sender"`
	From         string  `json:"from"` // the chat of an incoming message, as the address of its origin
	IsGroup      bool    `json:"isGroup"`

	// Source is the tool, and SourceSession the session, for which OpenClaw wrote the prompt. A person's has neither.
	Source        string `json:"source"`
	SourceSession string `json:"sourceSession"`
	Prompt        string `json:"prompt"`
	Harnessed     bool   `json:"harnessed"`

	ToolCall

	// A scheduled job. Scheduled is its id, Schedule the kind of its schedule, and Mode that of its delivery.
	Scheduled   string  `json:"scheduled"`
	Schedule    string  `json:"schedule"`
	ScheduledAt string  `json:"scheduledAt"`
	Expression  string  `json:"expression"`
	EveryMs     float64 `json:"everyMs"`
	Target      string  `json:"target"`
	Payload     string  `json:"payload"`
	Mode        string  `json:"mode"`
	Declared    bool    `json:"declared"` // it is OpenClaw's own
	Enabled     bool    `json:"enabled"`
	GaveUp      bool    `json:"gaveUp"`
	Running     bool    `json:"running"`
	NextAt      float64 `json:"nextAt"`
	RanAt       float64 `json:"ranAt"`
	Delivery    string  `json:"delivery"`
	Suppressed  bool    `json:"suppressed"`
	Warning     string  `json:"warning"`
	// ListedAt is when the host asked for the list, and Whole says that it passes on all of that.
	ListedAt float64 `json:"listedAt"`
	Whole    bool    `json:"whole"`

	// A [wire.Task] that the gateway lists.
	Job     string  `json:"job"`
	JobKind string  `json:"jobKind"`
	Ref     string  `json:"ref"`
	EndedAt float64 `json:"endedAt"`

	wire.Usage

	// A run's end.
	Phase       string `json:"phase"`
	Settled     bool   `json:"settled"`
	Aborted     bool   `json:"aborted"`
	StopReason  string `json:"stopReason"`
	Disposition string `json:"disposition"`
	Withheld    bool   `json:"withheld"`
	Reply       string `json:"reply"`
	Answers     Texts  `json:"answers"` // all that the model said in one attempt

	// A [wire.Wake], a [wire.Notice], or what follows /kept.
	Wake       string `json:"wake"`
	NewWork    bool   `json:"newWork"`
	Direct     bool   `json:"direct"`
	MayBeGiven bool   `json:"mayBeGiven"`
	AfterJob   bool   `json:"afterJob"`
	MayBeQuiet bool   `json:"mayBeQuiet"`
	Challenge  bool   `json:"challenge"`
	Urgent     bool   `json:"urgent"`  // the wake-up has waited long enough for its session
	Dropped    bool   `json:"dropped"` // the wake-up that was let in will not run
	Notice     string `json:"notice"`
	Args       string `json:"args"`
}

// Texts is every string, number and boolean inside a value.
type Texts struct {
	Texts []string `json:"texts,omitempty"`
	// Incomplete says that the value was too large or could not be read. Texts is then empty.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Answer is what the host must do about a hook.
type Answer struct {
	// Result is the hook's return value.
	Result *Result `json:"result,omitempty"`
	// Events go to the daemon. Essential indexes those that a full queue must keep room for.
	Events    []wire.Event `json:"events,omitempty"`
	Essential []int        `json:"essential,omitempty"`
	// Query asks the host to put it to the daemon, and then to send the same envelope with the reply.
	Query *wire.ContextQuery `json:"query,omitempty"`
	// Announce goes to the daemon, with the call's arguments, before the hook returns.
	Announce *wire.Announcement `json:"announce,omitempty"`
	// Run answers a wake-up. Busy says to wait a moment, and send the same hook again.
	Run      *Run              `json:"run,omitempty"`
	Busy     bool              `json:"busy,omitempty"`
	Send     *Send             `json:"send,omitempty"`
	Command  *wire.ChatCommand `json:"command,omitempty"`
	Remember *Memory           `json:"remember,omitempty"`
	Look     *Look             `json:"look,omitempty"`
	Read     *Read             `json:"read,omitempty"`
	Await    *Await            `json:"await,omitempty"`
	// Skipped names the correlation id that the hook lacked.
	Skipped string `json:"skipped,omitempty"`
}

// Await asks the host to send a hook about a run after some time, with this as its event.
type Await struct {
	Hook    string `json:"hook"`
	Ms      int    `json:"ms"`
	Session string `json:"sessionKey"`
	Run     string `json:"runId"`
}

// Read asks the host for one completion by the model that wrote a reply. The host gives its text, or none, as the hook
// "reading", and does not hold up this hook for it.
type Read struct {
	Agent        string `json:"agent"`
	Model        string `json:"model"`
	Instructions string `json:"instructions"`
	Message      string `json:"message"`
	Session      string `json:"sessionKey"`
	Run          string `json:"runId"`
}

// Look asks the host for one job of the scheduler's list, as the hook "schedule": now, or in a moment.
type Look struct {
	Job   string `json:"job"`
	Later bool   `json:"later,omitempty"`
}

// Result is a hook's return value, in OpenClaw's spelling.
type Result struct {
	AppendSystemContext string    `json:"appendSystemContext,omitempty"`
	PrependContext      string    `json:"prependContext,omitempty"`
	Handled             bool      `json:"handled,omitempty"`
	Block               bool      `json:"block,omitempty"`
	BlockReason         string    `json:"blockReason,omitempty"`
	RequireApproval     *Approval `json:"requireApproval,omitempty"`
}

// Approval asks a person, through OpenClaw. The host reports the decision as the hook "approval".
type Approval struct {
	Title            string   `json:"title"`
	Description      string   `json:"description"`
	AllowedDecisions []string `json:"allowedDecisions"`
}

// Run says where a wake-up runs, and under which runId. The gateway must not deliver its reply, which would go
// to whoever wrote last.
type Run struct {
	SessionKey     string `json:"sessionKey"`
	IdempotencyKey string `json:"idempotencyKey"`
	// UnsentKey is another key for the same wake-up, for a host that tries a second time.
	UnsentKey string `json:"unsentKey"`
}

// Send is a wake-up's answer, or a line of Kept's own. The host sends it, and reports how that went as the hook "delivery".
type Send struct {
	Agent    string        `json:"agent"`
	Audience wire.Audience `json:"audience"`
	// Text is empty if the guest may not read conversations. The host then sends the reply as it is.
	Text    string `json:"text"`
	Session string `json:"sessionKey"`
	Run     string `json:"runId"`
}

// essential reports whether losing e would leave a commitment, a gate or a budget in the wrong state.
func essential(e *wire.Event) bool {
	switch e.Kind {
	case wire.TurnCompleted, wire.ActionGated, wire.ActionDecided, wire.NoticeSent, wire.JobChanged, wire.JobReported,
		wire.ReplyRead, wire.ModelUsed:
		return true
	case wire.TurnStarted:
		return e.Wake != ""
	default:
		return e.Opens
	}
}
