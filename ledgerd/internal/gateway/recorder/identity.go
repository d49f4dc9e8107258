package recorder

import (
	"context"
	"log/slog"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

// rollCallTime is how long a gateway that is alive may need to ping once it is asked to.
const rollCallTime = 2 * time.Second

// IsClone reports whether the boot that sent b runs beside another with the same gateway id, as on a copied machine.
// Only an answer from that other boot tells this from a restart after a crash.
func (r Recorder) IsClone(ctx context.Context, site string, b *wire.Batch) (bool, error) {
	gateway, err := gatewayName(b.Gateway, b.Boot, site)
	if err != nil {
		return false, err
	}
	holder, err := writer.Do(ctx, r.Writer, func(tx *writer.Tx) (string, error) {
		return roster.RequestPing(tx.State, gateway, b.Boot, tx.Now), nil
	})
	const looks = 20
	for look := 0; holder != "" && err == nil && look < looks && writer.Await(ctx, nil, rollCallTime/looks); look++ {
		var p roster.Producer
		p, err = writer.Read(
			ctx,
			r.Writer,
			func(s writer.Snapshot) (roster.Producer, error) { return roster.Gateway(s.State, gateway), nil },
		)
		if err == nil && !p.Called && p.Boot == holder {
			r.Writer.Log.Warn("two gateways have the same gateway.id, so the later one is told to make its own", "gateway", gateway)
			return true, nil
		}
	}
	return false, err
}

// replacePredecessor lets a new gateway, at its first contact, replace the one that a restored backup knew.
func replacePredecessor(tx *writer.Tx, gateway, site string) {
	if roster.Gateway(tx.State, gateway).Gateway != "" {
		return
	}
	old, found := roster.Predecessor(tx.State, roster.Producer{Ping: wire.Ping{Gateway: gateway}, Site: site})
	if found && work.ForgetGateway(tx, work.Watchdog, old.Gateway) {
		tx.Report(slog.LevelInfo, "a new gateway takes over from the one in the backup", "gateway", gateway, "was", old.Gateway)
	}
}
