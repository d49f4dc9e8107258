package receiver

import (
	"cmp"
	"encoding/json"
	"mime"
	"net/url"
	"slices"
	"strings"

	"github.com/nicholas-fedor/shoutrrr/pkg/types"
)

// DefaultRoom is within the 4,096 bytes of ntfy and Telegram.
const DefaultRoom = 3800

// service is what Kept must know of one kind of receiver. The zero value suits a chat that takes plain text.
type service struct {
	room    int
	program bool
	// title spells a title for a service that shows one. Elsewhere the title is the first line.
	title func(string) string
	// escape keeps the service from reading mentions and links out of the text.
	escape *strings.Replacer
	// markup is the URL's key that has the text read as HTML or Markdown. It is dropped.
	markup string
	// targets is the URL's keys that list recipients. Each becomes a receiver, so that none gets a copy when another fails.
	targets []string
	// insecure is the URL's key that turns off the check of certificates.
	insecure string
	// direct says that the environment's proxy is not used.
	direct bool
	// logsIn says that one session serves every message. Any other gets a new one, since shoutrrr keeps the last title in it.
	logsIn bool
	// receipt is the field of a JSON answer by which the service says that it took a message.
	receipt string
}

var (
	slackMarkup = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")
	mentions    = strings.NewReplacer("@", "@\u200b", "<", "<\u200b", "](", "]\u200b(")
)

func asIs(title string) string { return title }

func inHeader(title string) string { return mime.BEncoding.Encode("utf-8", title) }

var services = map[string]service{
	"generic":    {program: true},
	"ntfy":       {title: inHeader, markup: "markdown", insecure: "disabletlsverification", direct: true, receipt: "id"},
	"smtp":       {title: inHeader, markup: "usehtml", targets: []string{"to", "toaddresses"}},
	"telegram":   {markup: "parsemode", targets: []string{"chats", "channels"}, receipt: "ok"},
	"matrix":     {escape: mentions, logsIn: true, receipt: "event_id"},
	"slack":      {escape: slackMarkup},
	"discord":    {escape: mentions, room: 1900},
	"mattermost": {escape: mentions},
	"rocketchat": {escape: mentions},
	"googlechat": {escape: mentions},
	"teams":      {escape: mentions},
	"zulip":      {escape: mentions},
	"gotify":     {title: asIs, insecure: "insecureskipverify"},
	"pushover":   {title: asIs, room: 1000},
	"pushbullet": {title: asIs},
	"bark":       {title: asIs},
	"twilio":     {room: 1500},
}

func scheme(address string) string {
	return strings.ToLower(address[:max(strings.IndexAny(address, "+:"), 0)])
}

func serviceOf(address string) service {
	s := services[scheme(address)]
	s.room = cmp.Or(s.room, DefaultRoom)
	return s
}

// option returns the first of these keys that a URL sets, as it is spelled there, and its value.
func option(address string, keys ...string) (key, value string) {
	_, query, _ := strings.Cut(address, "?")
	values, _ := url.ParseQuery(query) // what can be read of it will do
	for key := range values {
		if slices.Contains(keys, strings.ToLower(key)) {
			return key, values.Get(key)
		}
	}
	return "", ""
}

// split returns a URL for each recipient of address.
func (s service) split(address string) (each []string) {
	key, list := option(address, s.targets...)
	u, err := url.Parse(address)
	if err != nil || !strings.Contains(list, ",") {
		return []string{address}
	}
	query := u.Query()
	for target := range strings.SplitSeq(list, ",") {
		query.Set(key, target)
		u.RawQuery = query.Encode()
		each = append(each, u.String())
	}
	return each
}

// plain returns address without the option that would let an agent's words pass for markup.
func (s service) plain(address string) string {
	key, _ := option(address, s.markup)
	u, err := url.Parse(address)
	if key == "" || err != nil {
		return address
	}
	query := u.Query()
	query.Del(key)
	u.RawQuery = query.Encode()
	return u.String()
}

// spell returns m as the service takes it. A title that the URL sets stays.
func (s service) spell(address string, m Message) (text string, params types.Params) {
	text, params = m.String(), types.Params{}
	switch own, _ := option(address, "title", "subject"); {
	case own != "":
	case s.title != nil:
		text, params["title"] = cmp.Or(m.Body, m.Title), s.title(m.Title)
	case s.program:
		params["title"] = m.Title
	}
	if s.escape != nil {
		text = s.escape.Replace(text)
	}
	return text, params
}

// took reports whether the answer to a request that succeeded says that a message was taken.
func (s service) took(answer []byte) bool {
	if s.receipt == "" {
		return true
	}
	var fields map[string]any
	return json.Unmarshal(answer, &fields) == nil && fields[s.receipt] != nil && fields[s.receipt] != false
}
