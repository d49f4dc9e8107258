package receiver

import (
	"errors"
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var ntfyTopic = regexp.MustCompile(`^/(?:.+/)?[\w-]{1,64}/?$`)

// needDestination finds what shoutrrr accepts in a URL although no message could ever arrive.
func needDestination(address string) error {
	u, err := url.Parse(address)
	if err != nil {
		return nil //nolint:nilerr // shoutrrr refuses it
	}
	name := scheme(address)
	key, recipients := option(address, serviceOf(address).targets...)
	_, carrier, _ := strings.Cut(u.Scheme, "+")
	switch {
	case name == "logger":
		return errors.New("logger:// reaches nobody; remove it")
	case strings.HasSuffix(u.Host, ":") && strings.HasPrefix(u.Path, "//"):
		return errors.New("it has :// twice; write a URL such as ntfy://ntfy.sh/my-topic or generic+https://example.com/hook")
	case u.Hostname() == "" && slices.Contains([]string{"generic", "ntfy", "smtp", "gotify"}, name):
		return errors.New("it names no host; write one after the ://")
	case name == "generic" && !slices.Contains([]string{"", "http", "https"}, carrier):
		return errors.New("a webhook begins with generic+https:// or generic+http://")
	case name == "ntfy" && !ntfyTopic.MatchString(u.Path):
		return errors.New("it needs a host and one topic of up to 64 letters, digits, - and _, as in ntfy://ntfy.sh/my-topic")
	case key != "" && strings.Trim(recipients, ", ") == "":
		return errors.New("it names no recipient after " + key + "=")
	}
	return nil
}
