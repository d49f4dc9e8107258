package alert_test

import (
	"strings"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/roster"
)

// plugin sends what it is given to the owner's chat, unless it has just sent that id, and confirms the last with each ping.
type plugin struct {
	*rig
	delivered string
	broken    bool
	sent      []string
}

func (p *plugin) pingFor(d time.Duration) {
	gateway := roster.Producer{Ping: wire.Ping{OwnerChat: true}}
	for range d / time.Second {
		p.pass(time.Second)
		must(p.t, p.outbox.Confirm(p.t.Context(), gateway, p.delivered))
		message, err := p.outbox.ForChat(p.t.Context(), gateway)
		must(p.t, err)
		if message != nil && message.ID != p.delivered && !p.broken {
			p.delivered, p.sent = message.ID, append(p.sent, message.Text)
		}
	}
}

// The gateway runs on through a restore, and still holds the id of an alert from the history that was lost.
func TestARestoreSwallowsNoChatAlert(t *testing.T) {
	p := &plugin{rig: newRig(t)}
	file := p.backUp()
	before := p.neglect(1)
	p.pingFor(10 * time.Second)
	p.restore(file)
	after := p.neglect(1)
	p.pingFor(time.Minute)
	wantOnce(t, p.sent, before[0], after[0], "/kept ask "+after[0])
	if all := strings.Join(p.sent, "\n"); strings.Contains(all, "ledgerd") || strings.Contains(all, "checkpoint") {
		t.Errorf("the chat was sent:\n%s", all)
	}
}

func TestAChatThatIsDownIsAProblemUntilItIsBack(t *testing.T) {
	p := &plugin{rig: newRig(t), broken: true}
	id := p.neglect(1)
	p.pingFor(2 * time.Minute)
	if chat := p.status().Receivers[0]; chat.LastError == "" || chat.Pending != 1 {
		t.Errorf("the chat's status is %+v", chat)
	}
	p.broken = false
	for range 2 { // the same words twice are two messages
		p.outbox.Test(t.Context())
		p.pingFor(2 * time.Minute)
	}
	wantOnce(t, p.sent, id...)
	if chat := p.status().Receivers[0]; len(p.sent) != 3 || chat.LastError != "" || chat.Pending != 0 {
		t.Errorf("the chat got %q, and its status is %+v", p.sent, chat)
	}
}
