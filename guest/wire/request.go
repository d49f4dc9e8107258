package wire

import "kept/guest/observed"

// Asked is what an [Event] says of a person's request. None of it is an entry by itself.
type Asked struct {
	// Inbound, on any event, is the messages whose state has just changed.
	Inbound []Inbound `json:"inbound,omitempty"`
	// Progress is that of a plan which the turn has written or changed.
	Progress *observed.Progress `json:"progress,omitempty"`
	// Lack, on TurnCompleted, is what the turn has left undone.
	Lack observed.Lack `json:"lack,omitempty"`
	// Resumes, on a turn's first and last events, says that it goes on with a turn which a restart ended.
	Resumes bool `json:"resumes,omitempty"`
}

// Inbound is the state of a person's message, from its admission until it is settled. It has none of the message's words.
// The daemon keeps it only so that a gateway which is killed loses no message unseen.
type Inbound struct {
	// ID is a UUID. A message that the host admits a second time, as after a restart, has the same one.
	ID string `json:"id"`
	// Turn has taken it, and is empty while it waits.
	Turn string `json:"turn,omitempty"`
	// Settled says that a restart can take nothing from it any more.
	Settled bool `json:"settled,omitempty"`
}

// The causes of a [ChatChanged].
const (
	// Admitted says that the chat has written the message in Inbound.
	Admitted = "admitted"
	// Stopped says that the chat has stopped its agent, or has begun a new session.
	Stopped = "stopped"
	// Reached says that the host has sent the chat something for a turn of an earlier boot.
	Reached = "reached"
)
