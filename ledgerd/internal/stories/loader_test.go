package stories

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"kept/guest/hooks"
	"kept/guest/wire"
	"kept/host"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/outbox"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/watch/watchdog"
)

type object = map[string]any

const (
	listTime  = time.Minute      // between two readings of the scheduler's list
	replyTime = 10 * time.Second // in which a reply reaches its channel
)

// loader is the plugin's part: it carries hooks to the real guest, and does what the guest and the daemon say.
type loader struct {
	*world
	guest    *hooks.Guest
	manifest hooks.Manifest
	agents   []string
	boot     string
	sent     uint64
	// clockError is how wrong the gateway's clock is. skew adds the moments that its loader has waited out.
	clockError, skew time.Duration
	listedAt         time.Time
	reading          *hooks.Read // what the reader was last asked
	tasks            map[string]*task
	lastPing         time.Time
	pinged           []string // what it held then

	ownerChat, channelDown bool
	deaf, frozen           bool // its scheduler's hooks are lost; it does nothing at all
	holds                  bool // some budget does
	holding                []string

	capabilities []wire.Capability
	protocol     int
	spool        []wire.Event // what the daemon has refused
}

// bootGateway takes the arguments skew, owner and lacks, which is a list of capabilities.
func (w *world) bootGateway(agents []string, args map[string]string) {
	w.boots++
	l := &loader{world: w, guest: hooks.New(), agents: agents, boot: fmt.Sprint("boot", w.boots), ownerChat: args["owner"] != "no"}
	l.protocol, l.capabilities = wire.Protocol, slices.DeleteFunc(slices.Clone(wire.AllCapabilities), func(c wire.Capability) bool {
		return slices.Contains(strings.Split(args["lacks"], ","), string(c))
	})
	skew := w.duration(args["skew"])
	l.clockError, l.skew, l.tasks = skew, skew, map[string]*task{}
	const settings = `{"gateway": "gw", "conversationAccess": true, "reader": %v, "readsPerDay": %v, "excerpts": %v}`
	manifest, err := l.guest.Configure(fmt.Appendf(nil, settings, w.reader, cmp.Or(args["reads"], "6"), w.excerpts))
	ledgertest.Must(w.t, errors.Join(err, json.Unmarshal(manifest, &l.manifest)))
	w.gateway = l
	l.send(wire.Batch{Events: []wire.Event{{Kind: wire.GatewayStarted}}})
	l.list("")
}

func (l *loader) clock() time.Time {
	return l.Now().Add(l.skew)
}

func (l *loader) send(batch wire.Batch) {
	if batch.Events == nil && batch.Announcements == nil {
		return
	}
	batch.Gateway, batch.Boot, batch.Protocol = "gw", l.boot, l.protocol
	batch.SentAt = l.Now().Add(l.clockError).UnixMilli()
	for i := range batch.Events {
		l.sent++
		batch.Events[i].Seq, batch.Events[i].At = l.sent, batch.SentAt
	}
	batch.Events, l.spool = append(l.spool, batch.Events...), nil
	if l.protocol != wire.Protocol {
		if err := l.Take(&batch); err == nil || refusal.From(err).Code != refusal.ProtocolMismatch {
			l.t.Fatalf("a batch in protocol %d was answered with %v", l.protocol, err)
		}
		l.spool = batch.Events
		return
	}
	for range 2 { // every batch is sent twice, as after a lost answer
		ledgertest.Must(l.t, l.chats().Acknowledge(l.t.Context(), roster.Producer{Ping: wire.Ping{Gateway: "gw"}}, batch.Deliveries()))
		ledgertest.Must(l.t, l.Take(&batch))
	}
}

// speak changes the plugin's protocol to an older one, a newer one or the same as the daemon's, and sends its spool.
func (l *loader) speak(which string) {
	l.protocol, l.lastPing = wire.Protocol+map[string]int{"older": -1, "newer": 1}[which], time.Time{}
	if l.spool != nil {
		l.send(wire.Batch{Events: []wire.Event{}})
	}
}

func (l *loader) chats() outbox.Outbox {
	return outbox.Outbox{Writer: l.Writer, Alerts: l.outbox}
}

// hook gives the guest a hook, with the answer to its query if it has one, and records its events.
func (l *loader) hook(h host.Hook) (answer hooks.Answer) {
	if l.seesHook != nil {
		l.seesHook(l, h)
	}
	h.At = l.clock()
	envelope, err := json.Marshal(h.Envelope(l.manifest))
	ledgertest.Must(l.t, err)
	output, err := l.guest.Handle(envelope)
	ledgertest.Must(l.t, errors.Join(err, json.Unmarshal(output, &answer)))
	l.send(wire.Batch{Events: answer.Events})
	for _, e := range answer.Events {
		l.release(e.Wake)
	}
	if q := answer.Query; q != nil {
		l.Look(l.t, func(s writer.Snapshot) { h.Asked, h.Ledger = true, new(report.Context(s, q.Agent, *q)) })
		return l.hook(h)
	}
	if answer.Read != nil {
		l.reading = answer.Read
		if l.readsWith != nil {
			defer l.read(object{"text": l.readsWith(answer.Read)})
		}
	}
	if answer.Look != nil && !answer.Look.Later {
		l.list(answer.Look.Job)
	}
	if send := answer.Send; send != nil {
		arrived := l.deliver(send.Audience, send.Text, l.wakeOfRun(send.Run))
		l.hook(host.Hook{Name: "delivery", Event: object{"sessionKey": send.Session, "runId": send.Run, "success": arrived}})
	}
	return answer
}

// read answers the reader's latest question.
func (l *loader) read(answer object) {
	answer["sessionKey"], answer["runId"], l.reading = l.reading.Session, l.reading.Run, nil
	l.hook(host.Hook{Name: "reading", Event: answer})
}

// playReader takes ANSWER [tokens= usd= fails= turn=], with ' for ". The answer "shown" only prints the question.
func (l *loader) playReader(answer string, args map[string]string) {
	if t := l.turns[args["turn"]]; t != nil { // an earlier turn than the latest
		l.reading = &hooks.Read{Session: fmt.Sprint(t.context["sessionKey"]), Run: fmt.Sprint(t.context["runId"])}
	}
	switch {
	case l.reading == nil:
		l.say("the reader was not asked")
	case answer == "shown":
		l.say("%s", l.reading.Message)
	default:
		tokens, _ := strconv.ParseFloat(cmp.Or(args["tokens"], "100"), 64) // an estimate would change with the prompt
		usd, _ := strconv.ParseFloat(args["usd"], 64)
		text := shortName.ReplaceAllStringFunc(strings.ReplaceAll(answer, "'", `"`), l.id)
		l.read(object{"text": text, "failure": args["fails"], "usage": object{"inputTokens": tokens, "costUsd": usd}})
	}
}

func (l *loader) release(id string) {
	l.holding = slices.DeleteFunc(slices.Clone(l.holding), func(held string) bool { return held == id })
}

func (l *loader) wakeOfRun(run string) []string {
	var about []string
	if parts := strings.Split(run, ":"); parts[0] == "kept-wake" {
		l.Look(l.t, func(s writer.Snapshot) { about = s.Wake(parts[1]).Commitments })
	}
	return about
}

func (l *loader) resolve(a wire.Audience) wire.Audience {
	if a.Channel == "" && l.ownerChat {
		a.Channel, a.To = "telegram", "owner"
	}
	return a
}

// deliver puts words about some commitments in a chat.
func (l *loader) deliver(to wire.Audience, text string, about []string) bool {
	chat, thread := l.resolve(to).Parts()
	name := strings.TrimSuffix(chat+"/"+thread, "/")
	if l.channelDown {
		l.say("NOT SENT to %s: %s", name, text)
		return false
	}
	l.narrate()
	l.say("CHAT %s: %s", name, text)
	l.messages = append(l.messages, message{chat: name, about: about})
	return true
}

func (l *loader) ping() roster.Producer {
	ping := wire.Ping{
		Gateway: "gw", Boot: l.boot, Agents: l.agents, Version: "test", Protocol: l.protocol, Capabilities: l.capabilities, Backlog: len(l.spool),
		ConversationAccess: true, OwnerChat: l.ownerChat, Holding: slices.Clone(l.holding),
		OwnerChannel: l.ownerChannel, OwnerButtons: l.ownerChannel != "",
	}
	saidAll := !l.lastPing.IsZero() && !slices.Contains(l.capabilities, wire.Pings)
	if saidAll || l.Now().Sub(l.lastPing).Abs() < 20*time.Second && slices.Equal(l.pinged, l.holding) {
		return roster.Producer{Ping: ping}
	}
	l.lastPing, l.pinged = l.Now(), l.holding
	p, err := writer.Do(l.t.Context(), l.Writer, func(tx *writer.Tx) (roster.Producer, error) { return recorder.Ping(tx, "", ping) })
	ledgertest.Must(l.t, err)
	return p
}

// poll takes the daemon's orders, and reports whether there were any.
func (l *loader) poll() bool {
	gateway := l.ping()
	if recorder.CheckProtocol(l.protocol) != nil {
		return false
	}
	var held []any
	l.Look(l.t, func(s writer.Snapshot) {
		for _, agent := range recorder.Held(s, gateway) {
			held = append(held, agent)
		}
	})
	if held != nil || l.holds {
		l.holds = held != nil
		l.hook(host.Hook{Name: "holds", Event: object{"agents": held}})
	}
	wakes, err := watchdog.Wakes(l.t.Context(), l.Writer, gateway)
	ledgertest.Must(l.t, err)
	l.narrate()
	for _, wake := range wakes {
		l.wakes[wake.ID], l.holding = wake, append(l.holding, wake.ID)
		l.say("WAKE %s: %s in %s", wake.ID, wake.Agent, wake.Conversation)
	}
	notices, err := l.chats().NextNotices(l.t.Context(), gateway) // alerts are read on the operator's phone
	ledgertest.Must(l.t, err)
	for _, n := range notices {
		var about []string
		for _, line := range n.IDs {
			id, _, _ := strings.Cut(line, "/")
			about = append(about, id)
		}
		arrived := l.deliver(n.Audience, n.Text+l.showButtons(n.Buttons), about)
		for _, line := range n.IDs {
			l.hook(host.Hook{Name: "delivery", Event: object{"notice": line, "success": arrived}})
		}
	}
	return wakes != nil || notices != nil
}

// admit returns where a wake-up runs, or nil if it does not run now.
func (l *loader) admit(wake wire.Wake) *hooks.Run {
	if !slices.Contains(l.holding, wake.ID) {
		l.say("the gateway does not have %s", wake.ID)
		return nil
	}
	if wake.Audience != nil {
		wake.Audience = new(l.resolve(*wake.Audience))
	}
	var event object
	raw, err := json.Marshal(wake)
	ledgertest.Must(l.t, errors.Join(err, json.Unmarshal(raw, &event)))
	l.skew += replyTime // the loader waits out the moments after a message or a turn, and no story is about those
	answer := l.hook(host.Hook{Name: "wake", Event: event})
	if answer.Busy {
		l.say("%s waits for its session", wake.ID)
		return nil
	}
	standing, err := watchdog.ConfirmWake(l.t.Context(), l.Writer, wake.Agent, wake.ID)
	ledgertest.Must(l.t, err)
	if standing.Dropped {
		l.say("%s is not run", wake.ID)
		l.release(wake.ID)
		event["dropped"] = true
		l.hook(host.Hook{Name: "wake", Event: event})
		return nil
	}
	return answer.Run
}
