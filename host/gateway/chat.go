package gateway

import (
	"crypto/rand"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kept/host/testbed"
)

// Owner is the sender whom the gateway takes for its owner.
const Owner = "owner"

// Chat is one person's place in the file chat. Sending to a chat whose name begins with "unreachable"
// fails. Anybody may give /new; other commands are the owner's, unless commands.allowFrom says otherwise.
type Chat struct {
	From    string `json:"from"`
	Group   string `json:"group"`   // empty in a direct chat
	Session string `json:"session"` // the sessionKey

	g *Gateway
}

// Direct returns a person's direct chat with the agent "main", which has a session of its own.
func (g *Gateway) Direct(from string) Chat {
	return Chat{From: from, Session: "agent:main:filechat:direct:" + from, g: g}
}

// Group returns a person's place in a group with the agent "main".
func (g *Gateway) Group(group, from string) Chat {
	return Chat{From: from, Group: group, Session: "agent:main:filechat:group:" + group, g: g}
}

// Send writes to the agent, whose model will play steps, and does not wait. The function that it returns
// waits until OpenClaw is done with the message, and returns how long OpenClaw took.
func (c Chat) Send(t testbed.T, text string, steps ...Step) (wait func() time.Duration) {
	t.Helper()
	if len(steps) > 0 {
		text += " " + c.g.Model.Script(steps...)
	}
	message, err := json.Marshal(struct {
		Chat
		Text string `json:"text"`
	}{c, text})
	testbed.Check(t, err)
	name := rand.Text()
	placeFile(t, c.g.chatFile(name+".new"), c.g.chatFile("inbox", name), message)
	return func() time.Duration {
		t.Helper()
		var handled []byte
		testbed.Wait(t, "OpenClaw to handle "+text, func() bool {
			handled, _ = os.ReadFile(c.g.chatFile("handled", name)) // it is not there yet
			return handled != nil
		})
		took, err := time.ParseDuration(string(handled))
		testbed.Check(t, err)
		return took
	}
}

// Ask writes to the agent, whose model will play steps, and returns what came back by the end of the turn.
func (c Chat) Ask(t testbed.T, text string, steps ...Step) string {
	t.Helper()
	before := len(c.Received(t))
	c.Send(t, text, steps...)()
	return strings.Join(c.Received(t)[before:], "\n")
}

// Received returns every message that was sent to this chat, oldest first.
func (c Chat) Received(t testbed.T) []string {
	t.Helper()
	sent, err := os.ReadFile(c.g.chatFile("sent.jsonl"))
	testbed.Check(t, err)
	chat := c.From
	if c.Group != "" {
		chat = c.Group
	}
	var texts []string
	for line := range strings.Lines(string(sent)) {
		var m struct{ To, Text string }
		if json.Unmarshal([]byte(line), &m) == nil && m.To == chat { // the last line may be half written
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// WaitMessage returns the first message to this chat that contains text, once there is one.
func (c Chat) WaitMessage(t testbed.T, text string) (message string) {
	t.Helper()
	testbed.Wait(t, "a chat message with "+text, func() bool {
		for _, message = range c.Received(t) {
			if strings.Contains(message, text) {
				return true
			}
		}
		return false
	})
	return message
}

func (g *Gateway) chatFile(elem ...string) string {
	return filepath.Join(g.Home, "filechat", filepath.Join(elem...))
}
