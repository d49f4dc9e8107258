package hooks

import "kept/guest/wire"

// Answer is what the host must do about a hook.
type Answer struct {
	// Result is the hook's return value.
	Result *Result `json:"result,omitempty"`
	// Events go to the daemon. Essential indexes those that a full queue must have room for.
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
// "reading", and does not delay this hook for it.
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
	// Recalled is to follow the daemon's message. It has the request that the work came from.
	Recalled string `json:"recalled,omitempty"`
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
		wire.ReplyRead, wire.ModelUsed, wire.ChatChanged:
		return true
	case wire.TurnStarted:
		return e.Wake != "" || e.Inbound != nil
	default:
		return e.Opens || e.Inbound != nil || e.Kind == wire.ReplyDelivered && e.Cause != ""
	}
}
