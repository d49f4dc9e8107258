package coder

import (
	"cmp"
	"context"
	"iter"
	"maps"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"

	"kept/guest/briefing"
	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// session is one conversation of a program. Its exported fields outlast the daemon's process.
type session struct {
	ID           string    `json:"id"`
	Folder       string    `json:"folder"`
	Conversation string    `json:"conversation"`
	Transcript   string    `json:"transcript,omitempty"`
	SeenOn       time.Time `json:"seenOn"` // the day of its last hook
	// Process is the program's, or 0 while that is not known.
	Process int `json:"process,omitempty"`
	// Environment is what it takes to wake the session; see [wakingVariables].
	Environment []string `json:"environment,omitempty"`
	// Running is its turn, or nil between two.
	Running *turnName `json:"running,omitempty"`
	// Ended lasts until it is resumed. Left is the commitments that it then owed, until another session is told of them.
	Ended bool     `json:"ended,omitempty"`
	Left  []string `json:"left,omitempty"`

	environment []string // the whole of its last hook's, which has the person's login
	lastProcess int
	transcript  *transcript
	latest      *turn
	children    map[string]*turn // the latest turn of each sub-agent
	jobs        map[string]*job  // those that are running or due, by the program's id
	wakes       []*wake
	plan        []planStep
}

// wakingVariables are stored, so that a session can be woken after the daemon's restart. None of them is a login.
var wakingVariables = strings.Fields(`PATH HOME TMPDIR CODEX_HOME
	CLAUDE_CODE_SESSION_ATTENDED CLAUDE_CODE_MESSAGING_SOCKET CLAUDE_CODE_MESSAGING_TOKEN`)

// session returns the session of a hook, which is open from now on.
func (h *host) session(ctx context.Context, in *hook) *session {
	environment := in.request.Environment
	id := display.Cut(strings.ReplaceAll(in.Session, ":", "-"), wire.MaxID/4)
	s := h.Sessions[id]
	if s == nil {
		s = &session{ID: id, Folder: cmp.Or(variable(environment, h.program.folderVariable), in.Directory)}
		s.Conversation = wire.SessionConversation(id, display.Line(s.Folder))
		h.Sessions[id] = s
	}
	s.Ended, s.Left, s.SeenOn, s.environment = false, nil, h.writer.Now().UTC().Truncate(24*time.Hour), environment
	s.Environment = slices.DeleteFunc(slices.Clone(environment), func(v string) bool {
		name, _, _ := strings.Cut(v, "=")
		return !slices.Contains(wakingVariables, name)
	})
	s.noteProcess(in.request.Parent)
	if in.Child == "" && in.Transcript != s.Transcript {
		s.Transcript, s.transcript = in.Transcript, nil
	}
	h.open(ctx, s)
	return s
}

// noteProcess takes the process that has run a hook. That may be a shell which lasts no longer than the hook, so it
// counts as the program only once it has run two.
func (s *session) noteProcess(id int) {
	if id == s.lastProcess {
		s.Process = id
	} else if id != s.Process {
		s.Process = 0
	}
	s.lastProcess = id
}

// open makes what a session has only in memory, and reads what its transcript has gained.
func (h *host) open(ctx context.Context, s *session) {
	if s.transcript == nil {
		s.transcript = &transcript{path: s.Transcript, thread: s.ID}
		s.transcript.catchUp(h.program)
		s.transcript.usage = wire.Usage{Partial: s.Running != nil} // the tokens so far may have been counted
	}
	s.transcript.catchUp(h.program)
	if s.children == nil {
		s.children, s.jobs = map[string]*turn{}, map[string]*job{}
		h.findJobsAgain(ctx, s)
	}
	if s.Running != nil && s.latest == nil {
		h.beginTurn(s, *s.Running)
		h.noteMissedHooks() // the daemon's last process may have answered a hook, and died before it was recorded
	}
}

func (h *host) named(s *session) tracker.Session {
	return tracker.Session{Agent: h.program.name, Key: s.Conversation, Conversation: s.Conversation}
}

func (h *host) place(s *session) commitment.Place {
	return commitment.Place{Agent: h.program.name, Conversation: s.Conversation}
}

// audience is the session's own window. It is not the owner's chat, which would be shown other sessions' work.
func (s *session) audience() wire.Audience {
	return wire.Audience{Channel: wire.Webchat, To: s.Conversation, Direct: true}
}

func (h *host) openSessions() iter.Seq[*session] {
	return func(yield func(*session) bool) {
		for _, id := range slices.Sorted(maps.Keys(h.Sessions)) {
			if s := h.Sessions[id]; !s.Ended && !yield(s) {
				return
			}
		}
	}
}

// sessionStarted repeats what is owed after a compaction, which may come in the middle of a turn.
func (h *host) sessionStarted(ctx context.Context, s *session, in *hook) Answer {
	if in.Source != "compact" {
		h.endUnseen(s) // its process was killed in that turn
		h.tracker.SessionStarted(h.named(s))
		return Answer{}
	}
	query := wire.ContextQuery{Conversation: s.Conversation, Audience: new(s.audience())}
	owed := read(ctx, h, func(snap writer.Snapshot) wire.Context { return report.Context(snap, h.program.name, query) })
	return in.addToPrompt(briefing.Write(owed).Text)
}

func (h *host) sessionEnded(ctx context.Context, s *session, in *hook) Answer {
	h.endSession(ctx, s, in.Reason)
	return Answer{}
}

// endSession leaves what the session owes open, since the person may resume it.
func (h *host) endSession(ctx context.Context, s *session, cause string) {
	h.endUnseen(s)
	for _, child := range s.children {
		h.endTurn(s, child, observed.Aborted, tracker.Reply{})
	}
	h.meter(s.latest)
	h.followCommands(s)
	for ref := range s.jobs {
		h.endJob(s, ref, observed.JobStopped, nil)
	}
	h.tracker.SessionEnded(h.named(s), cmp.Or(cause, "other"))
	*s = session{ID: s.ID, Folder: s.Folder, Conversation: s.Conversation, SeenOn: s.SeenOn, Ended: true}
	h.flush(ctx)
	if s.Left = read(ctx, h, func(snap writer.Snapshot) []string { return report.Unfinished(snap, h.place(s)) }); s.Left == nil {
		delete(h.Sessions, s.ID)
	}
}

// vanished reports whether the program has ended with no hook, as when it is killed.
func (s *session) vanished(now time.Time) bool {
	if s.Process == 0 {
		return now.Sub(s.SeenOn) > 7*24*time.Hour
	}
	return syscall.Kill(s.Process, 0) == syscall.ESRCH
}

// takeLeft returns, once, what ended sessions of either program have left in a folder.
func (c *Coders) takeLeft(folder string) (left []string) {
	for _, h := range c.hosts {
		for _, s := range h.Sessions {
			if s.Ended && s.Folder == folder {
				left, s.Left = append(left, s.Left...), nil
			}
		}
	}
	return left
}

// checkForMissedHooks looks for the file by which a hook says that it did not get through.
func (h *host) checkForMissedHooks() {
	if os.Remove(h.all.Dir.Path(hookcall.MissedFile(h.program.name))) == nil {
		h.noteMissedHooks()
	}
}

// noteMissedHooks records a gap, which makes the verdict on each turn that it may have touched unknown.
func (h *host) noteMissedHooks() {
	h.tracker.Report(wire.Event{Kind: wire.Gap, Seen: wire.Seen{Cause: causeMissedHooks}})
	for s := range h.openSessions() {
		if s.latest != nil {
			s.latest.missedHooks = true
		}
	}
}

const causeMissedHooks = "hooks_missed"
