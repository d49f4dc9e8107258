package wire

import "kept/guest/observed"

// Ping says that a gateway is alive, and how its plugin is doing.
type Ping struct {
	Gateway  string   `json:"gateway"`
	Boot     string   `json:"boot"`
	Version  string   `json:"version"` // the plugin's
	Protocol int      `json:"protocol,omitempty"`
	OpenClaw string   `json:"openclaw"` // the gateway's
	Agents   []string `json:"agents"`
	// Capabilities is what the host can do. A host that sends no list, not even an empty one, is taken to have them all.
	Capabilities []Capability `json:"capabilities,omitzero"`
	// Program is claude-code or codex for a coding agent that runs by itself, and Sessions the conversations that it has open.
	Program  string   `json:"program,omitempty"`
	Sessions []string `json:"sessions,omitempty"`
	// Backlog counts the events still in the spool. No wake-up is given out until it is zero.
	Backlog int `json:"backlog"`
	// Skipped counts this boot's hooks that came without their correlation id.
	Skipped int `json:"skipped"`
	// ConversationAccess is the plugin's hooks.allowConversationAccess setting.
	ConversationAccess bool `json:"conversationAccess"`
	// LoadedByRequest says that the gateway loaded the plugin while it served a client, such as `openclaw plugins install`.
	// Its channels then act with that client's authority, and lose it when the client leaves.
	LoadedByRequest bool `json:"loadedByRequest,omitempty"`
	// OwnerChat says that the plugin knows a direct chat to send alerts to.
	OwnerChat bool `json:"ownerChat"`
	// OwnerChannel is the channel of that chat, and OwnerButtons says that buttons work there.
	OwnerChannel string `json:"ownerChannel,omitempty"`
	OwnerButtons bool   `json:"ownerButtons,omitempty"`
	// Deliveries repeats the latest acknowledgements, [MaxDeliveries] at most, since the events that have them cannot
	// arrive while the store fails. That is when an alert matters most.
	Deliveries []Delivery `json:"deliveries,omitempty"`
	// Holding is the ids of the wake-ups and messages that the plugin was given and is not done with. Any other
	// that it was given and has not reported on is lost, and comes again.
	Holding []string `json:"holding,omitempty"`
	// Watching is the ids of the tasks of the last [Watch].
	Watching []string `json:"watching,omitempty"`
	// Held repeats [Orders.Held] from the last orders.
	Held []string `json:"held,omitempty"`
}

// Capability is something that a host can do, and that the daemon relies on only if the host says so.
type Capability string

// The capabilities. A host that lacks [Pings] still pings once, to say what it can do.
const (
	// Pings says that it pings for as long as it runs, so its silence is a fault.
	Pings Capability = "pings"
	// Boots says that one process runs at a time and says goodbye, so a start with no goodbye before it follows a kill.
	Boots Capability = "boots"
	// Wakes says that it runs a [Wake].
	Wakes Capability = "wakes"
	// Chats says that it sends a [ChatMessage], and a wake-up's answer, to a chat.
	Chats Capability = "chats"
	// Main says that each agent has a [MainConversation], in which it can be woken for new work.
	Main Capability = "main"
)

// AllCapabilities is what OpenClaw can do.
var AllCapabilities = []Capability{Pings, Boots, Wakes, Chats, Main}

// Orders is what the daemon wants of the gateway. The plugin pings again as soon as it has handed them on.
type Orders struct {
	Wakes    []Wake        `json:"wakes,omitempty"`
	Messages []ChatMessage `json:"messages,omitempty"`
	Watch    Watch         `json:"watch,omitzero"`
	// Held is the agents whose budget refuses their routines and heartbeats.
	Held []string `json:"held,omitempty"`
}

// Wake asks for one turn in a conversation. Each id is given out once.
type Wake struct {
	ID           string `json:"id"` // a UUID
	Agent        string `json:"agent"`
	Conversation string `json:"conversation"`
	Message      string `json:"message"`
	// Audience is where the plugin sends the answer. With none, only the daemon gets it.
	Audience *Audience `json:"audience,omitempty"`
	// Turns is those in which the work was asked for. The host adds their requests to Message, if it still has them.
	Turns []string `json:"turns,omitempty"`
	// MayBeGiven says that the audience may have had the result, so an answer that says so need not be sent.
	MayBeGiven bool `json:"mayBeGiven,omitempty"`
	// AfterJob says that a job has done the work, or tried to, and MayBeQuiet that it may rightly have had nothing to report.
	AfterJob   bool `json:"afterJob,omitempty"`
	MayBeQuiet bool `json:"mayBeQuiet,omitempty"`
	// LeastDelayMs is set if the work's last answer was a stall. An answer that does no work, and puts it off by less than
	// this, is not sent.
	LeastDelayMs int64 `json:"leastDelayMs,omitempty"`
	// Challenge says that it asks the agent to check a claim.
	Challenge bool `json:"challenge,omitempty"`
	// LooksOnly says that the challenge may not even test or write.
	LooksOnly bool `json:"looksOnly,omitempty"`
}

// WakeQuery asks, just before a wake-up is run, whether it is still needed.
type WakeQuery struct {
	Agent string `json:"agent"`
	Wake  string `json:"wake"`
}

// WakeStanding answers a [WakeQuery].
type WakeStanding struct {
	Dropped bool `json:"dropped"`
}

// ChatMessage orders the plugin to put words in a chat. It comes again until each of its IDs has a [Delivery].
type ChatMessage struct {
	// IDs names its parts. Notices about three commitments, for one chat, are one message with three ids.
	IDs      []string `json:"ids"`
	Agent    string   `json:"agent,omitempty"`
	Audience Audience `json:"audience"`
	Text     string   `json:"text"`
	// Buttons is rows of them, to be shown under the text.
	Buttons [][]Button `json:"buttons,omitempty"`
}

// Button is one under a [ChatMessage].
type Button struct {
	Label string `json:"label"`
	// Press comes back as [ChatCommand.Press]. It has at most [MaxPress] bytes.
	Press string `json:"press"`
}

// MaxPress is the 52 bytes that Telegram leaves a button, less the plugin's prefix.
const MaxPress = 52 - len("kept:")

// Delivery acknowledges one part of a [ChatMessage]. To receive it twice changes nothing.
type Delivery struct {
	ID      string `json:"id"`
	Arrived bool   `json:"arrived"`
}

// MaxDeliveries is how many acknowledgements a [Ping] repeats.
const MaxDeliveries = 20

// Deliveries returns the acknowledgements among a batch's events.
func (b *Batch) Deliveries() (deliveries []Delivery) {
	for i := range b.Events {
		if e := &b.Events[i]; e.Kind == NoticeSent {
			deliveries = append(deliveries, Delivery{ID: e.Notice, Arrived: e.Outcome == observed.OK})
		}
	}
	return deliveries
}

// ChatCommand is /kept as an authorized sender typed it, or a press of a [Button].
type ChatCommand struct {
	Agent        string    `json:"agent"`
	Conversation string    `json:"conversation"`
	Args         string    `json:"args"` // what follows /kept
	Owner        bool      `json:"owner,omitempty"`
	Audience     *Audience `json:"audience,omitempty"` // the chat in which it was typed
	Press        string    `json:"press,omitempty"`
}

// ChatReply answers a [ChatCommand], refusals included.
type ChatReply struct {
	Text string `json:"text"`
	// Replaces says that Text is to take the place of the message whose button was pressed, and of its buttons.
	Replaces bool `json:"replaces,omitempty"`
}
