package coder

import (
	"context"
	"time"

	"kept/guest/observed"
	"kept/guest/reading"
	"kept/guest/tracker"
)

// readTime is how long the reader has. The recorder waits a little longer, and then takes the grammar's reading.
const readTime = 35 * time.Second

// askReader has the session's own program ask its model, after the hook has been answered.
func (h *host) askReader(s *session, t *turn, next tracker.Next) {
	environment := s.environment
	h.all.errands = append(h.all.errands, func(ctx context.Context) {
		limited, cancel := context.WithTimeout(ctx, readTime)
		defer cancel()
		answer, err := h.program.ask(limited, environment, next.Model, reading.Instructions, next.Question)
		if h.warn("the reader did not answer", err); limited.Err() != nil {
			answer.Failure = observed.ReadTimedOut
		} else if err != nil {
			answer.Failure = observed.ReadErrored
		}
		h.all.mu.Lock()
		defer h.all.mu.Unlock()
		h.prepare()
		h.tracker.ReaderAnswered(t.Turn, answer)
		h.flush(ctx)
	})
}
