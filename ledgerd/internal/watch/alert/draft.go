package alert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/receiver"
	"kept/ledgerd/internal/wording"
)

const (
	// maxFollowing is how many alerts may wait for further messages. Past it, those that do not fit are counted.
	maxFollowing = 30
	// maxAlike is how many alerts about gateways, or about replies, get a line each.
	maxAlike = 3
	// maxAlone is how many decisions that wait together get a message each, where there are buttons.
	maxAlone = 3
	// letters mark the lines of one message that have buttons.
	letters = "ABCDE"
)

// draft makes one message for one receiver.
type draft struct {
	writer.Snapshot
	room       int // in bytes
	surface    wording.Surface
	signed     bool // it has the checkpoint, with or without a digest
	checkpoint string
}

// write returns a message that fits, and the alerts that it leaves for the next. It names the pressing ones first.
func (d draft) write(alerts []numbered) (msg *message, left []numbered) {
	var tail string
	if d.room > bareRoom && d.checkpoint != "" && (d.signed || slices.ContainsFunc(alerts, isDigest)) {
		tail = "\n\nThe ledger's signed checkpoint:\n" + d.checkpoint
		d.room = max(d.room-len(tail), leastRoom/2)
	}
	if i := d.alone(alerts); i >= 0 {
		msg, left = d.single(alerts[i]), slices.Delete(slices.Clone(alerts), i, i+1)
	} else {
		msg, left = d.group(alerts)
	}
	if d.signed || !slices.ContainsFunc(left, isDigest) {
		msg.Body += tail
	}
	return msg, left
}

// alone returns the index of the alert that is to have this message to itself, or -1. Where there are buttons a decision does,
// so that its result can take the message's place. It must be the first pressing alert, since those go out in order.
func (d draft) alone(alerts []numbered) int {
	if len(alerts) == 1 {
		return 0
	}
	first := slices.IndexFunc(alerts, numbered.pressing)
	decisions := slices.DeleteFunc(slices.Clone(alerts), func(a numbered) bool { return !a.isDecision() })
	if d.surface.HasButtons() && first >= 0 && alerts[first].isDecision() && len(decisions) <= maxAlone {
		return first
	}
	return -1
}

func (a numbered) isDecision() bool {
	return a.Alert == entry.AlertGate || a.Alert == entry.AlertEscalated
}

func isDigest(a numbered) bool { return a.Alert == entry.AlertDigest }

// describe returns an alert's words, with at most room characters of its task. It falls back to the bare form for a
// receiver that has refused every longer message, and for an alert about a damaged row.
func (d draft) describe(a numbered, room int) wording.Message {
	m := wording.BareAlert(a.kind(), a.Commitment)
	if d.room > bareRoom {
		d.Isolate("", func() { m = wording.Alert(d.Snapshot, a.Entry, room) })
	} else if a.Alert == entry.AlertSalvaged {
		m.ID = strings.Trim(salvagedID.FindString(d.Words(a.Text)), "()")
	}
	return d.surface.For(m)
}

var salvagedID = regexp.MustCompile(`^\(\w+\)`)

// single lays out one alert. If room is short it drops the link, then cuts the facts, then the task, and the next step last.
func (d draft) single(a numbered) *message {
	m := d.describe(a, 300)
	title, lines := m.Lead()
	msg := &message{Message: receiver.Message{Title: cutBytes(title, d.room/2)}}
	next := d.surface.Step(m.Next)
	if m.ID != "" && (len(next) > d.room/3 || !d.surface.HasButtons() && !strings.Contains(next, m.ID)) {
		next = strings.TrimSpace(cutBytes(strings.Split(next, "\n")[0], d.room/4) + " (" + m.ID + ")")
	}
	next = cutBytes(next, d.room/3)
	facts := cutBytes(wording.JoinLines(lines...), d.room-len(msg.Title)-len(next)-2)
	msg.Body = wording.JoinLines(facts, next)
	d.addLink(msg, wording.Link(d.Snapshot, a.Entry))
	msg.addButtons(d.surface.Buttons(m.Next, ""))
	return msg
}

func (d draft) addLink(msg *message, link string) {
	if len(msg.String())+len(link) < d.room {
		msg.Body = wording.JoinLines(msg.Body, link)
	}
}

func (msg *message) addButtons(row []wire.Button) {
	if row != nil {
		msg.buttons = append(msg.buttons, row)
	}
}

func (d draft) group(alerts []numbered) (*message, []numbered) {
	queue, alike := d.order(alerts)
	var lines []string
	var buttons [][]wire.Button // of each line
	for size, lettered := 0, 0; len(lines) < len(queue) && size < d.room; {
		line, row := d.line(queue[len(lines)], letters[lettered:min(lettered+1, len(letters))])
		lines, buttons = append(lines, line), append(buttons, row)
		size, lettered = size+len(line), lettered+min(len(row), 1)
	}
	for {
		rest := slices.Concat(queue[len(lines):], alike)
		follow := slices.ContainsFunc(rest, numbered.pressing) || alike == nil && len(rest) <= maxFollowing
		title, footer := d.frame(len(lines), queue[len(lines):], alike, follow)
		room := d.room - len(title) - len(footer) - 2
		body := wording.JoinLines(lines...)
		if len(body) > room && len(lines) > 1 {
			lines = lines[:len(lines)-1]
			continue
		}
		msg := &message{Message: receiver.Message{Title: title, Body: wording.JoinLines(cutBytes(body, room), footer)}}
		d.addLink(msg, wording.InboxLink(d.Snapshot))
		for _, row := range buttons[:len(lines)] {
			msg.addButtons(row)
		}
		msg.addButtons(d.surface.Buttons(wording.SeveralAlerts, ""))
		if !follow {
			rest = nil
		}
		return msg, rest
	}
}

// order returns the alerts to be named, the pressing first, and those of which there are so many alike that they are summed up.
func (d draft) order(alerts []numbered) (queue, alike []numbered) {
	counts := map[entry.AlertKind]int{}
	for _, a := range alerts {
		counts[a.Alert]++
	}
	var ordinary []numbered
	for _, a := range alerts {
		switch {
		case a.pressing():
			queue = append(queue, a)
		case counts[a.Alert] > maxAlike && wording.Sum(a.Alert, counts[a.Alert]) != "":
			alike = append(alike, a)
		default:
			ordinary = append(ordinary, a)
		}
	}
	return append(queue, ordinary...), alike
}

// frame returns what stands above and below the lines. Alerts that do not follow in another message are counted here.
func (d draft) frame(named int, unnamed, alike []numbered, follow bool) (title, footer string) {
	var lines []string
	switch rest := len(unnamed) + len(alike); {
	case rest == 0:
	case follow:
		lines = []string{fmt.Sprintf("%d more to follow.", rest)}
	case d.room < 2*leastRoom:
		lines, named = []string{fmt.Sprintf("…and %d more.", rest)}, named+rest
	default:
		lines, named = append(sumUp(alike), countUp(unnamed)), named+rest
	}
	if d.room > bareRoom {
		lines = append(lines, d.surface.Step(wording.SeveralAlerts))
	}
	return "Kept: " + display.Count(named, "alert"), wording.JoinLines(lines...)
}

// line is an alert among others. Its id comes last and is never cut off. If a letter is left for it, it may have buttons.
func (d draft) line(a numbered, letter string) (line string, buttons []wire.Button) {
	m := d.describe(a, 60)
	line = "• " + m.Line()
	if m.Next.IsChoice && letter != "" && d.surface.HasButtons() {
		line, buttons = letter+") "+m.Line(), d.surface.Buttons(m.Next, letter)
	}
	if m.ID != "" {
		line = cutBytes(line, max(d.room-leastRoom/2, bareRoom/2)) + m.Tag()
	}
	// Nobody can decide, or make sense of trouble, from a headline.
	withFacts := []entry.AlertKind{entry.AlertDigest, entry.AlertSilent, entry.AlertRewound, entry.AlertDamaged}
	decision := a.isDecision() && m.Next.IsChoice && d.room >= 2*leastRoom
	if slices.Contains(withFacts, a.Alert) {
		line = wording.JoinLines(line, wording.JoinLines(m.Facts...))
	} else if decision {
		line += indent(cutBytes(strings.ReplaceAll(wording.JoinLines(m.Facts...), "\n", " "), 300))
	}
	if decision && buttons == nil {
		line += indent(d.surface.WithoutButtons().Step(m.Next))
	}
	return line, buttons
}

func indent(lines string) string {
	return strings.ReplaceAll("\n"+lines, "\n", "\n  ")
}

// cutBytes returns at most n bytes of text, in whole characters, with an ellipsis if any are left out.
func cutBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:max(n-len("…"), 0)], "") + "…"
}
