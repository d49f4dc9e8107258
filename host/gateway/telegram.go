package gateway

import (
	"cmp"
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"path"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"kept/host/testbed"
)

// TelegramOwner is the Telegram user whom [Gateway.AddTelegram] makes the owner.
const TelegramOwner = 1

// TelegramPhoto begins the text of a message that is a photo.
const TelegramPhoto = "[photo] "

// Telegram is a Bot API on loopback, for OpenClaw's real Telegram channel.
type Telegram struct {
	model *Model

	mu      sync.Mutex
	updates []Object
	calls   []TelegramMessage
	refused map[int64]bool
	banned  []string // words for which a message is refused
	faults  sync.Map // by the words of the message that is to fail
}

// TelegramMessage is one that the bot sent.
type TelegramMessage struct {
	Chat, Topic int64
	Text        string
	// Method is how it was last changed: sendMessage, editMessageText or deleteMessage.
	Method string

	id       int
	keyboard *keyboard
}

// AddTelegram turns on the Telegram channel, with OpenClaw's default sessions: all direct chats share one.
func (g *Gateway) AddTelegram(t testbed.T) *Telegram {
	t.Helper()
	tg := &Telegram{model: g.Model, refused: map[int64]bool{}}
	server := httptest.NewServer(http.HandlerFunc(tg.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	g.allowPlugin(t, "telegram")
	g.Configure(t, Object{
		"commands": Object{
			"ownerAllowFrom": []string{"telegram:" + strconv.Itoa(TelegramOwner)},
			"allowFrom":      Object{"telegram": []string{"*"}},
		},
		"channels": Object{"telegram": Object{
			"enabled": true, "botToken": "999:" + strings.Repeat("x", 35), "apiRoot": server.URL,
			"network":  Object{"dnsResultOrder": "verbatim"},
			"dmPolicy": "open", "allowFrom": []string{"*"},
			"groupPolicy": "open", "groups": Object{"*": Object{"requireMention": false}},
		}},
	})
	return tg
}

// Calls returns each send, edit and deletion that the bot has made, oldest first.
func (tg *Telegram) Calls() []TelegramMessage {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return slices.Clone(tg.calls)
}

// Messages returns what the chats now show, oldest first. It leaves out the drafts in which OpenClaw shows that a slow
// turn is at work, which begin in bold.
func (tg *Telegram) Messages() (shown []TelegramMessage) {
	for _, call := range tg.Calls() {
		if i := slices.IndexFunc(shown, func(m TelegramMessage) bool { return m.id == call.id }); i >= 0 {
			shown[i] = call
		} else {
			shown = append(shown, call)
		}
	}
	return slices.DeleteFunc(shown, func(m TelegramMessage) bool { return m.Method == "deleteMessage" || strings.HasPrefix(m.Text, "<b>") })
}

// Refuse has Telegram refuse each message that holds some words.
func (tg *Telegram) Refuse(words string) {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	tg.banned = append(tg.banned, words)
}

// botCall is the parameters of any method of the Bot API.
type botCall struct {
	Chat    json.Number `json:"chat_id"`
	Topic   int64       `json:"message_thread_id"`
	Message int         `json:"message_id"`
	Text    string      `json:"text"`
	Offset  int         `json:"offset"`
	Buttons *keyboard   `json:"reply_markup"`
}

func (tg *Telegram) serve(w http.ResponseWriter, req *http.Request) {
	var call botCall
	if strings.HasPrefix(req.Header.Get("Content-Type"), "application/json") {
		_ = json.NewDecoder(req.Body).Decode(&call) // some methods take nothing
	}
	tg.playFault(req, call.Text)
	chat, _ := call.Chat.Int64()
	answer := Object{"ok": true, "result": true}
	switch method := path.Base(req.URL.Path); method {
	case "getMe":
		answer["result"] = Object{
			"id": 999, "is_bot": true, "first_name": "Agent", "username": "agentbot", "can_read_all_group_messages": true,
		}
	case "getWebhookInfo":
		answer["result"] = Object{"url": ""}
	case "getChat":
		answer["result"] = chatObject(chat, false)
	case "getUpdates":
		answer["result"] = tg.awaitUpdates(req, call.Offset)
	case "sendMessage", "editMessageText":
		answer = tg.take(method, chat, call)
	case "deleteMessage":
		tg.take(method, chat, call)
	case "sendPhoto": // which is a form
		chat, _ = strconv.ParseInt(req.FormValue("chat_id"), 10, 64)
		answer = tg.take("sendMessage", chat, botCall{Text: TelegramPhoto + req.FormValue("caption")})
	}
	w.Header().Set("Content-Type", "application/json")
	if status, refused := answer["error_code"].(int); refused {
		w.WriteHeader(status)
	}
	_, _ = w.Write([]byte(compact(answer))) // the gateway may have gone
}

// awaitUpdates is a long poll. Update n is the nth, from 1.
func (tg *Telegram) awaitUpdates(req *http.Request, offset int) []Object {
	for range 100 {
		tg.mu.Lock()
		fresh := tg.updates[min(max(offset-1, 0), len(tg.updates)):]
		tg.mu.Unlock()
		if len(fresh) > 0 || req.Context().Err() != nil {
			return fresh
		}
		time.Sleep(50 * time.Millisecond)
	}
	return []Object{}
}

func (tg *Telegram) take(method string, chat int64, call botCall) Object {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	if tg.refused[chat] {
		return Object{"ok": false, "error_code": http.StatusForbidden, "description": "Forbidden: bot was blocked by the user"}
	}
	if slices.ContainsFunc(tg.banned, func(words string) bool { return strings.Contains(call.Text, words) }) {
		return Object{"ok": false, "error_code": http.StatusBadRequest, "description": "Bad Request: the text is refused"}
	}
	const firstSent = 1_000_000 // above the ids of the people's messages
	id := cmp.Or(call.Message, firstSent+len(tg.calls))
	if i := slices.IndexFunc(tg.calls, func(m TelegramMessage) bool { return m.id == id }); i >= 0 {
		call.Topic = tg.calls[i].Topic // only a send names it
	}
	tg.calls = append(tg.calls, TelegramMessage{Chat: chat, Topic: call.Topic, Text: html.UnescapeString(call.Text), Method: method, id: id, keyboard: call.Buttons})
	return Object{"ok": true, "result": messageObject(id, chat, call.Topic, call.Text)}
}

func chatObject(id int64, forum bool) Object {
	if id > 0 {
		return Object{"id": id, "type": "private", "first_name": "Somebody"}
	}
	return Object{"id": id, "type": "supergroup", "title": "A group", "is_forum": forum}
}

func messageObject(id int, chat, topic int64, text string) Object {
	message := Object{"message_id": id, "date": time.Now().Unix(), "chat": chatObject(chat, topic != 0), "text": text}
	if topic != 0 {
		message["message_thread_id"], message["is_topic_message"] = topic, true
	}
	return message
}
