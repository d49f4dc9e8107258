package stories

import (
	"encoding/json"
	"log/slog"
	"testing"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/stories/ledgertest"
)

// Whatever a batch holds, it is refused with a reason or stored once, and the ledger still verifies.
func FuzzBatch(f *testing.F) {
	const turn = `"agent":"main","turn":"00000000-0000-4000-8000-000000000001"`
	for _, events := range []string{
		`{"seq":1,"kind":"gateway.started"},{"seq":2,"kind":"turn.started",` + turn + `,"shown":{"messages":[-1]},"wake":"w"}`,
		`{"seq":1,"kind":"tool.requested","opens":true,"work":true,"timeoutMs":9e18,` + turn + `}`,
		`{"seq":1,"kind":"tool.requested","opens":true,` + turn + `},{"seq":2,"kind":"turn.completed","outcome":"\u001b",` + turn + `}`,
		`{"seq":1,"at":-9000000000000000000,"kind":"turn.completed",` + turn + `,"promise":{"when":{"seconds":9000000000000000000}}}`,
		`{"seq":1,"kind":"turn.completed",` + turn + `,"promise":{"when":{"period":"month","ahead":99999999,"month":13,"weekday":-1}}}`,
		`{"seq":1,"kind":"commitment.fulfilled"},{"seq":1,"kind":"gap","count":-1},{"seq":18446744073709551615,"kind":"gap"}`,
		`{"seq":1,"kind":"turn.completed",` + turn + `,"wake":"w","audience":{"channel":"\u001b"},"endings":[{"is":"later"}]}`,
		`{"seq":1,"kind":"notice.sent","notice":"/-1"},{"seq":2,"kind":"turn.completed",` + turn + `,"morePromises":[{}]}`,
		`{"seq":1,"kind":"reply.delivered","outcome":"failed",` + turn + `},{"seq":2,"kind":"action.gated","agent":"queue:x"}`,
	} {
		f.Add([]byte(`{"gateway":"g","boot":"b","protocol":3,"sentAt":1,"events":[` + events + `],"announcements":[{` + turn + `,"tool":"casehub_done","args":"{}"}]}`))
	}
	f.Fuzz(func(t *testing.T, raw []byte) {
		var batch, again wire.Batch
		if json.Unmarshal(raw, &batch) != nil || json.Unmarshal(raw, &again) != nil {
			return
		}
		w := &world{Ledger: ledgertest.New(t, "", slog.DiscardHandler), t: t}
		if err := w.Take(&batch); err != nil {
			if refusal.From(err).Code == refusal.Unavailable || w.size() > 0 {
				t.Fatalf("%v, with %d entries", err, w.size())
			}
			return
		}
		size := w.size()
		err := w.Take(&again)
		ledgertest.Must(t, err)
		verified, err := w.Verify()
		if err != nil || verified.Size != size {
			t.Fatalf("%d entries, then %d: %v", size, verified.Size, err)
		}
	})
}
