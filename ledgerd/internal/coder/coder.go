// Package coder is the adapter for Claude Code and Codex, run directly. It turns their hooks into calls of a
// [tracker.Tracker], as package hooks does for OpenClaw, and gives the tracker's events to the recorder. It decides
// nothing that a rule decides.
//
// It runs in the daemon, because those programs start a new process for each hook. It holds prompts, arguments and
// replies only in memory.
package coder

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"slices"
	"sync"

	"kept/guest/claim"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/watch/alert"
)

// Coders is the state of both programs on this machine.
type Coders struct {
	Recorder recorder.Recorder
	Alerts   *alert.Outbox
	Dir      datadir.Dir
	Version  string
	// Secret goes into the ids of turns.
	Secret string

	mu    sync.Mutex
	hosts map[string]*host // by program; nil until the first use
	saved string           // the state as it was last written
	// errands is the work that must not hold the lock: a read, or the delivery of a wake-up. [Coders.Run] does it.
	errands []func(context.Context)
}

// host is one of the programs, which the rest of the daemon sees as a gateway.
type host struct {
	Gateway  string              `json:"gateway"`
	Memory   tracker.Memory      `json:"memory"`
	Sessions map[string]*session `json:"sessions"` // by the program's id

	all     *Coders
	program *program
	writer  *writer.Writer
	tracker *tracker.Tracker
	config  *config.Config // what the tracker was last given

	boot          string
	seq           uint64
	announcements []wire.Announcement
	producer      roster.Producer // as it last pinged
}

// Hook takes one run of a hook, and returns what that is to print. ctx ends when the hook stops waiting.
func (c *Coders) Hook(ctx context.Context, request hookcall.Request) (Answer, error) {
	in := &hook{request: request}
	if err := json.Unmarshal([]byte(request.Payload), in); in.Session == "" || programs[request.Program] == nil {
		return Answer{}, refusal.New(refusal.InvalidArgument, "this is no hook of Claude Code or Codex (%v)", err)
	}
	in.abandoned = ctx.Err
	ctx = context.WithoutCancel(ctx) // what has happened is recorded, whether or not the hook still waits
	answered := make(chan Answer, 1)
	go func() {
		defer close(answered)
		defer c.survive()
		c.take(ctx, in, answered)
	}()
	return <-answered, nil
}

// take handles one hook, and sends its answer. A tool call does not wait for the disk, unless it is a call of Kept's
// tools, whose announcement must come first. The next hook does, so hooks are recorded in order.
func (c *Coders) take(ctx context.Context, in *hook, answered chan<- Answer) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.load(ctx)
	h := c.host(in.request.Program)
	h.prepare()
	h.checkForMissedHooks()
	var answer Answer
	if handle := handlers[in.Event]; handle != nil {
		answer = handle(h, ctx, h.session(ctx, in), in)
	}
	if (in.Call != "" || in.Batch != nil) && h.announcements == nil {
		answered <- answer
	} else {
		defer func() { answered <- answer }()
	}
	h.flush(ctx)
	c.save()
}

// handlers is every hook that Kept takes. [Events] says which of them each program has.
var handlers = map[string]func(*host, context.Context, *session, *hook) Answer{
	"SessionStart":       (*host).sessionStarted,
	"SessionEnd":         (*host).sessionEnded,
	"UserPromptSubmit":   (*host).promptSubmitted,
	"PreToolUse":         (*host).callRequested,
	"PostToolUse":        (*host).callEnded,
	"PostToolUseFailure": (*host).callEnded,
	"PostToolBatch":      (*host).batchEnded,
	"SubagentStart":      (*host).childStarted,
	"SubagentStop":       (*host).childStopped,
	"Stop":               (*host).stopped,
	"StopFailure":        (*host).cutShort,
	"Interrupt":          (*host).cutShort,
}

func (c *Coders) host(name string) *host {
	h := c.hosts[name]
	if h == nil {
		h = &host{Gateway: name + "-" + rand.Text()[:8]}
		c.hosts[name] = h
	}
	if h.all == nil {
		h.all, h.program, h.writer, h.tracker, h.boot = c, programs[name], c.Recorder.Writer, tracker.New(), rand.Text()
	}
	if h.Sessions == nil {
		h.Sessions = map[string]*session{}
	}
	return h
}

// prepare gives the tracker the time, and the settings if they have changed.
func (h *host) prepare() {
	h.tracker.SetTime(h.writer.Now().UnixMilli())
	settings := h.writer.Config()
	if settings == h.config {
		return
	}
	h.config = settings
	own := settings.Coding
	h.warn("the settings of coding agents were not applied", h.tracker.Configure(tracker.Settings{
		Gateway: h.Gateway, Secret: h.all.Secret, Recording: true, AutoCommit: true, CatchPromises: true, ChallengeClaims: true,
		Excerpts: own.Excerpts, Reader: own.Reader, ReaderModel: own.ReaderModel, ReadsPerDay: own.ReadsPerDay, Gates: own.Gates,
		ExcludeTools: []string{claim.SubAgentPrefix + "*"},
	}, h.Memory))
}

// flush records the tracker's events. If the store refuses them, their numbers show the gap later.
func (h *host) flush(ctx context.Context) {
	h.pingIfChanged(ctx)
	out := h.tracker.Flush()
	if out.Remember != nil && out.Remember.Reads != nil { // the rest is for hosts with main sessions
		h.Memory.Reads = out.Remember.Reads
	}
	if out.Events == nil && h.announcements == nil {
		return
	}
	for i := range out.Events {
		h.seq++
		out.Events[i].Seq = h.seq
		for j, fault := range out.Events[i].Faults {
			if fault.Kind == observed.FaultPart && !h.config.Coding.Excerpts { // it quotes the prompt, which the wake-up gives from memory
				out.Events[i].Faults[j].Quote = ""
			}
		}
	}
	batch := wire.Batch{
		Gateway: h.Gateway, Boot: h.boot, Protocol: wire.Protocol, SentAt: h.writer.Now().UnixMilli(),
		Events: out.Events, Announcements: h.announcements,
	}
	h.announcements = nil
	_, err := h.all.Recorder.Take(ctx, "", &batch)
	h.warn("a coding agent's events were not recorded", err)
}

// capabilities lacks Pings and Boots, because a window that is closed is no fault.
var capabilities = []wire.Capability{wire.Wakes, wire.Chats}

// pingIfChanged tells the rest of the daemon which sessions are open, and which wake-ups they have.
func (h *host) pingIfChanged(ctx context.Context) {
	ping := wire.Ping{
		Gateway: h.Gateway, Boot: h.boot, Version: h.all.Version, Protocol: wire.Protocol, Program: h.program.name,
		Agents: []string{h.program.name}, Capabilities: capabilities, ConversationAccess: true,
	}
	for s := range h.openSessions() {
		ping.Sessions = append(ping.Sessions, s.Conversation)
		for _, w := range s.wakes {
			ping.Holding = append(ping.Holding, w.ID)
		}
		if s.Running != nil && s.Running.Wake != "" { // its start may be among the events that follow this ping
			ping.Holding = append(ping.Holding, s.Running.Wake)
		}
	}
	now, last := h.writer.Now(), h.producer
	repeats := slices.Equal(ping.Sessions, last.Sessions) && slices.Equal(ping.Holding, last.Holding)
	if repeats && now.Sub(last.LastContact).Abs() < pingEvery {
		return
	}
	p, err := writer.Do(ctx, h.writer, func(tx *writer.Tx) (roster.Producer, error) {
		// With a row of its own, it is not taken for the successor of a gateway in a backup.
		roster.Contact(tx.State, h.Gateway, "", tx.Now, func(*roster.Producer) {})
		return recorder.Ping(tx, "", ping)
	})
	if h.warn("a coding agent's sessions were not recorded", err); err == nil {
		h.producer, h.producer.LastContact = p, now
	}
}

func (h *host) warn(what string, err error) {
	if err != nil {
		h.writer.Log.Warn(what, "program", h.program.name, "error", err)
	}
}

// read returns what look finds in the ledger, or the zero T if the store fails. The watchdog reports that.
func read[T any](ctx context.Context, h *host, look func(writer.Snapshot) T) T {
	found, _ := writer.Read(ctx, h.writer, func(s writer.Snapshot) (T, error) { return look(s), nil })
	return found
}
