package alert_test

import (
	"fmt"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/host/testbed"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/store"
)

func TestOneDamagedRowStopsNoOtherDeadline(t *testing.T) {
	for name, damage := range map[string]func(tx *writer.Tx, id string){
		"a commitment that cannot be read": func(tx *writer.Tx, id string) { tx.Tx.PutRaw(store.Commitments, id, []byte(`{"id": 7}`)) },
		"a commitment that is gone":        func(tx *writer.Tx, id string) { tx.Tx.Delete(store.Commitments, id) },
		"a timer": func(tx *writer.Tx, id string) {
			for row := range tx.Tx.Rows(store.Lists, view.Timers.Range()) {
				if string(row.Value) == fmt.Sprintf("%q", id) {
					tx.Tx.PutRaw(store.Lists, row.Key, []byte("7"))
				}
			}
		},
		"a row that only its expiry reads": func(tx *writer.Tx, id string) {
			c := tx.Commitment(id)
			c.Wake.Turn = "broken"
			tx.Tx.Put(store.Commitments, id, c)
			tx.Tx.PutRaw(store.Turns, "broken", []byte("7"))
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, hook("phone"))
			ids := r.neglect(5)
			must(t, r.Do(t.Context(), func(tx *writer.Tx) error {
				damage(tx, tx.Matching(store.Commitments, ids[0])[0])
				return nil
			}))
			r.pass(3 * time.Minute)
			r.restart(hook("phone"))
			r.pass(3 * time.Minute)
			wantOnce(t, r.got("phone"), append(ids[1:], "record was set aside", "ledgerd rebuild")...)

			r.taken = nil
			must(t, view.Rebuild(t.Context(), r.Store, func(float64) {}))
			r.pass(3 * time.Minute)
			wantOnce(t, r.got("phone"), ids[0])
		})
	}
}

func TestAThousandSilentGatewaysAreOneMessage(t *testing.T) {
	testbed.Slow(t)
	r := newRig(t, hook("phone"))
	for i := range 1000 {
		must(t, r.Do(t.Context(), func(tx *writer.Tx) error {
			_, err := recorder.Ping(tx, fmt.Sprint("site-", i), wire.Ping{Protocol: wire.Protocol, Gateway: fmt.Sprintf("%032x", i), Boot: "1"})
			return err
		}))
	}
	for range 4 {
		r.pass(25 * time.Second)
	}
	if len(r.taken) != 1 {
		t.Errorf("got %d messages", len(r.taken))
	}
	wantOnce(t, r.got("phone"), "1000 gateways have gone silent: site-0, site-1, site-2, …")
}
