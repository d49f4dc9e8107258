package web

import (
	"net/url"

	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

const routinesPerPage = 200

// routine is a routine as its page shows it.
type routine struct {
	report.Routine
	Badge badge
	Marks []runMark
}

// runMark is one run. Each result has a sign of its own, so that none is told by colour alone.
type runMark struct {
	Sign, Words, Tone string
	When              string
}

var runMarks = []struct {
	job.Result
	runMark
}{
	{Result: job.Delivered, runMark: runMark{Sign: "✓", Words: "delivered", Tone: "good"}},
	{Result: job.OK, runMark: runMark{Sign: "○", Words: "ran", Tone: "good"}},
	{Result: job.Silent, runMark: runMark{Sign: "·", Words: "silent"}},
	{Result: job.Held, runMark: runMark{Sign: "$", Words: "held by a budget"}},
	{Result: job.Skipped, runMark: runMark{Sign: "–", Words: "skipped", Tone: "warn"}},
	{Result: job.Missed, runMark: runMark{Sign: "?", Words: "missed", Tone: "warn"}},
	{Result: job.Undelivered, runMark: runMark{Sign: "!", Words: "not delivered", Tone: "bad"}},
	{Result: job.Failed, runMark: runMark{Sign: "✕", Words: "failed", Tone: "bad"}},
}

type routines struct {
	Routines []routine
	Hidden   int
	Key      []runMark
}

func routinesPage(s writer.Snapshot, _ url.Values) (page, error) {
	all := report.Routines(s)
	body := routines{Hidden: max(0, len(all)-routinesPerPage)}
	marks := map[job.Result]runMark{}
	for _, m := range runMarks {
		marks[m.Result] = m.runMark
		body.Key = append(body.Key, m.runMark)
	}
	for _, r := range all[:len(all)-body.Hidden] {
		shown := routine{Routine: r, Badge: badgeOf(r.Status)}
		switch {
		case r.Incident != nil:
			shown.Badge.Tone = "bad"
		case r.Status == "ok":
			shown.Badge = badge{Text: "OK", Tone: "good"}
		}
		for _, run := range r.Runs {
			mark := marks[run.Result]
			mark.When = clockOf(s).Date(run.At).Text
			shown.Marks = append(shown.Marks, mark)
		}
		body.Routines = append(body.Routines, shown)
	}
	return page{Title: "Routines", Section: "routines", Body: body}, nil
}
