package coder

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"time"

	"kept/ledgerd/internal/daemon/datadir"
)

// An ended session is remembered for the next one in its folder, and in case it is resumed, within these bounds.
const (
	maxEnded     = 100
	endedKeptFor = 30 * 24 * time.Hour
)

// load reads the sessions that the last process of the daemon knew. A file that cannot be read costs no commitment:
// each session makes itself known again with its next hook.
func (c *Coders) load(ctx context.Context) {
	if c.hosts != nil {
		return
	}
	c.saved, _ = c.Dir.Read(datadir.Sessions)
	c.hosts = map[string]*host{}
	for name, h := range decode[map[string]*host]([]byte(c.saved)) {
		if programs[name] == nil || h == nil || h.Gateway == "" {
			continue
		}
		maps.DeleteFunc(h.Sessions, func(id string, s *session) bool { return s == nil || s.ID != id })
		c.hosts[name] = h
		c.host(name).prepare()
		for s := range h.openSessions() {
			h.open(ctx, s)
		}
	}
}

// save writes the state if it has changed, which is at the start and the end of a turn.
func (c *Coders) save() {
	if len(c.hosts) == 0 {
		return
	}
	for _, h := range c.hosts {
		h.forgetOldSessions()
	}
	state, err := json.Marshal(c.hosts)
	if err == nil && string(state) != c.saved {
		c.saved = string(state) // also after a failure, so that a full disk is not tried at each tick
		err = c.Dir.Write(datadir.Sessions, c.saved)
	}
	if err != nil {
		c.Recorder.Writer.Log.Warn("the list of coding agents' sessions was not written", "error", err)
	}
}

func (h *host) forgetOldSessions() {
	ended := slices.DeleteFunc(slices.Collect(maps.Values(h.Sessions)), func(s *session) bool { return !s.Ended })
	slices.SortFunc(ended, func(a, b *session) int { return b.SeenOn.Compare(a.SeenOn) })
	for i, s := range ended {
		if i >= maxEnded || h.writer.Now().Sub(s.SeenOn) > endedKeptFor {
			delete(h.Sessions, s.ID)
		}
	}
}
