package gateway

import (
	"slices"
	"strings"

	"kept/host/testbed"
)

// TelegramChat is one person's place on Telegram.
type TelegramChat struct {
	From, Chat, Topic int64

	tg *Telegram
}

// Direct returns a person's direct chat with the bot.
func (tg *Telegram) Direct(person int64) TelegramChat {
	return TelegramChat{From: person, Chat: person, tg: tg}
}

// In returns the same person's place in a group, whose id is negative. With a topic, the group is a forum.
func (c TelegramChat) In(group, topic int64) TelegramChat {
	c.Chat, c.Topic = group, topic
	return c
}

// Send writes to the agent, whose model will play steps, and does not wait.
func (c TelegramChat) Send(text string, steps ...Step) {
	if len(steps) > 0 {
		text += " " + c.tg.model.Script(steps...)
	}
	c.tg.mu.Lock()
	defer c.tg.mu.Unlock()
	id := len(c.tg.updates) + 1
	message := messageObject(id, c.Chat, c.Topic, text)
	message["from"] = Object{"id": c.From, "is_bot": false, "first_name": "Somebody"}
	if command, _, _ := strings.Cut(text, " "); strings.HasPrefix(command, "/") {
		message["entities"] = []Object{{"type": "bot_command", "offset": 0, "length": len(command)}}
	}
	c.tg.updates = append(c.tg.updates, Object{"update_id": id, "message": message})
}

// Ask is [TelegramChat.Send], and returns the next message that the chat gets.
func (c TelegramChat) Ask(t testbed.T, text string, steps ...Step) string {
	t.Helper()
	before := len(c.Received())
	c.Send(text, steps...)
	testbed.Wait(t, "an answer to "+text, func() bool { return len(c.Received()) > before })
	return c.Received()[before]
}

// Has reports whether a message was sent to this chat.
func (c TelegramChat) Has(m TelegramMessage) bool {
	return m.Chat == c.Chat && m.Topic == c.Topic
}

// Received returns every message that was sent to this chat, oldest first.
func (c TelegramChat) Received() (texts []string) {
	for _, m := range c.tg.Messages() {
		if c.Has(m) {
			texts = append(texts, m.Text)
		}
	}
	return texts
}

// WaitMessage returns the first message to this chat that contains text, once there is one.
func (c TelegramChat) WaitMessage(t testbed.T, text string) string {
	t.Helper()
	at := -1
	testbed.Wait(t, "a Telegram message with "+text, func() bool {
		at = slices.IndexFunc(c.Received(), func(message string) bool { return strings.Contains(message, text) })
		return at >= 0
	})
	return c.Received()[at]
}

// Block has Telegram refuse the bot's messages to this chat, as when a person blocks it.
func (c TelegramChat) Block(blocked bool) {
	c.tg.mu.Lock()
	defer c.tg.mu.Unlock()
	c.tg.refused[c.Chat] = blocked
}
