package alert_test

import (
	"testing"
	"time"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
)

// A machine was installed anew, so its old id is never heard from again.
func TestAForgottenGatewayIsNoProblem(t *testing.T) {
	r := newRig(t, hook("phone"))
	const gateway = "0123456789abcdef"
	must(t, r.Do(t.Context(), func(tx *writer.Tx) error {
		routine := &entry.Job{ID: "j", Kind: observed.JobScheduled, State: observed.JobDue, Recurs: true, Next: tx.Now.Add(2 * time.Minute)}
		tx.Append(&entry.Entry{Kind: entry.JobAdded, Actor: "main", Gateway: gateway, Job: routine, Until: routine.Next})
		_, err := recorder.Ping(tx, "", wire.Ping{Protocol: wire.Protocol, Gateway: gateway, Boot: "1"})
		return err
	}))
	troubles := func() (n int) {
		r.pass(5 * time.Minute)
		r.look(func(s writer.Snapshot) {
			status := report.Health(s, report.Daemon{}, r.outbox.Status(s), nil)
			n = len(status.Problems) + status.Incidents + status.Routines
		})
		return n
	}
	before := troubles()
	_, err := work.Forget(t.Context(), r.Writer, gateway[:8])
	must(t, err)
	if after := troubles(); before != 3 || after != 0 || len(r.taken) != 1 {
		t.Errorf("%d problems, incidents and routines, and %d once it is forgotten; a person was told %q", before, after, r.got("phone"))
	}
}
