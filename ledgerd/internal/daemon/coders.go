package daemon

import (
	"kept/ledgerd/internal/coder"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/serve/tool"
	"kept/ledgerd/internal/watch/alert"
)

func newCoders(o Options, w *writer.Writer, alerts *alert.Outbox, key *ledger.Key) *coder.Coders {
	tools := &tool.Toolset{Writer: w, Secret: key.Secret}
	return &coder.Coders{
		Recorder: recorder.Recorder{Writer: w, Fingerprint: tools.Fingerprint},
		Alerts:   alerts, Dir: o.Dir, Version: o.Version, Secret: string(key.Secret),
	}
}
