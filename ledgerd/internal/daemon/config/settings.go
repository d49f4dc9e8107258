package config

import (
	"errors"
	"fmt"
	"net"
	neturl "net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // a home server may have no zone database

	"kept/guest/when"
	"kept/ledgerd/internal/watch/receiver"
)

// Settings is the values that are both keys of the file and flags of serve, as they were typed.
type Settings struct {
	Listen    string   `toml:"listen"   help:"Address to listen on (127.0.0.1:7733)." placeholder:"ADDR"`
	TTL       string   `toml:"ttl"      help:"Time allowed when no deadline is stated (30m)." placeholder:"D"`
	TurnTTL   string   `toml:"turn_ttl" help:"Silence after which a turn expires (30m)." placeholder:"D"`
	Grace     string   `toml:"grace"    help:"Time between a wake-up and the alert (5m)." placeholder:"D"`
	Timezone  string   `toml:"timezone" help:"Zone of deadlines that name none, such as Europe/Berlin (this machine's)." placeholder:"ZONE"`
	Alert     []string `toml:"alert"    help:"Where alerts go, such as ntfy://ntfy.sh/my-topic. Repeatable." placeholder:"URL" sep:"none"`
	Heartbeat string   `toml:"heartbeat" help:"A monitor that is sent the checkpoint each minute while all is well." placeholder:"URL"`
	PublicURL string   `toml:"public_url" help:"Where your browser reaches the dashboard. Alerts then link to their pages." placeholder:"URL"`
	Store     string   `toml:"store"    help:"A postgres:// URL (the embedded store)." placeholder:"URL"`

	WakesPerDay *int   `toml:"wakes_per_day" help:"Wake-ups that an agent gets in a day; 0 is none (50)." placeholder:"N"`
	MaxLive     *int   `toml:"max_live"      help:"Live commitments that one agent may have opened (10000)." placeholder:"N"`
	QuietHours  string `toml:"quiet_hours"   help:"When alerts wait, such as 22:00-07:00." placeholder:"HOURS"`
	DigestAt    string `toml:"digest_at"     help:"When the daily digest is sent (09:00)." placeholder:"TIME"`
	Retain      string `toml:"retain"        help:"Prune turns that are older than this, such as 400d (never)." placeholder:"D"`

	KeyFile   string `toml:"key_file"   help:"The ledger's signing key (signing.key in the data directory)." placeholder:"FILE"`
	TLSCert   string `toml:"tls_cert"   help:"Certificate chain to serve HTTPS with, in PEM." placeholder:"FILE"`
	TLSKey    string `toml:"tls_key"    help:"That certificate's private key, in PEM." placeholder:"FILE"`
	PlainHTTP bool   `toml:"plain_http" help:"Allow listening beyond loopback without TLS."`
}

// reporter takes the outcome of reading one key. The error may be nil.
type reporter func(key string, err error)

// applyTo overrides c with each setting that was given. A relative path starts at dir.
func (s *Settings) applyTo(c *Config, dir string, report reporter) {
	inDir := func(path string) (string, error) { return fullPath(dir, path) }
	report("key_file", set(&c.KeyFile, s.KeyFile, inDir))
	report("tls_cert", set(&c.TLSCert, s.TLSCert, inDir))
	report("tls_key", set(&c.TLSKey, s.TLSKey, inDir))
	c.PlainHTTP = c.PlainHTTP || s.PlainHTTP
	report("listen", set(&c.Listen, s.Listen, parseAddress))
	report("ttl", set(&c.TTL, s.TTL, positiveDuration))
	report("turn_ttl", set(&c.TurnTTL, s.TurnTTL, positiveDuration))
	report("grace", set(&c.Grace, s.Grace, when.Duration))
	report("timezone", set(&c.Location, s.Timezone, parseZone))
	report("store", set(&c.Store, s.Store, ParseStore))
	report("heartbeat", set(&c.Heartbeat, s.Heartbeat, parseHeartbeat))
	report("public_url", set(&c.PublicURL, s.PublicURL, parsePublicURL))
	report("quiet_hours", set(&c.Quiet, s.QuietHours, parseHours))
	report("digest_at", set(&c.DigestAt, s.DigestAt, parseTimeOfDay))
	report("retain", set(&c.Retain, s.Retain, parseRetain))
	report("wakes_per_day", setAtLeast(&c.WakesPerDay, s.WakesPerDay, 0))
	report("max_live", setAtLeast(&c.MaxLive, s.MaxLive, 1))
	if s.Alert != nil {
		c.Alerts = nil
	}
	for _, typed := range s.Alert {
		for url := range strings.SplitSeq(nextURL.ReplaceAllString(strings.TrimSpace(typed), "\x00$1"), "\x00") {
			c.Alerts = append(c.Alerts, url)
			if err := receiver.Check(url); err != nil {
				report("alert", fmt.Errorf("URL %d: %w", len(c.Alerts), err))
			}
		}
	}
}

// nextURL finds where a second URL begins in one string. A comma alone does not show it: a URL may list recipients.
var nextURL = regexp.MustCompile(`[,;\s]+([a-zA-Z+]+://)`)

func parseHeartbeat(text string) (string, error) {
	if u, err := neturl.Parse(text); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return "", errors.New("write the monitor's URL, which begins with https:// or http://")
	}
	if nextURL.MatchString(text) {
		return "", errors.New("write one URL; only one monitor is called")
	}
	return text, nil
}

// parsePublicURL returns the scheme and the host, to which the path of a page is added.
func parsePublicURL(text string) (string, error) {
	u, err := neturl.Parse(text)
	switch {
	case err != nil || u.Hostname() == "" || u.Scheme != "http" && u.Scheme != "https":
		return "", errors.New(`write the address at which your browser reaches Kept, such as "https://kept.example.org"`)
	case u.User != nil:
		return "", errors.New("leave out the user and the password, since every alert would show them")
	case strings.Trim(u.Path, "/") != "" || u.RawQuery != "" || u.Fragment != "":
		return "", fmt.Errorf("the dashboard must be at the root of its host; write %q", u.Scheme+"://"+u.Host)
	}
	return u.Scheme + "://" + u.Host, nil
}

func set[T any](to *T, text string, parse func(string) (T, error)) (err error) {
	if text = strings.TrimSpace(text); text != "" {
		*to, err = parse(text)
	}
	return err
}

func setAtLeast(to, n *int, least int) error {
	if n == nil {
		return nil
	}
	if *to = *n; *n < least {
		return fmt.Errorf("%d is too small; write %d or more", *n, least)
	}
	return nil
}

func positiveDuration(text string) (time.Duration, error) {
	d, err := when.Duration(text)
	if err == nil && d <= 0 {
		err = fmt.Errorf(`%q is no time at all; write a duration such as "30m"`, text)
	}
	return d, err
}

var (
	bareM = regexp.MustCompile(`(?i)\d\s*m\b`)
	// An m is clear after hours, and in ISO 8601.
	clearM = regexp.MustCompile(`(?i)\d\s*h|^\s*p[\dt]`)
)

// CheckAge refuses "6m" as the age at which turns are pruned. Whoever means months by it would lose all but six minutes.
func CheckAge(text string) error {
	if bareM.MatchString(text) && !clearM.MatchString(text) {
		return fmt.Errorf(`%q may be minutes or months; write days, such as "180d", or minutes as "6min"`, text)
	}
	return nil
}

func parseRetain(text string) (time.Duration, error) {
	if err := CheckAge(text); err != nil {
		return 0, err
	}
	return positiveDuration(text)
}

func parseAddress(text string) (string, error) {
	_, port, err := net.SplitHostPort(text)
	if number, _ := strconv.Atoi(port); err != nil || number < 0 || number > 65535 || strings.ContainsAny(text, "/ ") {
		return "", fmt.Errorf(`%q is not an address; write a host and a port, such as "127.0.0.1:7733"`, text)
	}
	return text, nil
}

func parseZone(text string) (*time.Location, error) {
	zone, err := time.LoadLocation(text)
	if err != nil {
		return nil, fmt.Errorf(`%q is not a time zone; write one such as "Europe/Berlin" or "UTC"`, text)
	}
	return zone, nil
}

// ParseStore reads the URL of a database.
func ParseStore(text string) (string, error) {
	text = strings.TrimSpace(text)
	if !strings.HasPrefix(text, "postgres://") && !strings.HasPrefix(text, "postgresql://") {
		return "", errors.New("write a postgres:// URL, or leave it out for the embedded store")
	}
	return text, nil
}
