package tool

import (
	"context"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

// Commitments returns all that the caller owes.
func (tools *Toolset) Commitments(ctx context.Context, by work.Caller) (Owed, error) {
	return writer.Read(ctx, tools.Writer, func(s writer.Snapshot) (Owed, error) { return ListOwed(s, by, -1), nil })
}

// Channels returns the messages after since on the caller's channels. One that it may not read has no content.
func (tools *Toolset) Channels(ctx context.Context, by work.Caller, since int64) (report.ChannelContext, error) {
	return writer.Read(ctx, tools.Writer, func(s writer.Snapshot) (report.ChannelContext, error) {
		channels := report.Channels(s, by.Agent, since, roster.IsKnownAgent(s.State, by.Agent))
		for i, m := range channels.Messages {
			readable := false
			s.Isolate(m.CorrelationID, func() {
				c := s.Commitment(m.CorrelationID)
				readable = c == nil && !by.TurnUnknown(s) || c != nil && by.MaySeeOnChannel(s, c)
			})
			if !readable {
				channels.Messages[i].Content = ""
			}
		}
		return channels, nil
	})
}
