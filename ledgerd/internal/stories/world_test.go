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

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/watch/watchdog"
)

// world is a daemon, a gateway that the script plays, and a person who reads the alerts.
type world struct {
	*ledgertest.Ledger
	t        *testing.T
	watchdog *watchdog.Watchdog
	outbox   *alert.Outbox
	log      *bytes.Buffer

	agents    []string // of the gateway; none while it does not ping
	boot      int
	sent      uint64
	skew      time.Duration // of the gateway's clock
	lastPing  time.Time
	turns     map[string]wire.Event
	completed []wire.Event // calls of Kept's tools whose end is yet to be sent

	ids    map[string]string // by name: c1 is the first commitment, and so g1, k1 and w1 a gate, case and wake-up
	counts map[string]int
	seen   int64
	out    []string
	terse  bool // count entries, do not list them
}

func newWorld(t *testing.T, settings string) *world {
	w := &world{t: t, log: new(bytes.Buffer), turns: map[string]wire.Event{}, ids: map[string]string{}, counts: map[string]int{}}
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

var instants = regexp.MustCompile(`2027-03-10T(\d\d:\d\d:\d\d)(\.\d+)?Z`)

// take returns what has been said, with names for ids and today's instants as times of day.
func (w *world) take() string {
	text := strings.Join(w.out, "\n")
	w.out = nil
	for name, id := range w.ids {
		text = strings.NewReplacer(id, name, display.ShortID(id), name).Replace(text)
	}
	return instants.ReplaceAllString(text, "$1")
}

func (w *world) size() (size int64) {
	w.Look(w.t, func(s writer.Snapshot) { size = s.Tree().Size })
	return size
}

var logged = regexp.MustCompile(`level=(\w+) msg="([^"]*)"`)

// narrate says what the ledger and the log have gained, without the events that the script itself sent.
func (w *world) narrate() {
	w.Look(w.t, func(s writer.Snapshot) {
		for _, e := range store.Scan[*entry.Entry](s.Tx, store.Entries, ledger.After(w.seen)) {
			w.seen = e.Seq
			w.name("c", e.Commitment)
			w.name("g", e.Gate)
			w.name("k", e.Case)
			w.name("w", e.Wake)
			if !w.terse && (e.Boot == "" || e.Derived || e.Cause == "unreadable") {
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
	line := strings.Join(strings.Fields(fmt.Sprintf("%s %s %s: %s", e.At.Format(time.TimeOnly), e.Commitment, e.Kind, report.Says(e))), " ")
	if e.Identity == entry.Claimed {
		line += " (claimed)"
	}
	if e.Post != nil {
		line += fmt.Sprintf(" [%s on %s]", e.Post.Type, strings.Join(e.Post.Channels, ", "))
	}
	return line
}

func (w *world) ping() roster.Producer {
	ping := wire.Ping{Gateway: "gw", Boot: fmt.Sprint("boot", w.boot), Agents: w.agents, Version: "test", ConversationAccess: true}
	if w.Now().Sub(w.lastPing).Abs() < 20*time.Second {
		return roster.Producer{Ping: ping}
	}
	w.lastPing = w.Now()
	p, err := writer.Do(w.t.Context(), w.Writer, func(tx *writer.Tx) (roster.Producer, error) { return recorder.Ping(tx, "", ping) })
	ledgertest.Must(w.t, err)
	return p
}

// settle lets the watchdog, the gateway and the outbox do all that they would at this instant.
func (w *world) settle() {
	var gateway roster.Producer
	if w.agents != nil {
		gateway = w.ping()
	}
	for sleep := time.Duration(0); sleep <= 0; {
		var err error
		sleep, err = w.watchdog.Look(w.t.Context())
		ledgertest.Must(w.t, err)
	}
	for w.agents != nil {
		wakes, err := watchdog.Wakes(w.t.Context(), w.Writer, gateway)
		ledgertest.Must(w.t, err)
		w.narrate()
		for _, wake := range wakes {
			w.turns[wake.ID] = wire.Event{Agent: wake.Agent, Conversation: wake.Conversation, Answer: wake.Message}
			w.say("WAKE %s: %s in %s", wake.ID, wake.Agent, wake.Conversation)
		}
		if wakes == nil {
			break
		}
	}
	w.narrate()
	phone := roster.Producer{Ping: wire.Ping{OwnerChat: true}}
	message, err := w.outbox.ForChat(w.t.Context(), phone)
	ledgertest.Must(w.t, err)
	if message != nil {
		words, _, _ := strings.Cut(message.Text, "\n\n") // the checkpoint follows
		w.say("ALERT at %s\n| %s", w.Now().Format(time.TimeOnly), strings.ReplaceAll(words, "\n", "\n| "))
		ledgertest.Must(w.t, w.outbox.Confirm(w.t.Context(), phone, message.ID))
	}
}

// advance lets time pass in steps too short for the watchdog to take for downtime, and stops at each timer.
func (w *world) advance(d time.Duration) {
	for end := w.Now().Add(d); w.Now().Before(end); w.settle() {
		step := min(5*time.Second, end.Sub(w.Now()))
		w.Look(w.t, func(s writer.Snapshot) {
			if c := s.First(view.TimersBetween(s.Now.Add(time.Millisecond), s.Now.Add(step))); c != nil {
				step = c.CheckAt.Sub(s.Now)
			}
		})
		w.Move(step)
	}
}

func (w *world) send(batch wire.Batch) {
	batch.Gateway, batch.Boot, batch.SentAt = "gw", fmt.Sprint("boot", w.boot), w.Now().Add(w.skew).UnixMilli()
	for i := range batch.Events {
		w.sent++
		batch.Events[i].Seq, batch.Events[i].At = w.sent, batch.SentAt
	}
	for range 2 { // every batch is sent twice, as after a lost answer
		err := w.Take(&batch)
		ledgertest.Must(w.t, err)
	}
}
