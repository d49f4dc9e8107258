package stories

import (
	"bytes"
	"fmt"
	"log/slog"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/guest/hooks"
	"kept/guest/wire"
	"kept/host"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/watch/watchdog"
	"kept/ledgerd/internal/wording"
)

// world is a daemon, a gateway that the story plays, and a person who reads the alerts.
type world struct {
	*ledgertest.Ledger
	t        *testing.T
	watchdog *watchdog.Watchdog
	outbox   *alert.Outbox
	log      *bytes.Buffer

	gateway          *loader // nil while none runs
	boots            int
	schedule         []*scheduled
	reader, excerpts bool
	readsWith        func(*hooks.Read) string // if set, answers the reader at once
	seesHook         func(*loader, host.Hook) // if set, is shown each hook before the guest
	quietJobs        bool                     // what scheduled jobs deliver is not told
	turns            map[string]*turn
	wakes            map[string]wire.Wake
	routes           map[string]object // by session, the context of the last message from a channel
	damaged          bool
	delayed          []func() // what a slow daemon has yet to take

	// ownerChannel is set once the owner's chat is to have buttons, and buttons is those that it was sent, oldest first.
	ownerChannel string
	buttons      []wire.Button

	turnChats map[string]string // by a turn's id
	messages  []message

	ids                map[string]string // by name: c1 is the first commitment, and so g1, k1 and w1 a gate, case and wake-up
	counts             map[string]int
	seen, promisesSeen int64
	out                []string
	terse              bool // count entries, do not list them
}

// message is what Kept sent to a chat, and the commitments that it was about.
type message struct {
	chat  string
	about []string
}

func newWorld(t *testing.T, settings string) *world {
	w := &world{
		t: t, log: new(bytes.Buffer), ids: map[string]string{}, counts: map[string]int{},
		turns: map[string]*turn{}, wakes: map[string]wire.Wake{}, routes: map[string]object{}, turnChats: map[string]string{},
	}
	w.Ledger = ledgertest.New(t, settings, slog.NewTextHandler(w.log, nil))
	w.outbox = alert.New(w.Writer, func(tlog.Tree) string { return "" })
	ledgertest.Must(t, w.outbox.Register(t.Context()))
	w.watchdog = &watchdog.Watchdog{Writer: w.Writer}
	return w
}

func (w *world) say(format string, args ...any) {
	w.out = append(w.out, fmt.Sprintf(format, args...))
}

func (w *world) name(kind, id string) {
	for _, known := range w.ids {
		if known == id {
			return
		}
	}
	if id != "" {
		w.counts[kind]++
		w.ids[fmt.Sprint(kind, w.counts[kind])] = id
	}
}

// id returns what a name stands for. Anything else stands for itself.
func (w *world) id(name string) string {
	if id, known := w.ids[name]; known {
		return id
	}
	return name
}

var textRefs = regexp.MustCompile(`row [0-9a-f]{64}`)

var instants = regexp.MustCompile(`2027-03-10T(\d\d:\d\d:\d\d)(\.\d+)?Z`)

// take returns what has been said, with names for ids and today's instants as times of day.
func (w *world) take() string {
	text := strings.Join(w.out, "\n")
	w.out = nil
	for name, id := range w.ids {
		text = strings.NewReplacer(id, name, display.ShortID(id), name).Replace(text)
	}
	return instants.ReplaceAllString(textRefs.ReplaceAllString(text, "row REF"), "$1")
}

func (w *world) size() (size int64) {
	w.Look(w.t, func(s writer.Snapshot) { size = s.Tree().Size })
	return size
}

var logged = regexp.MustCompile(`level=(\w+) msg="([^"]*)"`)

// narrate says what the ledger and the log have gained, without the events that the script itself sent.
func (w *world) narrate() {
	w.Look(w.t, func(s writer.Snapshot) {
		for e := range s.Entries(ledger.After(w.seen)) {
			w.seen = e.Seq
			w.name("c", e.Commitment)
			w.name("g", e.Gate)
			w.name("k", e.Case)
			w.name("w", e.Wake)
			if !w.terse && (e.Boot == "" || e.Kind == entry.JobReported || e.Cause == entry.CauseRestart || e.Cause == "unreadable") {
				w.say("%s", describe(e))
			}
		}
	})
	for _, m := range logged.FindAllStringSubmatch(w.log.String(), -1) {
		if !w.terse {
			w.say("%s %s", m[1], m[2])
		}
	}
	w.log.Reset()
}

func describe(e *entry.Entry) string {
	line := strings.Join(strings.Fields(fmt.Sprintf("%s %s %s: %s", e.At.Format(time.TimeOnly), e.Commitment, e.Kind, wording.Entry(e))), " ")
	if e.Identity == entry.Claimed {
		line += " (claimed)"
	}
	if e.Post != nil {
		line += fmt.Sprintf(" [%s on %s]", e.Post.Type, strings.Join(e.Post.Channels, ", "))
	}
	return line
}

// settle lets the watchdog, the gateway and the outbox do all that they would at this instant.
func (w *world) settle() {
	alive := w.gateway != nil && !w.gateway.frozen
	if alive {
		w.gateway.runDue()
		w.gateway.readLists()
		w.gateway.ping()
	}
	for sleep := time.Duration(0); sleep <= 0; {
		var err error
		sleep, err = w.watchdog.RunPass(w.t.Context())
		ledgertest.Must(w.t, err)
	}
	for polling := alive; polling; {
		polling = w.gateway.poll()
	}
	w.narrate()
	phone := roster.Producer{Ping: wire.Ping{OwnerChat: true, OwnerChannel: w.ownerChannel, OwnerButtons: w.ownerChannel != ""}}
	message, err := w.outbox.ForChat(w.t.Context(), phone)
	ledgertest.Must(w.t, err)
	if message != nil {
		words, _, _ := strings.Cut(message.Text, "\n\n") // the checkpoint follows
		w.say("ALERT at %s\n| %s", w.Now().Format(time.TimeOnly), strings.ReplaceAll(words+w.showButtons(message.Buttons), "\n", "\n| "))
		ledgertest.Must(w.t, w.outbox.Confirm(w.t.Context(), phone, message.ID))
	}
}

// advance lets time pass in steps too short for the watchdog to take for downtime, and stops at each timer.
func (w *world) advance(d time.Duration) {
	for end := w.Now().Add(d); w.Now().Before(end); w.settle() {
		step := w.nextRun(w.Now().Add(min(5*time.Second+w.watchdog.Stride, end.Sub(w.Now())))).Sub(w.Now())
		w.Look(w.t, func(s writer.Snapshot) {
			if c := s.First(view.TimersBetween(s.Now.Add(time.Millisecond), s.Now.Add(step))); c != nil {
				step = c.CheckAt.Sub(s.Now)
			}
		})
		w.Move(step)
	}
}
