package report

import (
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/wording"
)

// Line is an entry with its text, and what it says in words.
type Line struct {
	entry.Entry
	Content string `json:"content,omitempty"`
	Says    string `json:"says"`
}

func lineOf(s writer.Snapshot, e *entry.Entry) Line {
	return Line{*e, s.Words(e.Text), wording.Entry(e)}
}

// LogFilter chooses entries: those after After or, with Tail, the latest.
type LogFilter struct {
	After        int64
	Tail         bool
	Agent        string
	Kind         string // a kind, or its first word: "tool"
	Since, Until time.Time
	Limit        int
}

// LogPage is entries, oldest first.
type LogPage struct {
	Entries []Line `json:"entries"`
	// Through is the last entry that was looked at, and so the After of the page that follows.
	Through int64 `json:"through"`
	More    bool  `json:"more"`
}

// Log returns one page of the entries that f chooses.
func Log(s writer.Snapshot, f LogFilter) LogPage {
	size := s.Tree().Size
	page := LogPage{Entries: []Line{}, Through: size}
	within := ledger.After(f.After)
	within.Reverse = f.Tail
	for e := range s.Entries(within) {
		if f.Tail && e.At.Before(f.Since) {
			break
		}
		if f.chooses(e) {
			page.Entries = append(page.Entries, lineOf(s, e))
		}
		if len(page.Entries) == pageSize(f.Limit, MaxLimit) {
			if !f.Tail {
				page.Through, page.More = e.Seq, e.Seq < size
			}
			break
		}
	}
	if f.Tail {
		slices.Reverse(page.Entries)
	}
	return page
}

func (f LogFilter) chooses(e *entry.Entry) bool {
	agent, kind := party.Fold(f.Agent), party.Fold(f.Kind)
	return (agent == "" || e.Actor == agent || e.Obligor == agent) &&
		(kind == "" || strings.HasPrefix(string(e.Kind)+".", kind+".")) &&
		!e.At.Before(f.Since) && (f.Until.IsZero() || !e.At.After(f.Until))
}
