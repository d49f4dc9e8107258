package writer

import (
	"context"
	"log/slog"
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/text/display"
)

const (
	// maxKnown is how many faults are named until the next rebuild. Past it, more names would not help a person.
	maxKnown = 100
	// alertAgain is how long a cause that has alerted may set further items aside without another alert.
	alertAgain = 24 * time.Hour
)

// recordOwnFaults tells a person of what a transaction has set aside, within that transaction. It returns what to log.
func (w *Writer) recordOwnFaults(tx *Tx) []slog.Record {
	tx.logs = nil
	if len(tx.Tx.Faults()) > 0 && !tx.Isolate("", func() { record(tx, tx.Tx.Faults()) }) {
		w.noteFaults(tx.Tx)
	}
	return tx.logs
}

// noteFaults saves, for [Writer.RecordFaults], the faults of a transaction that could not record them itself.
func (w *Writer) noteFaults(tx *store.Tx) {
	if len(tx.Faults()) == 0 {
		return
	}
	known := view.Of(tx).KnownFaults()
	fresh := slices.DeleteFunc(slices.Clone(tx.Faults()), func(f store.Fault) bool { return !isNew(known, f) })
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.health.faults) < maxKnown {
		w.health.faults = append(w.health.faults, fresh...)
	}
}

// RecordFaults tells a person of what reads have set aside. It returns a fault that the ledger could not take, or nil.
func (w *Writer) RecordFaults(ctx context.Context) *view.KnownFault {
	w.mu.Lock()
	faults := w.health.faults
	w.health.faults = nil
	w.mu.Unlock()
	if len(faults) == 0 {
		return nil
	}
	err := w.Do(ctx, func(tx *Tx) error {
		record(tx, faults)
		return nil
	})
	if err != nil {
		return new(named(faults[0]))
	}
	return nil
}

// record names each new fault, and raises one alert for them all, unless their causes have alerted lately.
func record(tx *Tx, faults []store.Fault) {
	known := tx.KnownFaults()
	before, alerted := len(known), false
	for _, f := range faults {
		if !isNew(known, f) {
			continue
		}
		fault := named(f)
		tx.Report(slog.LevelError, "a fault was set aside", "id", fault.ID, "error", f.Cause)
		told := func(k view.KnownFault) bool { return k.Cause == fault.Cause && tx.Now.Sub(k.ToldAt) < alertAgain }
		if !slices.ContainsFunc(known, told) {
			if !alerted {
				tx.Append(&entry.Entry{
					Kind: entry.AlertRaised, Actor: party.Watchdog, Alert: entry.AlertDamaged, Seen: entry.Seen{Cause: fault.String()},
				})
			}
			alerted, fault.ToldAt = true, tx.Now
		}
		known = append(known, fault)
	}
	if len(known) > before {
		tx.SetKnownFaults(known)
	}
}

func named(f store.Fault) view.KnownFault {
	return view.KnownFault{ID: f.ID, Cause: display.Cut(display.Line(f.Cause.Error()), 240)}
}

func isNew(known []view.KnownFault, f store.Fault) bool {
	fault := named(f)
	return len(known) < maxKnown && !slices.ContainsFunc(known, func(k view.KnownFault) bool {
		return k.Cause == fault.Cause && (k.ID == fault.ID || fault.ID == "")
	})
}
