package wire

// Ping says that a gateway is alive, and how its plugin is doing.
type Ping struct {
	Gateway  string   `json:"gateway"`
	Boot     string   `json:"boot"`
	Version  string   `json:"version"` // the plugin's
	Protocol int      `json:"protocol,omitempty"`
	OpenClaw string   `json:"openclaw"` // the gateway's
	Agents   []string `json:"agents"`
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
	// Delivered is the id of the last [ChatAlert] that was sent. One that is not confirmed comes again.
	Delivered string `json:"delivered,omitempty"`
	// Holding is the ids of the wake-ups and notices that the plugin was given and is not done with. Any other
	// that it was given and has not reported on is lost, and comes again.
	Holding []string `json:"holding,omitempty"`
	// Watching is the ids of the tasks of the last [Watch].
	Watching []string `json:"watching,omitempty"`
	// Held is that of the last [Orders].
	Held []string `json:"held,omitempty"`
}

// Orders is what the daemon wants of the gateway. The plugin pings again as soon as it has handed them on.
type Orders struct {
	Wakes   []Wake     `json:"wakes,omitempty"`
	Notices []Notice   `json:"notices,omitempty"`
	Alert   *ChatAlert `json:"alert,omitempty"`
	Watch   Watch      `json:"watch,omitzero"`
	// Held is the agents whose budget refuses their routines and heartbeats.
	Held []string `json:"held,omitempty"`
}

// Wake asks for one turn in a conversation. Each id is given out once.
type Wake struct {
	ID           string `json:"id"` // a UUID
	Agent        string `json:"agent"`
	Conversation string `json:"conversation"`
	Message      string `json:"message"`
	// NewWork says that the turn's reply is the answer to a COMMAND or a hand-off; see [Event.Answer].
	NewWork bool `json:"newWork,omitempty"`
	// Audience is where the plugin sends the answer. With none, only the daemon gets it.
	Audience *Audience `json:"audience,omitempty"`
	// MayBeGiven says that the audience may have had the result, so an answer that says so need not be sent.
	MayBeGiven bool `json:"mayBeGiven,omitempty"`
	// AfterJob says that a job has done the work, or tried to, and MayBeQuiet that it may rightly have had nothing to report.
	AfterJob   bool `json:"afterJob,omitempty"`
	MayBeQuiet bool `json:"mayBeQuiet,omitempty"`
	// Challenge says that it asks the agent to check a claim.
	Challenge bool `json:"challenge,omitempty"`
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

// Notice is a message of Kept's own for one chat, with a line for each of IDs.
type Notice struct {
	IDs      []string `json:"ids"`
	Agent    string   `json:"agent"`
	Audience Audience `json:"audience"`
	Text     string   `json:"text"`
}

// ChatAlert is a message for the owner's direct chat.
type ChatAlert struct {
	ID   string `json:"id"`
	Text string `json:"text"`
}

// ChatCommand is /kept as an authorized sender typed it.
type ChatCommand struct {
	Agent        string    `json:"agent"`
	Conversation string    `json:"conversation"`
	Args         string    `json:"args"` // what follows /kept
	Owner        bool      `json:"owner,omitempty"`
	Audience     *Audience `json:"audience,omitempty"` // the chat in which it was typed
}

// ChatReply answers a [ChatCommand], refusals included.
type ChatReply struct {
	Text string `json:"text"`
}
