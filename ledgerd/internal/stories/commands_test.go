package stories

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/host"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/chat"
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
	c, before := w.parse(line), w.size()
	err := w.dispatch(c)
	if err != nil {
		w.say("%v", err)
		w.Look(w.t, func(s writer.Snapshot) {
			for e := range s.Entries(ledger.After(before)) {
				if e.Boot == "" { // the recorder's entries only say that the call was made
					w.t.Errorf("%s was refused, and the ledger gained a %s", line, e.Kind)
				}
			}
		})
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
	case "stride": // D: idle time passes in steps that much longer
		w.watchdog.Stride = w.duration(subject)
	case "gateway", "channel", "gap", "turn", "job", "task", "reader":
		w.playGateway(c)
	case "tool", "send", "end", "delivered", "start", "poll", "used":
		w.playTurn(c)
	case "answer": // WAKE-UP|all [REPLY] [run=COMMAND]: a turn that replies, for that wake-up or for each that waits
		w.gateway.answer(subject, w.withIDs(c.words[2]), c.args["run"])
	case "checked": // ID EXIT-CODE|timeout|unchecked [OUTPUT]: the result of its gate's check
		return w.Do(w.t.Context(), func(tx *writer.Tx) error {
			held, result := tx.Commitment(subject), commitment.Checked{Program: "make", Output: c.words[3]}
			var err error
			if result.ExitCode, err = strconv.Atoi(c.words[2]); err != nil {
				result.Cause = c.words[2]
			}
			result.Gate = cmp.Or(c.args["gate"], held.Gate.ID)
			work.Observe(tx, work.Watchdog, held, result)
			return nil
		})
	case "heartbeat": // AGENT
		if context := w.gateway.heartbeat(subject, ""); !w.gateway.refuses(context) {
			w.say("the heartbeat runs")
		}
	case "erase": // ID
		_, err := work.Erase(w.t.Context(), w.Writer, subject)
		return err
	case "operator": // ACT [ID] [text= due= to= again= once=]
		return w.operate(subject, c.words[2], work.Order{Text: c.args["text"], Due: c.args["due"], To: c.args["to"], Again: c.args["again"], Once: c.args["once"]})
	case "deliver": // AGENT CHANNEL [id=] output=
		return w.deliver(subject, c.words[2], c.args["id"], c.args["output"])
	case "chat": // PERSON "ARGS" [agent= chat= thread= token=no]: the owner's gateway has the operator's token, unless token=no
		w.typeCommand(subject, c.words[2], c.args)
	case "buttons": // the owner's chat has them from now on
		w.ownerChannel = "telegram"
	case "press": // PERSON LABEL [back=N]: the latest button with that label, or the Nth before that
		w.press(subject, c.words[2], c.args["back"])
	case "damage": // TABLE [KEY]: that row, or each of the table's, can no longer be read; "task ID" is its words
		w.damage(subject, c.words[2])
	case "faults": // the gaps, and what has been set aside
		w.Look(w.t, w.showFaults)
	case "rebuild":
		return view.Rebuild(w.t.Context(), w.Store, func(float64) {})
	case "catch-up": // the announcements and results of late calls arrive
		w.catchUp()
	case "lose-command": // ID: its COMMAND message is deleted, as by damage
		w.damaged = true
		return w.Do(w.t.Context(), func(tx *writer.Tx) error {
			at := tx.Commitment(subject).Route.Command
			tx.Tx.Delete(store.Messages, store.Key(at.Channel, store.Number(at.MessageSeq)))
			return nil
		})
	default: // one of requestCommands; an inspection; or a tool without its casehub_, then AGENT, or a TURN: see call
		if play := requestCommands[verb]; play != nil {
			play(w.gateway, subject, c)
			return nil
		}
		inspect := inspections[verb]
		if inspect == nil {
			return w.call("casehub_"+verb, subject, c.args)
		}
		w.Look(w.t, func(s writer.Snapshot) { inspect(w, s, subject, c.args) })
	}
	return nil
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
			_, err = work.Operate(tx, work.Operator, act, id, order)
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

func (w *world) playGateway(c command) {
	verb, subject := c.words[0], c.words[1]
	switch {
	case verb == "gateway" && subject == "start": // AGENTS [skew= reader=yes reads= excerpts=yes owner=no lacks=CAPABILITIES]
		w.reader, w.excerpts = c.args["reader"] != "", c.args["excerpts"] != ""
		w.bootGateway(strings.Split(c.words[2], ","), c.args)
	case w.gateway == nil:
	case verb == "reader":
		w.gateway.playReader(subject, c.args)
	case verb == "job":
		w.gateway.changeSchedule(subject, c.words[2], c.args)
	case verb == "task":
		w.gateway.endTask(subject, c.words[2], c.args["says"])
	case verb == "gateway" && subject == "speaks": // older, newer or same: its plugin's protocol
		w.gateway.speak(c.words[2])
	case verb == "gateway" && subject == "reload": // the plugin says goodbye, and goes on in the same boot
		w.gateway.send(wire.Batch{Events: []wire.Event{{Kind: wire.GatewayStopped}}})
		w.gateway.lastPing = time.Time{}
	case verb == "gateway" && subject != "stop" && subject != "die": // freeze, deaf, or well again
		w.gateway.frozen, w.gateway.deaf = subject == "freeze", subject == "deaf"
	case verb == "gateway":
		if subject == "stop" {
			w.gateway.send(wire.Batch{Events: []wire.Event{{Kind: wire.GatewayStopped}}})
		}
		w.gateway = nil
	case verb == "channel": // down, or up
		w.gateway.channelDown = subject == "down"
	case verb == "gap":
		w.gateway.send(wire.Batch{Events: []wire.Event{{Kind: wire.Gap, Seen: wire.Seen{Count: 3, Cause: "queue_full"}}}})
	default:
		w.gateway.startTurn(subject, c.words[2], c.args)
	}
}

func (w *world) playTurn(c command) {
	t, outcome := w.turns[c.words[1]], c.words[2]
	if t == nil || t.gateway != w.gateway {
		w.say("%s is not running", c.words[1])
		return
	}
	switch c.words[0] {
	case "tool": // TURN ok|failed|running|unknown|hangs [run=COMMAND timeout=]
		t.exec(outcome, c.args["run"], w.duration(c.args["timeout"]))
	case "used": // TURN TOKENS [usd= model=]
		tokens, _ := strconv.ParseFloat(outcome, 64)
		usd, _ := strconv.ParseFloat(c.args["usd"], 64)
		t.use(cmp.Or(c.args["model"], "small"), tokens, usd)
	case "start":
		t.startTask(outcome, c.words[3])
	case "poll": // TURN NAME [exit=]: the process tool looks at a command
		details := object{"status": "running", "sessionId": outcome}
		if code, err := strconv.ParseFloat(c.args["exit"], 64); err == nil {
			details["status"], details["exitCode"] = "completed", code
		}
		_, complete := t.beforeTool("process", object{"action": cmp.Or(c.args["action"], "poll"), "sessionId": outcome})
		complete(object{"details": details})
	case "send": // TURN text= [to=]: a call of the message tool
		t.sendMessage(c.args["to"], c.args["text"])
	case "end": // TURN ok|failed|aborted [reply=]
		t.end(outcome, w.withIDs(c.args["reply"]))
	case "delivered": // TURN ok|failed
		w.gateway.hook(host.Hook{Name: "message_sent", Event: object{"success": outcome == "ok"}, Context: t.context})
	}
}

var shortName = regexp.MustCompile(`\b[cg]\d+\b`)

// withIDs spells the names in a text as a person or a model would give the ids.
func (w *world) withIDs(text string) string {
	return shortName.ReplaceAllStringFunc(text, func(name string) string { return display.ShortID(w.id(name)) })
}

func (w *world) typeCommand(person, typed string, args map[string]string) {
	w.say("%s", w.command(person, typed, "", args).Text)
}

func (w *world) command(person, typed, press string, args map[string]string) wire.ChatReply {
	args["from"] = person
	context, _ := chatContext(cmp.Or(args["agent"], "main"), args)
	context["from"], context["args"] = fmt.Sprint("telegram:", context["channelId"]), w.withIDs(typed)
	command := w.gateway.hook(host.Hook{Name: "command", Event: object{"owner": person == "owner"}, Context: context}).Command
	token := access.Principal{Operator: person == "owner" && args["token"] != "no"}
	command.Press = press
	return chat.Answer(w.t.Context(), w.Writer, token, *command)
}
