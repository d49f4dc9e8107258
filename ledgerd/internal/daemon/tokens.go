package daemon

import (
	"context"
	"time"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/serve/access"
)

// readTokens gives the guard the tokens that the files hold now, and makes one whose file is gone.
func readTokens(dir datadir.Dir, guard *access.Guard) error {
	agent, err := dir.Token(datadir.AgentToken)
	if err != nil {
		return err
	}
	operator, err := dir.Token(datadir.OperatorToken)
	if err != nil {
		return err
	}
	guard.SetTokens(agent, operator)
	return nil
}

// followTokens ends a token within a second of its file's removal or change. It must not wait for a restart, since
// the command that stops the daemon needs the token itself.
func followTokens(ctx context.Context, o Options, guard *access.Guard) {
	for failing := false; writer.Await(ctx, nil, 500*time.Millisecond); {
		err := readTokens(o.Dir, guard)
		if err != nil && !failing {
			o.Log.Error("a token's file cannot be read or made, so the token that was there still holds", "error", err)
		}
		failing = err != nil
	}
}
