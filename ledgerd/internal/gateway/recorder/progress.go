package recorder

import (
	"encoding/json"
	"slices"
	"strings"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/working"
)

// maxSkipped bounds the spans that are remembered of one boot. The oldest go first; each has its gap.
const maxSkipped = 16

// maxBoots bounds the boots whose progress is remembered of one gateway. A spool sends again only what was not acknowledged,
// and does that before it sends a later boot's events.
const maxBoots = 100

// progress is which of a boot's events are stored: all up to through, except the skipped ones.
//
// If the events 1, 2, 900, 4 and 5 arrive, then 3 to 899 are skipped, and 4 and 5 are still stored, once each.
type progress struct {
	through uint64
	skipped []span
}

// span is the numbers from First through Last.
type span struct {
	First uint64 `json:"first"`
	Last  uint64 `json:"last"`
}

var (
	storedThrough = working.Boots[uint64]()
	skippedSpans  = working.Boots[[]span]()
	anyProgress   = working.Boots[json.RawMessage]()
	latestBoots   = working.Boots[[]string]() // by gateway, the one that last sent events last
)

func (in *batch) progress() (p progress) {
	p.through = storedThrough.GetOrZero(in.State, working.Key(in.gateway, in.boot))
	p.skipped = skippedSpans.GetOrZero(in.State, working.Key(in.gateway, in.boot, "skipped"))
	return p
}

// noteBoot makes this boot its gateway's latest, and drops the progress of those that maxBoots others have followed.
func (in *batch) noteBoot() {
	boots := latestBoots.GetOrZero(in.State, working.Key(in.gateway))
	if len(boots) > 0 && boots[len(boots)-1] == in.boot {
		return
	}
	boots = append(slices.DeleteFunc(boots, func(boot string) bool { return boot == in.boot }), in.boot)
	latestBoots.Put(in.State, working.Key(in.gateway), boots[max(len(boots)-maxBoots, 0):])
	if len(boots) <= maxBoots {
		return
	}
	kept := map[string]bool{working.Key(roster.Gateway(in.State, in.gateway).Boot): true} // the one that pings may be idle
	for _, boot := range boots[1:] {
		kept[working.Key(boot)] = true
	}
	prefix := working.Key(in.gateway) + "/"
	for key := range anyProgress.Under(in.State, prefix) {
		if boot, _, _ := strings.Cut(strings.TrimPrefix(key, prefix), "/"); !kept[boot] && !in.Full() {
			anyProgress.Delete(in.State, key)
		}
	}
}

func (in *batch) saveProgress(p progress) {
	in.noteBoot()
	storedThrough.Put(in.State, working.Key(in.gateway, in.boot), p.through)
	if p.skipped != nil {
		skippedSpans.Put(in.State, working.Key(in.gateway, in.boot, "skipped"), p.skipped[max(0, len(p.skipped)-maxSkipped):])
	}
}

func (p *progress) spanOf(seq uint64) int {
	return slices.IndexFunc(p.skipped, func(s span) bool { return s.First <= seq && seq <= s.Last })
}

func (p *progress) has(seq uint64) bool {
	return seq <= p.through && p.spanOf(seq) < 0
}

func (p *progress) add(seq uint64) {
	p.through = max(p.through, seq)
	if i := p.spanOf(seq); i >= 0 {
		parts := []span{{First: p.skipped[i].First, Last: seq - 1}, {First: seq + 1, Last: p.skipped[i].Last}}
		p.skipped = slices.Replace(p.skipped, i, i+1, slices.DeleteFunc(parts, func(s span) bool { return s.First > s.Last })...)
	}
}
