package alert

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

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
func (d draft) write(alerts []numbered) (msg receiver.Message, left []numbered) {
	var tail string
	if d.room > bareRoom && d.checkpoint != "" && (d.signed || slices.ContainsFunc(alerts, isDigest)) {
		tail = "\n\nThe ledger's signed checkpoint:\n" + d.checkpoint
		d.room = max(d.room-len(tail), leastRoom/2)
	}
	if len(alerts) == 1 {
		msg = d.single(alerts[0])
	} else {
		msg, left = d.group(alerts)
	}
	if d.signed || !slices.ContainsFunc(left, isDigest) {
		msg.Body += tail
	}
	return msg, left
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
	return m
}

var salvagedID = regexp.MustCompile(`^\(\w+\)`)

// single lays out one alert. If room is short it cuts the facts first, then the task, and the next step last.
func (d draft) single(a numbered) receiver.Message {
	m := d.describe(a, 300)
	msg := receiver.Message{Title: cutBytes("Kept: "+m.Headline, d.room/2)}
	next := d.surface.Step(m.Next)
	if len(next) > d.room/3 && m.ID != "" {
		next = "(" + m.ID + ")"
	}
	next = cutBytes(next, d.room/3)
	facts := cutBytes(joinLines(append([]string{m.Subject}, m.Facts...)), d.room-len(msg.Title)-len(next)-2)
	msg.Body = joinLines([]string{facts, next})
	return msg
}

func (d draft) group(alerts []numbered) (receiver.Message, []numbered) {
	queue, alike := d.order(alerts)
	var lines []string
	for size := 0; len(lines) < len(queue) && size < d.room; {
		lines = append(lines, d.line(queue[len(lines)]))
		size += len(lines[len(lines)-1])
	}
	for {
		rest := slices.Concat(queue[len(lines):], alike)
		follow := slices.ContainsFunc(rest, numbered.pressing) || alike == nil && len(rest) <= maxFollowing
		title, footer := d.frame(len(lines), queue[len(lines):], alike, follow)
		room := d.room - len(title) - len(footer) - 2
		if body := joinLines(lines); len(body) <= room || len(lines) <= 1 {
			if !follow {
				rest = nil
			}
			return receiver.Message{Title: title, Body: joinLines([]string{cutBytes(body, room), footer})}, rest
		}
		lines = lines[:len(lines)-1]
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
	return "Kept: " + display.Count(named, "alert"), joinLines(lines)
}

// line is an alert among others. Its id comes last and is never cut off.
func (d draft) line(a numbered) string {
	m := d.describe(a, 60)
	line := "• " + m.Headline
	if m.Subject != "" {
		line += ": " + m.Subject
	}
	if m.ID != "" {
		line = cutBytes(line, max(d.room-leastRoom/2, bareRoom/2)) + " (" + m.ID + ")"
	}
	if m.Next.IsChoice() && d.room >= 2*leastRoom {
		line += "\n  " + d.surface.Step(m.Next)
	}
	if slices.Contains([]entry.AlertKind{entry.AlertDigest, entry.AlertSilent, entry.AlertRewound, entry.AlertDamaged}, a.Alert) {
		line = joinLines(append([]string{line}, m.Facts...))
	}
	return line
}

// joinLines joins the lines that are not empty.
func joinLines(lines []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return line == "" }), "\n")
}

// cutBytes returns at most n bytes of text, in whole characters, with an ellipsis if any are left out.
func cutBytes(text string, n int) string {
	if len(text) <= n {
		return text
	}
	return strings.ToValidUTF8(text[:max(n-len("…"), 0)], "") + "…"
}
