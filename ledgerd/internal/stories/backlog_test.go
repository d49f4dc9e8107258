package stories

import (
	"strings"
	"testing"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/stories/ledgertest"
)

// After an outage of the daemon, the end of a turn may still be in the gateway's spool.
func TestATurnDoesNotExpireWhileItsGatewayHasABacklog(t *testing.T) {
	for backlog, wantExpiry := range map[int]bool{0: true, 40: false} {
		w := newWorld(t, "turn_ttl = '5s'")
		w.runRepeated("gateway start main; turn t1 main; tool t1 ok; gateway freeze; jump 2h; restart")
		ping := wire.Ping{Gateway: "gw", Boot: w.gateway.boot, Protocol: wire.Protocol, Backlog: backlog}
		_, err := writer.Do(t.Context(), w.Writer, func(tx *writer.Tx) (roster.Producer, error) { return recorder.Ping(tx, "", ping) })
		ledgertest.Must(t, err)
		w.runRepeated("advance 1m")

		if told := w.take(); strings.Contains(told, "commitment.expired") != wantExpiry {
			t.Errorf("with a backlog of %d:\n%s", backlog, told)
		}
	}
}
