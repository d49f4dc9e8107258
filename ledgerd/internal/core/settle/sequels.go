package settle

import (
	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/audience"
	"kept/ledgerd/internal/core/commitment"
)

// Sequel is something that happened after a turn's end, while its reply was being read. What the turn leaves owed did not
// exist yet, so the sequel is applied to that afterwards. The outcome is then the same however long the reader takes.
type Sequel struct {
	// Kind is that of its event: a stop in Chat, a later reply there, a report of a job there, or a send for the turn itself.
	Kind wire.Kind     `json:"kind"`
	Chat wire.Audience `json:"chat,omitzero"`
	// Job is the one that was reported, and Cause says what was sent.
	Job   string `json:"job,omitempty"`
	Cause string `json:"cause,omitempty"`
	// Turn gave the later reply. The rest is from its last event.
	Turn     string             `json:"turn,omitempty"`
	Lack     observed.Lack      `json:"lack,omitempty"`
	Progress *observed.Progress `json:"progress,omitempty"`
	Reports  []string           `json:"reports,omitempty"`
}

// CatchUp applies a sequel to what a turn has left owed. It follows [Settler.TurnEnded].
func (in Settler) CatchUp(t *commitment.Turn, s Sequel) {
	switch s.Kind {
	case wire.JobReported:
		in.JobReported(in.Job(s.Job), s.Chat)
	case wire.ReplyDelivered:
		in.Delivered(t, s.Cause)
	case wire.ChatChanged:
		if request := in.requestOf(t.ID); request != nil {
			in.stopped(request)
		}
	case wire.TurnCompleted:
		in.catchUpWithReply(t, s)
	default:
	}
}

func (in Settler) catchUpWithReply(t *commitment.Turn, s Sequel) {
	if request, later := in.requestOf(t.ID), in.Turn(s.Turn); request != nil && later != nil {
		ev := &wire.Event{Asked: wire.Asked{Lack: s.Lack, Progress: s.Progress}}
		ev.Replied, ev.Reports = true, s.Reports
		in.repliedAfter(request, later, s.Chat, ev)
	}
	for _, id := range t.Promised {
		if c := in.Commitment(id); c.Live() { // the reply may have been its result
			audience.NoteSpoken(in.State, c, true)
		}
	}
}
