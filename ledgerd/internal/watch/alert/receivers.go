package alert

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"regexp"
	"strings"
	"sync"
	"time"

	"github.com/nicholas-fedor/shoutrrr"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"
	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

// maxNotices bounds what waits in memory for a receiver that is away.
const maxNotices = 20

// Outbox sends a ledger's alerts to each URL or, with none, to the owner's chat.
type Outbox struct {
	writer *writer.Writer
	sign   func(tlog.Tree) string

	boxes []*mailbox // one for each URL, or the chat's alone
	urls  []string
}

// New returns the outbox of a ledger. Each message ends with a checkpoint from sign, so that a copy of the
// ledger's head leaves the machine.
func New(w *writer.Writer, sign func(tlog.Tree) string) *Outbox {
	o := &Outbox{writer: w, sign: sign, urls: w.Config.Alerts}
	for i, url := range o.urls {
		// A URL may hold a secret, so only its digest is stored and only its scheme is shown.
		o.boxes = append(o.boxes, &mailbox{Outbox: o, key: fmt.Sprintf("%.8x", sha256.Sum256([]byte(url))), name: receiverName(i, url)})
	}
	if o.boxes == nil {
		o.boxes = []*mailbox{{Outbox: o, key: "chat", name: "chat"}}
	}
	return o
}

func receiverName(index int, url string) string {
	return fmt.Sprintf("%s#%d", scheme(url), index+1)
}

func scheme(url string) string {
	return strings.ToLower(url[:max(strings.IndexAny(url, "+:"), 0)])
}

// Register gives each receiver its cursor. Call it before any alert is sent.
func (o *Outbox) Register(ctx context.Context) error {
	return o.writer.Do(ctx, func(tx *writer.Tx) error {
		for _, m := range o.boxes {
			m.register(tx)
		}
		return nil
	})
}

// Run sends to the URLs until ctx ends.
func (o *Outbox) Run(ctx context.Context) {
	var senders sync.WaitGroup
	for i, url := range o.urls {
		senders.Go(func() {
			for writer.Await(ctx, nil, o.boxes[i].sendNext(ctx, url)) {
			}
		})
	}
	senders.Wait()
}

// sendNext sends one message if there is one, and returns how long to wait before the next.
func (m *mailbox) sendNext(ctx context.Context, url string) time.Duration {
	const idle, afterFailure = 200 * time.Millisecond, time.Second
	msg, err := m.take(ctx)
	if err != nil || msg == nil { // the watchdog reports a store that fails
		return idle
	}
	outcome := make(chan error, 1)
	go func() { outcome <- Send(url, msg.text) }()
	select {
	case err = <-outcome:
	case <-ctx.Done():
		return 0
	}
	if err != nil {
		m.writer.Log.Warn("an alert was not delivered, and will be sent again", "receiver", m.name, "error", err)
		if m.failed(ctx, err.Error()) != nil || msg.through == 0 {
			return 5 * afterFailure // the store keeps no pause for this one
		}
		return afterFailure
	}
	if err := m.sent(ctx, msg); err != nil {
		m.writer.Log.Warn("an alert was delivered, but may be sent again after a restart", "receiver", m.name, "error", err)
	}
	return 0
}

// Notify sends text without the store, for when the store is the trouble. A restart forgets it.
func (o *Outbox) Notify(text string) {
	for _, m := range o.boxes {
		m.mu.Lock()
		if len(m.notices) < maxNotices {
			m.notices = append(m.notices, text)
		}
		m.mu.Unlock()
	}
}

var (
	anyURL = regexp.MustCompile(`[a-z][a-z+]*://[^\s"]+`)
	// These services read mentions and links out of plain text.
	slackMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	mentions    = strings.NewReplacer("@", "@\u200b", "<", "<\u200b", "](", "]\u200b(")
	markup      = map[string]*strings.Replacer{
		"slack": slackMarkup, "discord": mentions, "mattermost": mentions, "rocketchat": mentions,
		"googlechat": mentions, "teams": mentions, "zulip": mentions, "matrix": mentions,
	}
)

// Send sends text to one receiver, as text. Its error holds no URL.
func Send(url, text string) error {
	if escape := markup[scheme(url)]; escape != nil {
		text = escape.Replace(text)
	}
	sender, err := shoutrrr.CreateSenderWithOptions(types.SenderOptions{}, url)
	if err == nil {
		err = errors.Join(sender.Send(text, nil)...)
	}
	if err != nil {
		return errors.New(display.Cut(display.Line(anyURL.ReplaceAllString(err.Error(), "<url>")), 300))
	}
	return nil
}
