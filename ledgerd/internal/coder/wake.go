package coder

import (
	"context"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/watch/watchdog"
)

const (
	// tickEvery is how often sessions are looked at for what no hook reports.
	tickEvery = 500 * time.Millisecond
	pingEvery = 20 * time.Second
	// deliveryTime is how long a program has to take a wake-up.
	deliveryTime = 30 * time.Second
)

// wake is a wake-up whose turn has not begun.
type wake struct {
	wire.Wake
	delivered bool
	// details is its message, if only [wakeHeadline] was delivered. The hook then adds it to the prompt.
	details string
}

const wakeHeadline = "[Kept] Wake-up: some work of yours needs you now. If Kept has added no details to this, call casehub_status."

// mark ends the wake-up's message. Neither program confirms a delivery, so the prompt that has the mark is the receipt.
func (w *wake) mark() string {
	return "(Kept's wake-up " + w.ID + ")"
}

func (s *session) takeWake(prompt string) *wake {
	i := slices.IndexFunc(s.wakes, func(w *wake) bool { return strings.Contains(prompt, w.mark()) })
	if i < 0 {
		return nil
	}
	w := s.wakes[i]
	s.dropWake(w)
	return w
}

// dropWake lets go of a wake-up. If its turn does not start, the rules give it out again, a few times at most.
func (s *session) dropWake(w *wake) {
	s.wakes = slices.DeleteFunc(s.wakes, func(other *wake) bool { return other == w })
}

// Run follows the open sessions, wakes them and runs the reader, until ctx ends.
func (c *Coders) Run(ctx context.Context) {
	var running sync.WaitGroup
	defer running.Wait()
	for writer.Await(ctx, nil, tickEvery) {
		for _, errand := range c.tick(ctx) {
			running.Go(func() {
				defer c.survive()
				errand(ctx)
			})
		}
	}
}

// survive keeps a bug here from ending the daemon, which also watches other agents' work.
func (c *Coders) survive() {
	if fault := recover(); fault != nil {
		c.Recorder.Writer.Log.Error("a bug in Kept, please report it", "error", fault, "stack", string(debug.Stack()))
	}
}

func (c *Coders) tick(ctx context.Context) (errands []func(context.Context)) {
	defer c.survive()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load(ctx)
	for _, h := range c.hosts {
		h.prepare()
		for s := range h.openSessions() {
			h.follow(ctx, s)
		}
		h.flush(ctx)
		h.fetchWakes(ctx)
	}
	c.save()
	errands, c.errands = c.errands, nil
	return errands
}

// follow notes what has happened in a session with no hook.
func (h *host) follow(ctx context.Context, s *session) {
	s.transcript.catchUp(h.program)
	h.followCommands(s)
	switch t := s.latest; {
	case s.vanished(h.writer.Now()):
		h.checkForMissedHooks()
		h.endSession(ctx, s, "vanished")
	case !t.running():
		h.meter(t)
	case s.transcript.failedTurn == t.name.Prompt:
		h.endUnseen(s)
	}
}

// fetchWakes takes the wake-ups of the sessions where a person is known to be, and delivers one to each that is idle.
func (h *host) fetchWakes(ctx context.Context) {
	p, attended := h.producer, map[string]*session{}
	p.Sessions = nil
	for s := range h.openSessions() {
		if h.program.attended(s) {
			p.Sessions, attended[s.Conversation] = append(p.Sessions, s.Conversation), s
		}
	}
	if p.Sessions == nil || p.Program == "" {
		return
	}
	wakes, _ := watchdog.Wakes(ctx, h.writer, p) // the watchdog reports a store that fails
	for _, w := range wakes {
		s := attended[w.Conversation]
		s.wakes = append(s.wakes, &wake{Wake: w})
	}
	for _, s := range attended {
		if len(s.wakes) > 0 && !s.latest.running() {
			h.deliver(ctx, s, s.wakes[0])
		}
	}
	h.pingIfChanged(ctx)
}

func (h *host) deliver(ctx context.Context, s *session, w *wake) {
	if w.delivered {
		// If the program has thrown it away, it must not keep later ones waiting for ever.
		if len(s.wakes) > 1 && read(ctx, h, func(snap writer.Snapshot) bool { return snap.Wake(w.ID).Outdated }) {
			s.dropWake(w)
		}
		return
	}
	if standing, err := watchdog.ConfirmWake(ctx, h.writer, w.Agent, w.ID); err != nil || standing.Dropped {
		s.dropWake(w)
		return
	}
	w.delivered = true
	environment, id := s.Environment, s.ID
	message := strings.TrimSpace(w.Message + "\n" + h.tracker.Recall(w.Turns))
	if h.program.wakesInPublic {
		message, w.details = wakeHeadline, message
	}
	message += "\n" + w.mark()
	h.all.errands = append(h.all.errands, func(ctx context.Context) {
		ctx, cancel := context.WithTimeout(ctx, deliveryTime)
		defer cancel()
		if err := h.program.wake(ctx, environment, id, message); err != nil {
			h.warn("a session was not woken", err)
			h.all.mu.Lock()
			defer h.all.mu.Unlock()
			s.dropWake(w)
		}
	})
}
