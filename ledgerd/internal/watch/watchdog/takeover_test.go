package watchdog_test

import (
	"log/slog"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/watch/watchdog"
)

// Work was promised through a gateway that now has another id.
func TestAnotherGatewayTakesOverItsWakeUps(t *testing.T) {
	for name, c := range map[string]struct {
		site  string
		event func(*writer.Tx)
		wakes int
	}{
		"while the first may come back": {event: func(*writer.Tx) {}},
		"after a restore":               {event: func(tx *writer.Tx) { roster.MarkRestored(tx.State) }, wakes: 1},
		"once the first is forgotten":   {event: func(tx *writer.Tx) { work.ForgetGateway(tx, work.Operator, "old") }, wakes: 1},
		"of another site":               {site: "lab", event: func(tx *writer.Tx) { work.ForgetGateway(tx, work.Operator, "old") }},
	} {
		t.Run(name, func(t *testing.T) {
			l := ledgertest.New(t, "", slog.DiscardHandler)
			ping := func(gateway, site string) roster.Producer {
				p, err := writer.Do(t.Context(), l.Writer, func(tx *writer.Tx) (roster.Producer, error) {
					return recorder.Ping(tx, site, wire.Ping{Gateway: gateway, Boot: gateway, Protocol: wire.Protocol, Agents: []string{"main"}})
				})
				ledgertest.Must(t, err)
				return p
			}
			ping("old", "")
			ledgertest.Must(t, l.Do(t.Context(), func(tx *writer.Tx) error {
				e := commitment.Actor{Agent: "main", Gateway: "old", Conversation: "agent:main:main"}.Entry(entry.Opened, "c1")
				e.Origin, e.Obligor, e.Deadline = entry.FromSelf, "main", tx.Now.Add(time.Minute)
				tx.Append(e)
				c.event(tx)
				return nil
			}))
			watch := &watchdog.Watchdog{Writer: l.Writer, Stride: time.Hour}
			for range 3 {
				_, err := watch.RunPass(t.Context())
				ledgertest.Must(t, err)
				l.Move(40 * time.Second)
			}
			wakes, err := watchdog.Wakes(t.Context(), l.Writer, ping("new", c.site))
			if err != nil || len(wakes) != c.wakes {
				t.Errorf("got %d wake-ups, want %d: %v", len(wakes), c.wakes, err)
			}
		})
	}
}
