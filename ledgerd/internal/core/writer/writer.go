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

// Options are a writer's parts.
type Options struct {
	Store  store.Backend
	Config *config.Config
	Log    *slog.Logger
	Now    func() time.Time
	// Committed, if set, sees each new head before any command of its group is answered.
	Committed func(tlog.Tree)
}

// Writer runs commands against a store.
type Gate struct {
	Options
	queue   chan *command
	stopped chan struct{}

	mu      sync.Mutex
	changed chan struct{}
}

type command struct {
	ctx  context.Context //nolint:containedctx // a queued call's own context
	run  func(*Tx) error
	err  error
	logs []slog.Record
	done chan struct{}
}

// New returns a writer, which works while [Writer.Run] does.
func New(o Options) *Gate {
	return &Gate{Options: o, queue: make(chan *command), stopped: make(chan struct{}), changed: make(chan struct{})}
}

// Run commits commands until ctx ends.
func (g *Gate) Run(ctx context.Context) {
	var watching sync.WaitGroup
	watching.Go(func() { g.Store.Watch(ctx, g.announce) })
	defer watching.Wait()
	defer close(g.stopped)
	for {
		select {
		case first := <-g.queue:
			g.commit(context.WithoutCancel(ctx), first)
		case <-ctx.Done():
			return
		}
	}
}

// Do runs a command and returns once its fate is known.
func (g *Gate) Do(ctx context.Context, run func(*Tx) error) error {
	c := &command{ctx: ctx, run: run, done: make(chan struct{})}
	select {
	case g.queue <- c:
		<-c.done
		return c.err
	case <-g.stopped:
		return ErrStopped
	case <-ctx.Done():
		return ctx.Err()
	}
}

// Do is [Writer.Do] for a command that has a result.
func Do[T any](ctx context.Context, g *Gate, run func(*Tx) (T, error)) (result T, err error) {
	err = g.Do(ctx, func(tx *Tx) error {
		result, err = run(tx)
		return err
	})
	return result, err
}

// Read answers a question from one snapshot, without waiting for any command.
func Read[T any](ctx context.Context, g *Gate, ask func(Snapshot) (T, error)) (result T, err error) {
	err = store.View(ctx, g.Store, func(tx *store.Tx) error {
		result, err = ask(g.snapshot(tx))
		return err
	})
	return result, err
}

func (g *Gate) snapshot(tx *store.Tx) Snapshot {
	return Snapshot{view.Of(tx), Instant(g.Now()), g.Config}
}

// commit runs first, and whatever else is waiting by then, in one transaction.
func (g *Gate) commit(ctx context.Context, first *command) {
	ctx, cancel := context.WithTimeout(ctx, groupTimeout)
	defer cancel()
	group := []*command{first}
	var grown *tlog.Tree
	err := store.Update(ctx, g.Store, func(stored *store.Tx) error {
		tx := &Tx{Snapshot: g.snapshot(stored)}
		tx.tree = tx.Tree()
		size := tx.tree.Size
		for next := first; next != nil; {
			g.try(tx, next)
			if next = g.waiting(stored); next != nil {
				group = append(group, next)
			}
		}
		if tx.tree.Size > size {
			tx.Save(tx.tree)
			grown = new(tx.tree.Head())
		}
		return nil
	})
	if err == nil && grown != nil {
		if g.Committed != nil {
			g.Committed(*grown)
		}
		g.announce()
	}
	for _, c := range group {
		if err != nil { // even a refusal may rest on a write that was lost
			c.err, c.logs = err, nil
		}
		for _, record := range c.logs {
			_ = g.Log.Handler().Handle(ctx, record) // a log that cannot be written has nowhere to say so
		}
		close(c.done)
	}
}

func (g *Gate) waiting(tx *store.Tx) *command {
	if tx.Full() {
		return nil
	}
	select {
	case c := <-g.queue:
		return c
	default:
		return nil
	}
}

func (g *Gate) try(tx *Tx, c *command) {
	if c.err = c.ctx.Err(); c.err != nil {
		return
	}
	tree := tx.tree
	tx.Now, tx.logs = Instant(g.Now()), nil
	if c.err = tx.Tx.Try(func() error { return c.run(tx) }); c.err != nil {
		tx.tree = tree
		return
	}
	c.logs = tx.logs
}

// Changed returns a channel that is closed when the ledger next grows. Take it before reading.
func (g *Gate) Changed() <-chan struct{} {
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.changed
}

func (g *Gate) announce() {
	g.mu.Lock()
	defer g.mu.Unlock()
	close(g.changed)
	g.changed = make(chan struct{})
}

// settleTime lets a burst of commits cost a waiter one look.
const settleTime = 20 * time.Millisecond

// Await waits for a channel from [Writer.Changed], for at most limit. It reports false once ctx has ended.
func Await(ctx context.Context, changed <-chan struct{}, limit time.Duration) bool {
	timer := time.NewTimer(limit)
	defer timer.Stop()
	start := time.Now()
	select {
	case <-changed:
		time.Sleep(min(settleTime, limit-time.Since(start)))
	case <-timer.C:
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
