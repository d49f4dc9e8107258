package gateway

import (
	"slices"
	"strconv"
	"strings"

	"kept/host/testbed"
)

// keyboard is the buttons that a call puts under a message. An edit that names none takes them away.
type keyboard struct {
	Rows [][]struct {
		Text string `json:"text"`
		Data string `json:"callback_data"`
	} `json:"inline_keyboard"`
}

// Labels returns those of a message's buttons, in order.
func (m TelegramMessage) Labels() (labels []string) {
	if m.keyboard != nil {
		for _, button := range slices.Concat(m.keyboard.Rows...) {
			labels = append(labels, button.Text)
		}
	}
	return labels
}

// WaitButtons returns the first message to this chat that contains text and has buttons, once there is one.
func (c TelegramChat) WaitButtons(t testbed.T, text string) (found TelegramMessage) {
	t.Helper()
	testbed.Wait(t, "a Telegram message with buttons and "+text, func() bool {
		for _, found = range c.tg.Messages() {
			if c.Has(found) && found.Labels() != nil && strings.Contains(found.Text, text) {
				return true
			}
		}
		return false
	})
	return found
}

// Press has this person press a button of m, as it was when m was read. It returns Kept's next send or edit.
func (c TelegramChat) Press(t testbed.T, m TelegramMessage, label string) TelegramMessage {
	t.Helper()
	at := slices.Index(m.Labels(), label)
	if at < 0 {
		t.Fatalf("there is no button %s under: %s", label, m.Text)
	}
	c.tg.mu.Lock()
	before, id := len(c.tg.calls), len(c.tg.updates)+1
	c.tg.updates = append(c.tg.updates, Object{"update_id": id, "callback_query": Object{
		"id": strconv.Itoa(id), "chat_instance": "1", "data": slices.Concat(m.keyboard.Rows...)[at].Data,
		"from": Object{"id": c.From, "is_bot": false, "first_name": "Somebody"}, "message": messageObject(m.id, m.Chat, m.Topic, m.Text),
	}})
	c.tg.mu.Unlock()
	next := -1
	testbed.Wait(t, "an answer to the button "+label, func() bool {
		next = slices.IndexFunc(c.tg.Calls()[before:], func(m TelegramMessage) bool { return strings.HasPrefix(m.Text, "Kept") })
		return next >= 0
	})
	return c.tg.Calls()[before+next]
}

// Replaces reports whether m is an edit of earlier that leaves it no buttons.
func (m TelegramMessage) Replaces(earlier TelegramMessage) bool {
	return m.id == earlier.id && m.Method == "editMessageText" && m.Labels() == nil
}
