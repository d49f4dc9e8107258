// Package wire defines what the plugin and the daemon say to each other.
//
// No event contains a whole prompt, a tool's arguments or its output: an [Event] has names, ids, sizes, outcomes and digests.
// Its only texts are spoken promises, challenged claims, a wake-up's answer, a job's name, the address of a chat and, if the
// operator wants excerpts, the beginning of the request and of the reply. An event's fields are only ever added, because a
// spool that an earlier release wrote must still arrive.
package wire

// Protocol numbers what the two sides expect of each other. They ship together, and work only with the same number.
// Until they have it, the daemon refuses the plugin's batches and pings, and events wait in the spool.
const Protocol = 3

// The plugin's routes. Each is a POST of JSON with the agent's token.
const (
	// BatchPath takes a [Batch] and answers an [Ack] once its events are on disk.
	BatchPath = "/v1/plugin/batch"
	// ContextPath takes a [ContextQuery] and answers a [Context].
	ContextPath = "/v1/plugin/context"
	// PollPath takes a [Ping] and answers [Orders], at once or after at most 20 seconds.
	PollPath = "/v1/plugin/poll"
	// WakePath takes a [WakeQuery] and answers a [WakeStanding].
	WakePath = "/v1/plugin/wake"
	// ChatPath takes a [ChatCommand] and answers a [ChatReply]. Deciding a gate needs the operator's token.
	ChatPath = "/v1/plugin/chat"
)

// Limits on what the daemon accepts, in bytes.
const (
	MaxText    = 16 << 10
	MaxID      = 256
	MaxRequest = 4 << 20
)

// MainConversation names an agent's main session on the wire, whatever key the gateway gives it.
func MainConversation(agent string) string {
	return "agent:" + agent + ":main"
}
