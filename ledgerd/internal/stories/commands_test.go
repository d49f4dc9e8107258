package stories

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/google/uuid"

	"kept/guest/promise"
	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/chat"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/serve/tool"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/watchdog"
)

// command is a line of a script: words, then key=value or key="value".
type command struct {
	words []string
	args  map[string]string
}

var token = regexp.MustCompile(`(?:(\w+)=)?("(?:[^"\\]|\\.)*"|\S+)`)

func (w *world) parse(line string) command {
	c := command{args: map[string]string{}}
	for _, m := range token.FindAllStringSubmatch(line, -1) {
		value, err := strconv.Unquote(m[2])
		if err != nil {
			value = w.id(m[2])
		}
		if m[1] == "" {
			c.words = append(c.words, value)
		} else {
			c.args[m[1]] = value
		}
	}
	c.words = append(c.words, "", "", "")
	return c
}

// run runs a line, and returns its refusal if it was refused. A refusal must have changed nothing.
func (w *world) run(line string) error {
	c, size := w.parse(line), w.size()
	err := w.dispatch(c)
	if err != nil {
		w.say("%v", err)
		if w.size() != size {
			w.t.Errorf("%s was refused, and the ledger grew", line)
		}
	}
	if w.completed != nil {
		w.send(wire.Batch{Events: w.completed})
		w.completed = nil
	}
	w.settle()
	return err
}

func (w *world) duration(text string) time.Duration {
	d, err := time.ParseDuration(cmp.Or(text, "0s"))
	ledgertest.Must(w.t, err)
	return d
}

func (w *world) dispatch(c command) error {
	switch verb, subject := c.words[0], c.words[1]; verb {
	case "advance": // D: time passes, and the daemon watches
		w.advance(w.duration(subject))
	case "jump": // D: the machine sleeps, or its clock is set
		w.Move(w.duration(subject))
	case "restart": // the daemon forgets all that is not in the store
		w.watchdog = &watchdog.Watchdog{Writer: w.Writer}
	case "terse", "verbose":
		w.terse = verb == "terse"
	case "gateway", "turn", "tool", "end", "delivered", "gap":
		w.play(c)
	case "operator": // ACT [ID] [text= due= to=]
		return w.operate(subject, c.words[2], work.Order{Text: c.args["text"], Due: c.args["due"], To: c.args["to"]})
	case "deliver": // AGENT CHANNEL [id=] output=
		return w.deliver(subject, c.words[2], c.args["id"], c.args["output"])
	case "chat": // WHO CONVERSATION "ARGS", where WHO is owner, member, or impostor: an owner without the token
		typed := c.words[3]
		for name, id := range w.ids {
			typed = strings.Replace(typed, " "+name, " "+display.ShortID(id), 1)
		}
		w.say("%s", chat.Answer(w.t.Context(), w.Writer, access.Principal{Operator: subject == "owner"},
			wire.ChatCommand{Agent: "main", Conversation: c.words[2], Args: typed, Owner: subject != "member"}).Text)
	case "lose-command": // ID: its COMMAND message is deleted, as by damage
		return w.Do(w.t.Context(), func(tx *writer.Tx) error {
			at := tx.Commitment(subject).Command
			tx.Tx.Delete(store.Messages, store.Key(at.Channel, store.Number(at.MessageSeq)))
			return nil
		})
	case "prompt", "message", "state", "tally":
		w.Look(w.t, func(s writer.Snapshot) { w.inspect(s, c) })
	default: // a tool without its casehub_, then AGENT, or a TURN that announces the call
		return w.call("casehub_"+verb, subject, c.args)
	}
	return nil
}

func (w *world) call(name, caller string, args map[string]string) error {
	if tool.Named(name) == nil {
		w.t.Fatalf("%s is no command and no tool", name)
	}
	if id, given := args["id"]; given {
		args["commitmentId"] = id
	}
	if turn, announced := w.turns[caller]; announced {
		args["agentId"] = "whoever"
		raw, _ := json.Marshal(args)
		call := uuid.NewString()
		w.send(wire.Batch{Announcements: []wire.Announcement{{
			Turn: turn.Turn, Call: call, Tool: name, Args: raw, Agent: turn.Agent, Conversation: turn.Conversation, Owner: turn.Opens,
		}}})
		w.completed = append(w.completed, wire.Event{Kind: wire.ToolCompleted, Turn: turn.Turn, Seen: wire.Seen{Tool: name, Call: call}})
	} else {
		args["agentId"] = caller
	}
	result, err := w.Call(name, args)
	if err == nil && !w.terse {
		delete(result, "evidence")
		delete(result, "ledgerSeq")
		w.sayJSON(result)
	}
	return err
}

func (w *world) sayJSON(v any) {
	text, err := display.JSON(v)
	ledgertest.Must(w.t, err)
	w.say("%s", regexp.MustCompile(`"(\w+)":`).ReplaceAll(text, []byte("$1:")))
}

func (w *world) operate(act, id string, order work.Order) error {
	return w.Do(w.t.Context(), func(tx *writer.Tx) (err error) {
		if act == "ask" {
			_, err = work.Ask(tx, order)
		} else {
			_, err = work.Operate(tx, act, id, order)
		}
		return err
	})
}

func (w *world) deliver(agent, channel, id, output string) error {
	return w.Do(w.t.Context(), func(tx *writer.Tx) error {
		by, _ := tool.Claim(agent, "")
		delivered, err := work.Deliver(tx, by, channel, id, output)
		if err == nil {
			w.say("dispatched %s", cmp.Or(string(delivered.Dispatched), "nothing yet"))
		}
		return err
	})
}

// play is the gateway's part.
func (w *world) play(c command) {
	name, more := c.words[1], c.words[2]
	event := func(kind wire.Kind, seen wire.Seen) wire.Event {
		turn := w.turns[name]
		seen.Wake = turn.Wake
		return wire.Event{Kind: kind, Agent: turn.Agent, Conversation: turn.Conversation, Turn: turn.Turn, Seen: seen}
	}
	var events []wire.Event
	switch c.words[0] {
	case "gateway": // start AGENTS [skew=], stop, or die
		w.agents, w.lastPing = nil, time.Time{}
		switch name {
		case "start":
			w.agents, w.boot, w.sent, w.skew = strings.Split(more, ","), w.boot+1, 0, w.duration(c.args["skew"])
			events = append(events, wire.Event{Kind: wire.GatewayStarted})
		case "stop":
			events = append(events, wire.Event{Kind: wire.GatewayStopped})
		}
	case "turn": // NAME AGENT [in= trigger= owner=yes], or NAME WAKE-UP
		turn := wire.Event{Agent: more, Conversation: cmp.Or(c.args["in"], party.Main(more)), Turn: uuid.NewString(), Opens: c.args["owner"] != ""}
		trigger := cmp.Or(c.args["trigger"], wire.TriggerUser)
		if wake, woken := w.turns[more]; woken {
			turn.Agent, turn.Conversation, turn.Wake, trigger = wake.Agent, wake.Conversation, more, wire.TriggerWake
		}
		w.turns[name] = turn
		events = append(events, event(wire.TurnStarted, wire.Seen{Trigger: trigger}))
	case "tool": // TURN OUTCOME [timeout=], where the outcome "hangs" never completes
		call := wire.Seen{Tool: "exec", Call: uuid.NewString(), Work: true, TimeoutMs: w.duration(c.args["timeout"]).Milliseconds()}
		events = append(events, event(wire.ToolRequested, call))
		events[0].Opens = true
		if call.Outcome, call.TimeoutMs = wire.Outcome(more), 0; more != "hangs" {
			events = append(events, event(wire.ToolCompleted, call))
		}
	case "end": // TURN OUTCOME [reply= answer= backed=yes]
		reply := c.args["reply"] + c.args["answer"]
		end := event(wire.TurnCompleted, wire.Seen{Outcome: wire.Outcome(more), Replied: reply != "", Backed: c.args["backed"] != ""})
		if p, found := promise.Detect(reply); found && !end.Backed {
			end.Promise = &wire.Promise{Sentence: p.Sentence, When: p.When}
		}
		end.Answer = c.args["answer"]
		events = append(events, end)
	case "delivered": // TURN OUTCOME
		events = append(events, event(wire.ReplyDelivered, wire.Seen{Outcome: wire.Outcome(more)}))
	case "gap":
		events = append(events, wire.Event{Kind: wire.Gap, Seen: wire.Seen{Count: 3, Cause: "queue_full"}})
	}
	w.send(wire.Batch{Events: events})
}

func (w *world) inspect(s writer.Snapshot, c command) {
	switch subject := c.words[1]; c.words[0] {
	case "prompt": // AGENT [in= first=yes since=]: what its next prompt is given
		since, _ := strconv.ParseInt(c.args["since"], 10, 64)
		ctx := report.Context(s, subject, wire.ContextQuery{Conversation: cmp.Or(c.args["in"], party.Main(subject)), First: c.args["first"] != "", Since: since})
		for i, items := range [][]wire.Item{ctx.Owed, ctx.Awaited, ctx.Elsewhere} {
			for _, item := range items {
				w.say("%s", strings.Join(strings.Fields(fmt.Sprint([]string{"owed", "awaited", "elsewhere"}[i], " ", item.ID, " ", item.Holder, " ", item.Status, " ", item.Task, " ", item.Checkpoint)), " "))
			}
		}
		for _, m := range ctx.Messages {
			w.say("message %d %s from %s about %s: %q", m.WindowSeq, m.MessageType, m.SenderID, m.CorrelationID, m.Content)
		}
		w.say("cursor %d, evicted %v, reset %v", ctx.Cursor, ctx.Evicted, ctx.CursorReset)
	case "message": // WAKE-UP: its text
		w.say("| %s", strings.ReplaceAll(w.turns[subject].Answer, "\n", "\n| "))
	case "state": // ID
		story, err := report.Tell(s, subject)
		ledgertest.Must(w.t, err)
		w.say("%s", strings.Join(strings.Fields(fmt.Sprintf("%s %s %s held by %s, due %s (first %s), late %v. %s %s", story.ID, story.State, story.Status,
			story.Obligor, story.Deadline.Format(time.RFC3339), story.FirstDeadline.Format(time.RFC3339), story.Late, story.Verdict, story.Why)), " "))
	case "tally":
		status := report.Health(s, report.Daemon{}, w.outbox.Status(s), nil)
		w.say("%d live, closed %v, %d alerts raised", status.Live, status.Closed, s.AlertCount())
	}
}
