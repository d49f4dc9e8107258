package watchdog

import (
	"context"
	"log/slog"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// apart runs one step of a look so that its failure stops no other, and reports whether it succeeded.
func apart(tx *writer.Tx, step func()) bool {
	err := tx.Try(func() error {
		step()
		return nil
	})
	if err != nil {
		_ = tx.Try(func() error { return raiseDamage(tx, err.Error()) }) // a damaged row is also seen by reportDamage
	}
	return err == nil
}

// reportDamage tells a person of a damaged row that anything has met: once, until the views are rebuilt.
func (w *Watchdog) reportDamage(ctx context.Context) {
	row := w.Writer.TakeDamage()
	if row == nil {
		return
	}
	known, _ := writer.Read(ctx, w.Writer, func(s writer.Snapshot) (bool, error) { return s.KnownDamage() != "", nil })
	if known {
		return
	}
	err := w.Writer.Do(ctx, func(tx *writer.Tx) error { return raiseDamage(tx, row.Error()) })
	if err != nil && !w.toldOfDamage {
		w.toldOfDamage = true
		w.Notify("Kept: a row of the store is damaged\n" + display.Line(row.Error()))
	}
}

func raiseDamage(tx *writer.Tx, what string) error {
	if tx.KnownDamage() != "" {
		return nil
	}
	e := work.Watchdog.Entry(entry.AlertRaised, "")
	e.Alert, e.Cause = entry.AlertDamaged, display.Cut(display.Line(what), 240)
	tx.Append(e)
	tx.NoteDamage(e.Cause)
	tx.Report(slog.LevelError, "the store is damaged", "error", what)
	return nil
}
