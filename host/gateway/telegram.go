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

	mu       sync.Mutex
	updates  []Object
	messages []TelegramMessage
	refused  map[int64]bool
}

// TelegramMessage is one that the bot sent.
type TelegramMessage struct {
	Chat, Topic int64
	Text        string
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

// Messages returns all that the bot has sent, oldest first. A message that was edited is there in each form.
func (tg *Telegram) Messages() []TelegramMessage {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	return slices.Clone(tg.messages)
}

// botCall is the parameters of any method of the Bot API.
type botCall struct {
	Chat    json.Number `json:"chat_id"`
	Topic   int64       `json:"message_thread_id"`
	Message int         `json:"message_id"`
	Text    string      `json:"text"`
	Offset  int         `json:"offset"`
}

func (tg *Telegram) serve(w http.ResponseWriter, req *http.Request) {
	var call botCall
	if strings.HasPrefix(req.Header.Get("Content-Type"), "application/json") {
		_ = json.NewDecoder(req.Body).Decode(&call) // some methods take nothing
	}
	chat, _ := call.Chat.Int64()
	answer := Object{"ok": true, "result": true}
	switch path.Base(req.URL.Path) {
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
		answer = tg.take(chat, call)
	case "sendPhoto": // which is a form
		chat, _ = strconv.ParseInt(req.FormValue("chat_id"), 10, 64)
		answer = tg.take(chat, botCall{Text: TelegramPhoto + req.FormValue("caption")})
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

func (tg *Telegram) take(chat int64, call botCall) Object {
	tg.mu.Lock()
	defer tg.mu.Unlock()
	if tg.refused[chat] {
		return Object{"ok": false, "error_code": http.StatusForbidden, "description": "Forbidden: bot was blocked by the user"}
	}
	tg.messages = append(tg.messages, TelegramMessage{Chat: chat, Topic: call.Topic, Text: html.UnescapeString(call.Text)})
	const firstSent = 1_000_000 // above the ids of the people's messages
	id := cmp.Or(call.Message, firstSent+len(tg.messages))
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
