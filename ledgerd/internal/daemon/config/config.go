// Package config reads ledgerd.toml. A file that is not wholly understood is refused, with the line and
// the cure.
package config

import (
	"slices"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/ledger/entry"
)

// Config is the daemon's settings.
type Config struct {
	Listen string
	Store  string // a PostgreSQL URL, or empty for the embedded store
	Alerts []string
	// Heartbeat is the URL of a monitor, or empty.
	Heartbeat string
	// PublicURL is the scheme and host at which a person reaches the dashboard, or empty.
	PublicURL string

	KeyFile         string // the signing key, if it is not the data directory's own
	TLSCert, TLSKey string
	PlainHTTP       bool

	TTL, TurnTTL, Grace time.Duration
	WakesPerDay         int
	MaxLive             int // commitments that one agent may have opened and not seen closed

	// Retain is how long turns are kept. 0 is for ever.
	Retain time.Duration

	Location *time.Location
	Quiet    Hours
	DigestAt TimeOfDay

	Coding Coding

	Queues []Queue
	Plans  []entry.Plan

	gates    []Gate
	routines []routineRule
	budgets  []budgetRule
	mentions []mention

	// What the settings were made from, by which a later file is compared.
	inFile, flags Settings
	parts         []string
}

// Queue is work that any of its members may claim.
type Queue struct {
	Name    string
	Members []string // none means everyone
	Allow   time.Duration
}

// DefaultAllow is the time that a queue or a stage allows unless it says otherwise.
const DefaultAllow = 24 * time.Hour

// Default returns the settings of a daemon with no file and no flags.
func Default() Config {
	return Config{
		Listen: "127.0.0.1:7733",
		TTL:    30 * time.Minute, TurnTTL: 30 * time.Minute, Grace: 5 * time.Minute,
		WakesPerDay: 50, MaxLive: 10_000,
		Location: time.Local, DigestAt: 9 * 60,
		Coding: defaultCoding,
		Queues: []Queue{{Name: party.General, Allow: DefaultAllow}},
	}
}

// Queue returns the queue called name, or nil.
func (c *Config) Queue(name string) *Queue {
	i := slices.IndexFunc(c.Queues, func(q Queue) bool { return q.Name == party.Fold(name) })
	if i < 0 {
		return nil
	}
	return &c.Queues[i]
}

// QueueNames lists the queues.
func (c *Config) QueueNames() []string {
	var names []string
	for _, q := range c.Queues {
		names = append(names, q.Name)
	}
	return names
}

// Admits reports whether agent may claim from q.
func (q *Queue) Admits(agent string) bool {
	return q.Name == party.General || len(q.Members) == 0 || slices.Contains(q.Members, agent)
}

// Channels lists the channels that agent reads: its own, then its queues'.
func (c *Config) Channels(agent string) []string {
	channels := []string{party.Channel(agent)}
	for _, q := range c.Queues {
		if q.Admits(agent) && q.Name != agent {
			channels = append(channels, party.Channel(party.Queue(q.Name)))
		}
	}
	return channels
}
