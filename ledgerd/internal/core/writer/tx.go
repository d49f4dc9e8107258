package writer

import (
	"log/slog"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
)

// Snapshot is the ledger at one instant, with the settings in force.
type Snapshot struct {
	view.State
	Now    time.Time // UTC, in whole milliseconds
	Config *config.Config
}

// Local is now on the operator's clock.
func (s Snapshot) Local() time.Time {
	return s.Now.In(s.Config.Location)
}

// Tx is how a command reads and changes the ledger. It sees what earlier commands wrote, and its own writes.
type Tx struct {
	Snapshot
	logs []slog.Record
	// probedLog says that an entry was stored again, to learn whether the log takes writes.
	probedLog bool
}

// Append makes e the ledger's next entry, and updates the views. It returns e's subject as it now is.
func (tx *Tx) Append(e *entry.Entry) view.Subject {
	about := tx.Subject(e)
	tx.AppendTo(about, e)
	return about
}

// AppendTo is [Tx.Append] for a caller that has just looked up e's subject, which is updated in place.
func (tx *Tx) AppendTo(about view.Subject, e *entry.Entry) {
	e.At, e.Prev = tx.Now, about.Last()
	e.Deadline, e.Until, e.NotBefore = Instant(e.Deadline), Instant(e.Until), Instant(e.NotBefore)
	tx.Log.Append(e)
	tx.Apply(e, about)
}

// Report logs a message once the command is on disk.
func (tx *Tx) Report(level slog.Level, message string, args ...any) {
	record := slog.NewRecord(tx.Now, level, message, 0)
	record.Add(args...)
	logs := tx.logs
	tx.Tx.OnUndo(func() { tx.logs = logs })
	tx.logs = append(tx.logs, record)
}

// Instant is t as the ledger holds it: in UTC, to the millisecond, and on the wall clock alone.
func Instant(t time.Time) time.Time {
	return t.UTC().Truncate(time.Millisecond)
}
