package web

import (
	"cmp"
	"reflect"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// How much of a text, and of a name, a list shows. A story shows all of both.
const (
	excerptLength = 160
	nameLength    = 40
)

var spacing = strings.NewReplacer("\r\n", "\n", "\t", "    ")

// lines is [display.Line] for a place that has room for line breaks. The templates escape HTML; this spells
// out what would reorder the text.
func lines(s string) string {
	parts := strings.Split(spacing.Replace(strings.TrimSpace(s)), "\n")
	for i, part := range parts {
		parts[i] = display.Line(part)
	}
	return strings.Join(parts, "\n")
}

func excerpt(s string) string {
	return display.Line(display.Cut(strings.Join(strings.Fields(s), " "), excerptLength))
}

// sentence makes one of the daemon's own messages stand alone.
func sentence(s string) string {
	first, size := utf8.DecodeRuneInString(s)
	if size == 0 {
		return ""
	}
	return display.Line(string(unicode.ToUpper(first)) + strings.TrimSuffix(s[size:], ".") + ".")
}

// number is [display.Number] for a template, which may have an int or an int64.
func number(n any) string {
	return display.Number(reflect.ValueOf(n).Int())
}

func count(n any, noun string) string {
	return number(n) + strings.TrimLeft(display.Count(reflect.ValueOf(n).Int(), noun), "0123456789")
}

// notAgents names the parties that are no agents. An agent's id has no capitals, so it cannot pass for one of these.
var notAgents = map[string]string{
	party.Operator: "You", party.Member: "Someone in the chat", party.Watchdog: "Kept",
	party.Trigger(wire.TriggerUser): "A message", party.Trigger(wire.TriggerCron): "A scheduled job",
	party.Trigger(wire.TriggerHeartbeat): "A heartbeat", party.Trigger(wire.TriggerWebhook): "A webhook",
	party.Trigger(wire.TriggerSubagent): "Another agent", party.Trigger(wire.TriggerWake): "A wake-up",
	party.Trigger(wire.TriggerInternal): "The gateway",
}

// who names a party.
func who(name string) string {
	return cmp.Or(notAgents[name], display.Line(display.Cut(name, nameLength)))
}

var programNames = map[string]string{"claude-code": "Claude Code", "codex": "Codex"}

// program names a coding agent's program. It is empty for an OpenClaw gateway.
func program(p report.Producer) string { return programNames[p.Name] }

// clock tells times in the daemon's zone, which is the one that typed deadlines are read in.
type clock struct{ now time.Time }

func clockOf(s writer.Snapshot) clock { return clock{s.Local()} }

// moment is an instant as the "time" template shows it.
type moment struct{ ISO, Full, Text string }

func (c clock) moment(t time.Time, text string) moment {
	return moment{t.UTC().Format(time.RFC3339), t.In(c.now.Location()).Format("Monday 2 January 2006, 15:04:05 MST"), text}
}

// Relative is "in 5m" or "2h ago".
func (c clock) Relative(t time.Time) moment {
	if c.now.Sub(t).Abs() < time.Second {
		return c.moment(t, "just now")
	}
	return c.moment(t, display.Relative(t, c.now))
}

// Date is "Fri 25 Dec, 19:04", with the year if that is not this one.
func (c clock) Date(t time.Time) moment {
	layout := "Mon 2 Jan, 15:04"
	if t = t.In(c.now.Location()); t.Year() != c.now.Year() {
		layout = "2 Jan 2006, 15:04"
	}
	return c.moment(t, t.Format(layout))
}

// Zone is the zone's present abbreviation.
func (c clock) Zone() string { return c.now.Format("MST") }
