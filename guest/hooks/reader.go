package hooks

import (
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// reads reports whether the reader is on, and has anything to read.
func (s Settings) reads() bool {
	return s.Reader && s.ConversationAccess
}

// readerAnswer is how an [Answer.Read] ended.
type readerAnswer struct {
	runIDs
	Reply   string `from:"event.text" max:"reply"`
	Failure string `from:"event.failure" max:"word"`

	Input      float64 `from:"event.usage.inputTokens"`
	Output     float64 `from:"event.usage.outputTokens"`
	CacheRead  float64 `from:"event.usage.cacheReadTokens"`
	CacheWrite float64 `from:"event.usage.cacheWriteTokens"`
	USD        float64 `from:"event.usage.costUsd" json:"usd"`
}

func (g *Guest) readerAnswered(in *readerAnswer) {
	t := g.find(&in.runIDs)
	if t == nil {
		return
	}
	g.passOn(t, &in.runIDs, g.tracker.ReaderAnswered(t.Turn, tracker.ReaderAnswer{
		Text: in.Reply, Failure: observed.ReadFailure(in.Failure),
		Usage: wire.Usage{Input: in.Input, Output: in.Output, CacheRead: in.CacheRead, CacheWrite: in.CacheWrite, USD: in.USD},
	}))
}
