package recorder

import (
	"slices"

	"kept/ledgerd/internal/core/working"
)

// maxSkipped bounds the spans that are remembered of one boot. The oldest go first; each has its gap.
const maxSkipped = 16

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
)

func (in *batch) progress() (p progress) {
	p.through = storedThrough.GetOrZero(in.State, working.Key(in.gateway, in.boot))
	p.skipped = skippedSpans.GetOrZero(in.State, working.Key(in.gateway, in.boot, "skipped"))
	return p
}

func (in *batch) saveProgress(p progress) {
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
