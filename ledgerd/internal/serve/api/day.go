package api

import (
	"cmp"
	"math"
	"net/http"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/wording"
)

func (s *server) day(r *http.Request) (wording.Day, error) {
	q := query{Values: r.URL.Query()}
	since := q.instant("since")
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (wording.Day, error) {
		return report.Day(snap, cmp.Or(since, snap.Now.AddDate(0, 0, -1))), q.err
	})
}

func (s *server) pause(r *http.Request, order work.Order) (work.Paused, error) {
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (work.Paused, error) { return work.Pause(tx, work.Operator, order.Due) })
}

func (s *server) resume(r *http.Request) (map[string]bool, error) {
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (map[string]bool, error) {
		return map[string]bool{"resumed": work.Resume(tx, work.Operator)}, nil
	})
}

func (s *server) dismissAll(r *http.Request) (map[string]int, error) {
	count, err := work.DismissAll(r.Context(), s.Writer, math.MaxInt64)
	return map[string]int{"dismissed": count}, err
}
