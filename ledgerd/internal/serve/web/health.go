package web

import (
	"cmp"
	"net/url"
	"strconv"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

const gapsPerPage = 20

var gapCauses = map[string]string{
	"queue_full":     "The plugin's queue was full",
	"spool_full":     "The daemon was away, and the plugin's spool filled up",
	"spool_damaged":  "The plugin's spool was damaged",
	"recorder_fault": "The plugin is set to fail, by recorderFault",
	"guest_fault":    "The plugin failed while handling a hook",
	"missing":        "They were lost with the ledger's end, in a restore or a failover",
	"hooks_missed":   "A hook of Claude Code or Codex did not reach the daemon",
	"refused":        "The daemon refused an event",
	"set_aside":      "An event met a damaged row or a bug, and was set aside",
	"unclean_stop":   "The gateway was killed, crashed or lost power",
	"unreadable":     "The daemon could not read an event",
}

type gap struct {
	*entry.Entry
	Why string
}

type health struct {
	Gaps     []gap
	GapCount int
	Pager    pager
}

func healthPage(s writer.Snapshot, query url.Values) (page, error) {
	h := health{GapCount: s.Len(view.Gaps)}
	within := view.Gaps.Range()
	if seq := before(query); seq > 0 {
		within = view.Gaps.Before(seq)
	}
	var next int64
	for id := range s.IDs(within.Backward()) {
		if len(h.Gaps) == gapsPerPage {
			next = h.Gaps[gapsPerPage-1].Seq
			break
		}
		seq, err := strconv.ParseInt(id, 10, 64)
		if err != nil {
			return page{}, err
		}
		s.Isolate("", func() {
			e := s.Entry(seq)
			h.Gaps = append(h.Gaps, gap{e, cmp.Or(gapCauses[e.Cause], e.Cause)})
		})
	}
	h.Pager = pagerOf("health", query, next)
	return page{Title: "Health", Section: "health", Body: h}, nil
}
