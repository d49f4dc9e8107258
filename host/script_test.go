package host_test

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"kept/guest/hooks"
	"kept/guest/wire"
	"kept/host"
	"kept/skills"
)

// A step is one call of a guest, with its answer. plugin-loader/test/replay.js repeats it on Node.
type step struct {
	Settings *hooks.Settings `json:"settings,omitempty"`
	Fresh    bool            `json:"fresh,omitempty"`

	Hook    string        `json:"hook,omitempty"`
	At      int64         `json:"at"`
	Event   any           `json:"event"`
	Context any           `json:"context"`
	Host    any           `json:"host"`
	Asked   bool          `json:"asked"`
	Ledger  *wire.Context `json:"ledger"`

	answer hooks.Answer
}

// A player runs the commands of one trace, which fixtures/README.md describes.
type player struct {
	t        *testing.T
	guest    *host.Guest
	settings hooks.Settings
	memory   hooks.Memory
	context  map[string]any
	host     any
	ledger   *wire.Context
	steps    []step
	waited   time.Duration

	turns []string // in order of appearance
	place string   // of the last event
}

func newPlayer(t *testing.T) *player {
	t.Helper()
	p := &player{
		t: t, ledger: &wire.Context{},
		settings: hooks.Settings{
			Gateway: "g", OpenClaw: "2026.9.6", ConversationAccess: true, Mode: "record", AutoCommit: true, CatchPromises: true,
			ChallengeClaims: true,
		},
		memory: hooks.Memory{Cursors: map[string]int64{}, Generations: map[string]int{}},
	}
	p.restart()
	return p
}

func (p *player) restart() {
	settings := p.settings
	settings.Memory = hooks.Memory{Cursors: maps.Clone(p.memory.Cursors), Generations: maps.Clone(p.memory.Generations)}
	guest, err := module(p.t).Start(p.t.Context(), settings)
	check(p.t, err)
	p.t.Cleanup(func() { _ = guest.Close(p.t.Context()) })
	p.guest, p.steps = guest, append(p.steps, step{Settings: &settings, Fresh: true})
}

var repetition = regexp.MustCompile(`<<(\d+)\*(.+?)>>`)

// run plays one command and returns the lines that it prints.
func (p *player) run(line string) []string {
	line = repetition.ReplaceAllStringFunc(line, func(match string) string {
		parts := repetition.FindStringSubmatch(match)
		count, _ := strconv.Atoi(parts[1])
		return strings.Repeat(parts[2], count)
	})
	name, rest, _ := strings.Cut(line, " ")
	arguments := json.NewDecoder(strings.NewReader(rest))
	switch name {
	case "source":
	case "wait":
		pause, err := time.ParseDuration(rest)
		check(p.t, err)
		p.waited += pause
	case "restart":
		p.restart()
	case "settings":
		// Earlier steps keep their own copy.
		var settings hooks.Settings
		check(p.t, json.Unmarshal(marshal(p.t, p.settings), &settings))
		check(p.t, arguments.Decode(&settings))
		check(p.t, p.guest.Configure(p.t.Context(), settings))
		p.settings, p.steps = settings, append(p.steps, step{Settings: &settings})
	case "ledger":
		p.ledger = nil
		check(p.t, arguments.Decode(&p.ledger))
	case "host":
		p.host = nil
		check(p.t, arguments.Decode(&p.host))
	case "context":
		p.context = nil
		check(p.t, arguments.Decode(&p.context))
	default:
		var event any
		context := map[string]any{}
		maps.Copy(context, p.context)
		for _, into := range []any{&event, &context} {
			if arguments.More() {
				check(p.t, arguments.Decode(into))
			}
		}
		return p.hook(name, event, context)
	}
	return nil
}

func (p *player) hook(name string, event, context any) []string {
	s := step{Hook: name, At: int64(len(p.steps)) + p.waited.Milliseconds(), Event: event, Context: context, Host: p.host}
	answer := p.send(s)
	lines := p.print(answer)
	if answer.Query != nil {
		s.Asked, s.Ledger = true, p.ledger
		lines = append(lines, p.print(p.send(s))...)
	}
	return lines
}

func (p *player) send(s step) hooks.Answer {
	var err error
	s.answer, err = p.guest.Handle(p.t.Context(), host.Hook{
		Name: s.Hook, At: time.UnixMilli(s.At), Event: s.Event, Context: s.Context, Host: s.Host,
		Asked: s.Asked, Ledger: s.Ledger,
	})
	check(p.t, err)
	if m := s.answer.Remember; m != nil {
		maps.Copy(p.memory.Cursors, m.Cursors)
		maps.Copy(p.memory.Generations, m.Generations)
	}
	p.steps = append(p.steps, s)
	return s.answer
}

// print spells an answer for people. Turns are t1, t2, ..., and a place is named when it changes.
func (p *player) print(a hooks.Answer) (lines []string) {
	add := func(words ...string) { lines = append(lines, strings.TrimSpace(strings.Join(words, " "))) }
	for i, e := range a.Events {
		if place := p.pairs(wire.Event{Agent: e.Agent, Conversation: e.Conversation, Seen: wire.Seen{Session: e.Session, Generation: e.Generation}}); place != p.place {
			p.place = place
			add("@", place)
		}
		kind := string(e.Kind)
		if slices.Contains(a.Essential, i) {
			kind += "!"
		}
		e.Kind, e.At, e.Agent, e.Conversation, e.Session, e.Generation = "", 0, "", "", "", 0
		e.Turn, e.Parent = p.alias(e.Turn), p.alias(e.Parent)
		add(kind, p.pairs(e))
	}
	if a.Announce != nil {
		announce := *a.Announce
		announce.Turn = p.alias(announce.Turn)
		add("announce", p.pairs(announce))
	}
	if a.Result != nil {
		result := *a.Result
		if result.AppendSystemContext == skills.Global() {
			result.AppendSystemContext = "casehub-global"
		}
		if _, how, respelled := strings.Cut(result.AppendSystemContext, "for older work.\n"); respelled {
			result.AppendSystemContext = how
		}
		injected := result.PrependContext
		result.PrependContext = ""
		add("return", p.pairs(result))
		for line := range strings.Lines(injected) {
			add("|", line)
		}
	}
	rest := hooks.Answer{Query: a.Query, Await: a.Await, Run: a.Run, Busy: a.Busy, Send: a.Send, Command: a.Command, Skipped: a.Skipped}
	if a.Remember != nil && a.Remember.Cursors != nil {
		rest.Remember = &hooks.Memory{Cursors: a.Remember.Cursors}
	}
	if words := p.pairs(rest); words != "" {
		add(words)
	}
	return lines
}

func (p *player) alias(turn string) string {
	if turn == "" {
		return ""
	}
	if !slices.Contains(p.turns, turn) {
		p.turns = append(p.turns, turn)
	}
	return fmt.Sprint("t", slices.Index(p.turns, turn)+1)
}

// pairs spells a struct as key=value, in the order of its fields.
func (p *player) pairs(v any) string {
	var words []string
	members := json.NewDecoder(bytes.NewReader(marshal(p.t, v)))
	_, err := members.Token()
	for err == nil && members.More() {
		var value json.RawMessage
		key, keyErr := members.Token()
		err = cmp.Or(keyErr, members.Decode(&value))
		switch text := string(value); {
		case text == `""` || text == "null" || key == "at":
		case text == "true":
			words = append(words, fmt.Sprint(key))
		case len(text) > 300:
			words = append(words, fmt.Sprintf("%v=(%d bytes)", key, len(strings.Trim(text, `"`))))
		case strings.ContainsAny(text, " {"):
			words = append(words, fmt.Sprint(key, "=", text))
		default:
			words = append(words, fmt.Sprint(key, "=", strings.Trim(text, `"`)))
		}
	}
	check(p.t, err)
	return strings.Join(words, " ")
}
