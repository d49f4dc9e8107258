package tool

import (
	"context"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

// Commitments returns all that an agent owes, to a client that holds site's token.
func (tools *Toolset) Commitments(ctx context.Context, site, agentID string) (Owed, error) {
	return readAs(ctx, tools, site, agentID, func(s writer.Snapshot, by work.Caller) Owed { return ListOwed(s, by, -1) })
}

// Channels returns the messages after since on an agent's channels.
func (tools *Toolset) Channels(ctx context.Context, site, agentID string, since int64) (report.ChannelContext, error) {
	return readAs(ctx, tools, site, agentID, func(s writer.Snapshot, by work.Caller) report.ChannelContext {
		return report.Channels(s, by.Agent, since, roster.Heard(s.State, by.Agent))
	})
}

func readAs[T any](ctx context.Context, tools *Toolset, site, agentID string, read func(writer.Snapshot, work.Caller) T) (T, error) {
	return writer.Read(ctx, tools.Writer, func(s writer.Snapshot) (result T, err error) {
		by, err := Claim(agentID, site)
		if err != nil {
			return result, err
		}
		return read(s, by), nil
	})
}
