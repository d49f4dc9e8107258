// Package writer makes every change to the ledger.
//
// Commands run one at a time, each on the state that the last one left. Those that wait are committed as a
// group, with one sync. A command that returns an error has changed nothing; one that returns none is on
// disk.
package writer

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/store"
)

// groupTimeout bounds one commit, so that callers of a database that hangs get an answer.
const groupTimeout = 10 * time.Second

// ErrStopped is the answer to a command that came after the writer stopped.
var ErrStopped = errors.New("the daemon is stopping")

// ErrFull is the answer to a command for which the disk has too little room.
var ErrFull = store.ErrFull

// Options are a writer's parts.
type Options struct {
	Store store.Backend
	// Config is the first settings. [Writer.Config] gives those in force.
	Config *config.Config
	Log    *slog.Logger
	Now    func() time.Time
	// Sign and Committed are both set, or neither. Committed gets the signed head of each group before any of its commands is
	// answered. The head is signed while the store syncs, and goes nowhere if that fails.
	Sign      func(tlog.Tree) string
	Committed func(checkpoint string)
}

// Writer runs commands against a store.
type Writer struct {
	Options
	queue   chan *command
	stopped chan struct{}
	config  atomic.Pointer[config.Config]

	mu      sync.Mutex
	changed chan struct{}
	health  health

	seen ledgerEnd    // belongs to [Writer.Run]
	bulk sync.RWMutex // shared by long reads, and held by a scrub
}

type command struct {
	ctx  context.Context //nolint:containedctx // a queued call's own context
	run  func(*Tx) error
	err  error
	logs []slog.Record
	done chan struct{}
}

// New returns a writer, which works while [Writer.Run] does.
func New(o Options) *Writer {
	w := &Writer{Options: o, queue: make(chan *command), stopped: make(chan struct{}), changed: make(chan struct{})}
	w.config.Store(o.Config)
	return w
}

// Config returns the settings in force. They may change at any time, so ask at each use and keep none. A command or a
// question uses those of its [Snapshot], which stay the same throughout.
func (w *Writer) Config() *config.Config {
	return w.config.Load()
}

// Configure replaces the settings as a whole, and wakes whoever waits for [Writer.Changed].
func (w *Writer) Configure(c *config.Config) {
	w.config.Store(c)
	w.announce()
}

// Run commits commands until ctx ends.
func (w *Writer) Run(ctx context.Context) {
	var watching sync.WaitGroup
	watching.Go(func() { w.Store.Watch(ctx, w.announce) })
	defer watching.Wait()
	defer close(w.stopped)
	for {
		select {
		case first := <-w.queue:
			w.commit(context.WithoutCancel(ctx), first)
		case <-ctx.Done():
			return
		}
	}
}

// Do runs a command and returns once its fate is known.
func (w *Writer) Do(ctx context.Context, run func(*Tx) error) error {
	c := &command{ctx: ctx, run: run, done: make(chan struct{})}
	select {
	case w.queue <- c:
		<-c.done
		return c.err
	case <-w.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Do is [Writer.Do] for a command that has a result.
func Do[T any](ctx context.Context, w *Writer, run func(*Tx) (T, error)) (result T, err error) {
	err = w.Do(ctx, func(tx *Tx) error {
		result, err = run(tx)
		return err
	})
	return result, err
}

// Read answers a question from one snapshot, without waiting for any command.
func Read[T any](ctx context.Context, w *Writer, ask func(Snapshot) (T, error)) (result T, err error) {
	err = store.View(ctx, w.Store, func(tx *store.Tx) error {
		if err := view.Of(tx).Usable(); err != nil {
			return err
		}
		defer w.noteFaults(tx)
		return tx.Try(func() (err error) {
			result, err = ask(w.snapshot(tx))
			return err
		})
	})
	return result, err
}

func (w *Writer) snapshot(tx *store.Tx) Snapshot {
	return Snapshot{view.Of(tx), Instant(w.Now()), w.Config()}
}

// outcome is what a transaction did, or would have done had it been stored.
type outcome struct {
	wrote, grew, rewound, probedLog bool
	end                             ledgerEnd
}

// commit runs first, and whatever else is waiting by then, in one transaction.
func (w *Writer) commit(ctx context.Context, first *command) {
	ctx, cancel := context.WithTimeout(ctx, groupTimeout)
	defer cancel()
	group := []*command{first}
	var did outcome
	signed := make(chan string, 1)
	err := store.Update(ctx, w.Store, func(stored *store.Tx) error {
		tx := &Tx{Snapshot: w.snapshot(stored)}
		if err := tx.Usable(); err != nil {
			return err
		}
		before := tx.Tree().Head()
		did.rewound = w.recordLoss(tx, before)
		for next := first; next != nil; {
			w.try(tx, next)
			if next = w.waiting(stored); next != nil {
				group = append(group, next)
			}
		}
		first.logs = append(first.logs, w.recordOwnFaults(tx)...)
		did.end = w.endOf(tx)
		did.wrote, did.grew, did.probedLog = stored.Written(), did.end.head.N > before.N, tx.probedLog
		if w.Sign != nil && (did.grew || did.rewound) {
			go func(head tlog.Tree) { signed <- w.Sign(head) }(did.end.head)
		}
		return nil
	})
	w.noteCommit(did, err)
	if err == nil {
		w.seen = did.end
	}
	if err == nil && (did.grew || did.rewound) {
		if w.Committed != nil {
			w.Committed(<-signed)
		}
		w.announce()
	}
	for _, c := range group {
		if err != nil { // even a refusal may rest on a write that was lost
			c.err, c.logs = err, nil
		}
		for _, record := range c.logs {
			_ = w.Log.Handler().Handle(ctx, record) // a log that cannot be written has nowhere to say so
		}
		close(c.done)
	}
}

func (w *Writer) waiting(tx *store.Tx) *command {
	if tx.Full() {
		return nil
	}
	select {
	case c := <-w.queue:
		return c
	default:
		return nil
	}
}

func (w *Writer) try(tx *Tx, c *command) {
	if c.err = c.ctx.Err(); c.err != nil {
		return
	}
	tx.Now, tx.logs = Instant(w.Now()), nil
	c.err = tx.Tx.Try(func() error { return c.run(tx) })
	c.logs = tx.logs
}

// Changed returns a channel that is closed when the ledger next grows, or the settings change. Take it before reading.
func (w *Writer) Changed() <-chan struct{} {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.changed
}

func (w *Writer) announce() {
	w.mu.Lock()
	defer w.mu.Unlock()
	close(w.changed)
	w.changed = make(chan struct{})
}

// A waiter lets a burst of commits settle, so that it reads only once. One that nobody waits for takes longer.
const (
	settleTime     = 20 * time.Millisecond
	idleSettleTime = 200 * time.Millisecond
)

// Await waits for a channel from [Writer.Changed], for at most limit. It reports false once ctx has ended.
func Await(ctx context.Context, changed <-chan struct{}, limit time.Duration) bool {
	return await(ctx, changed, limit, settleTime)
}

// AwaitInBackground is [Await] for a part of the daemon that reads after every change, however many there are.
func AwaitInBackground(ctx context.Context, changed <-chan struct{}, limit time.Duration) bool {
	return await(ctx, changed, limit, idleSettleTime)
}

func await(ctx context.Context, changed <-chan struct{}, limit, settle time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	start := time.Now()
	select {
	case <-changed:
		time.Sleep(min(settle, limit-time.Since(start)))
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
