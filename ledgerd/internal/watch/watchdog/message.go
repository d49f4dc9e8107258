package watchdog

import (
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/wording/prompt"
)

type wakeMessage struct {
	writer.Snapshot
	wakeGroup
	tags, mayBeGiven bool
}

func (m wakeMessage) String() string {
	return prompt.Message{Snapshot: m.Snapshot, Reason: m.reason, About: m.about, ToChat: m.chat.Channel != "", Tags: m.tags, MayBeGiven: m.mayBeGiven}.String()
}
