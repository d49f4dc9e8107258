package alert

import (
	"cmp"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"kept/ledgerd/internal/watch/receiver"
	"kept/ledgerd/internal/wording"
)

// maxNotices bounds what waits in memory for a receiver that is away. The latest say how things stand, so they stay.
const maxNotices = 20

// process tells this daemon's notices from those of the one before it.
var process = rand.Text()[:8]

// notices is what one receiver is to be told without the store.
type notices struct {
	mu      sync.Mutex
	waiting []string
	gone    int // how many came before those
	pace    pace
}

// Notify sends a message without the store, for when the store is the trouble. A restart forgets it.
func (o *Outbox) Notify(message wording.Message) {
	for _, m := range o.mailboxes() {
		surface := wording.Receiver
		if m == o.chat {
			surface = wording.ChatOn("", false)
		}
		m.notices.add(surface.Write(message))
	}
}

func (n *notices) add(text string) {
	n.mu.Lock()
	defer n.mu.Unlock()
	if text == testMessage && slices.Contains(n.waiting, text) {
		return
	}
	n.waiting = append(n.waiting, text)
	n.dropThrough(n.gone + len(n.waiting) - maxNotices)
}

func (n *notices) dropThrough(last int) {
	count := min(max(last-n.gone, 0), len(n.waiting))
	n.waiting, n.gone = n.waiting[count:], n.gone+count
}

// takeAll returns the notices that wait, and forgets them.
func (n *notices) takeAll() []string {
	n.mu.Lock()
	defer n.mu.Unlock()
	all := n.waiting
	n.dropThrough(n.gone + len(all))
	return all
}

// take returns as many notices as fit in one message, if it is time for one.
func (n *notices) take(now time.Time, room int, toGateway bool) *message {
	n.mu.Lock()
	defer n.mu.Unlock()
	if len(n.waiting) == 0 || !n.pace.ready(now, int64(n.gone+len(n.waiting)) > n.pace.Sending) {
		return nil
	}
	room = cmp.Or(n.pace.Room, room)
	text, count := cutBytes(n.waiting[0], room), 1
	for count < len(n.waiting) && len(text)+len(n.waiting[count])+2 <= room {
		text += "\n\n" + n.waiting[count]
		count++
	}
	n.pace.giveOut(now, int64(n.gone+count), toGateway)
	title, body, _ := strings.Cut(text, "\n")
	return &message{Message: receiver.Message{Title: title, Body: body}, lastNotice: n.gone + count}
}

func (n *notices) settle(now time.Time, msg *message, failure *receiver.Failure) {
	n.mu.Lock()
	defer n.mu.Unlock()
	switch {
	case failure != nil:
		n.pace.fail(now, failure, len(msg.String()))
	case msg.lastNotice > n.gone:
		n.dropThrough(msg.lastNotice)
		n.pace.succeed(now, len(n.waiting) > 0)
	}
}

// tested notes how a test message went. One that failed waits as a notice, so the receiver's return is seen.
func (n *notices) tested(now time.Time, failure *receiver.Failure) {
	if failure != nil {
		n.add(testMessage)
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if failure != nil {
		n.pace.fail(now, failure, len(testMessage))
		return
	}
	n.pace = pace{Since: now, TakenAt: now, RestedAt: n.pace.RestedAt}
	if slices.Equal(n.waiting, []string{testMessage}) {
		n.dropThrough(n.gone + 1)
	}
}

func (n *notices) paceNow() pace {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.pace
}
