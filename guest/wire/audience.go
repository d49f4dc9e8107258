package wire

import "strings"

// Webchat is the channel of a turn that came by webchat or over HTTP. Its session is its audience.
const Webchat = "webchat"

// Audience is a chat. The daemon stores it as erasable text, and never in an entry.
type Audience struct {
	Channel string `json:"channel,omitempty"`
	Account string `json:"account,omitempty"`
	To      string `json:"to,omitempty"` // as the channel spells it; in webchat, the sessionKey
	Thread  string `json:"thread,omitempty"`
	Direct  bool   `json:"direct,omitempty"`
	// Person wrote the message that began the turn, and Owner says that they are the gateway's owner. With no
	// Channel, an Owner's audience is their direct chat, which only the plugin knows.
	Person string `json:"person,omitempty"`
	Owner  bool   `json:"owner,omitempty"`
}

// Same reports whether two addresses are one chat, however each is spelled. An unknown account is any.
func (a Audience) Same(b Audience) bool {
	if a.Channel == "" || a.Channel != b.Channel || a.Account != b.Account && a.Account != "" && b.Account != "" {
		return false
	}
	direct := a.Direct && b.Direct
	if direct && a.Channel != Webchat && a.Person != "" && strings.EqualFold(a.Person, b.Person) {
		return true
	}
	chatA, threadA := a.Parts()
	chatB, threadB := b.Parts()
	return chatA == chatB && (direct || threadA == threadB)
}

// Parts returns the chat's bare id and its thread. A channel writes one chat in several ways:
// "telegram:group:-1001:topic:7" is "-1001" with thread "7".
func (a Audience) Parts() (chat, thread string) {
	chat, thread = strings.ToLower(a.To), strings.ToLower(a.Thread)
	if a.Channel == Webchat {
		return chat, ""
	}
	for _, mark := range []string{":topic:", ":thread:"} {
		if before, after, found := strings.Cut(chat, mark); found {
			chat, thread = before, after
		}
	}
	for _, kind := range []string{a.Channel + ":", "group:", "channel:", "room:", "chat:", "user:", "direct:", "+"} {
		chat = strings.TrimPrefix(chat, kind)
	}
	return chat, thread
}

// AudienceOfKey returns the chat that a sessionKey names, if it names one:
// agent:A:CHANNEL[:ACCOUNT]:direct:ID, or agent:A:CHANNEL:group:ID, with a topic or a thread after it.
func AudienceOfKey(key string) (a Audience, named bool) {
	parts := strings.Split(key, ":")
	if parts[0] != "agent" {
		return a, false
	}
	for i := 3; i <= 4 && i < len(parts)-1; i++ {
		kind := parts[i]
		if kind != "direct" && kind != "dm" && kind != "group" && kind != "channel" {
			continue
		}
		a = Audience{Channel: parts[2], Direct: kind == "direct" || kind == "dm"}
		if i == 4 {
			a.Account = parts[3]
		}
		a.To = strings.Join(parts[i+1:], ":")
		a.To, a.Thread, _ = strings.Cut(a.To, ":thread:")
		a.Thread = a.Thread[strings.LastIndex(a.Thread, ":")+1:] // Telegram puts the chat before it
		return a, a.Channel != Webchat
	}
	return a, false
}
