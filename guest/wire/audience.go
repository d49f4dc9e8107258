package wire

import (
	"slices"
	"strings"
)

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

// What a channel may write before an id: for a person, for a chat that several people share, and for either.
var (
	personKinds = []string{"user", "direct", "uuid", "imessage", "sms", "auto"}
	sharedKinds = []string{"group", "channel", "chat"}
	roomKinds   = []string{"room", "chat_id"}
)

// Parts returns the chat's bare id and its thread. A channel writes one chat in several ways:
// "telegram:group:-1001:topic:7" is "-1001" with thread "7".
func (a Audience) Parts() (chat, thread string) {
	_, chat, thread = a.split()
	return chat, thread
}

// IsWith reports whether the address names a person, as the address of their direct chat does on most channels.
// A Telegram group, whose id is negative, may itself be a message's sender.
func (a Audience) IsWith(person string) bool {
	kind, id, _ := a.split()
	_, theirs, _ := Audience{Channel: a.Channel, To: person}.split()
	return id != "" && id == theirs && (kind == "" || slices.Contains(personKinds, kind)) && !strings.HasPrefix(id, "-")
}

// IsShared reports whether the address is spelled as that of a group.
func (a Audience) IsShared() bool {
	kind, _, _ := a.split()
	return slices.Contains(sharedKinds, kind)
}

// split returns the last kind that stands before the id, the id and the thread, all in lower case.
func (a Audience) split() (kind, id, thread string) {
	id, thread = strings.ToLower(a.To), strings.ToLower(a.Thread)
	if a.Channel == Webchat {
		return "", id, ""
	}
	for _, mark := range []string{":topic:", ":thread:"} {
		if before, after, found := strings.Cut(id, mark); found {
			id, thread = before, after
		}
	}
	for {
		word, rest, found := strings.Cut(id, ":")
		switch {
		case found && word == a.Channel:
		case found && word == "team": // a Slack workspace: team:T1:channel:C2
			_, rest, _ = strings.Cut(rest, ":")
		case found && (slices.Contains(personKinds, word) || slices.Contains(sharedKinds, word) || slices.Contains(roomKinds, word)):
			kind = word
		case thread == id: // a Discord thread is a channel of its own
			return kind, id, ""
		default:
			return kind, strings.TrimPrefix(id, "+"), thread
		}
		id = rest
	}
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
