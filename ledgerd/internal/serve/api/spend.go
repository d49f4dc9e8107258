package api

import (
	"net/http"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

func (s *server) spend(r *http.Request) ([]report.Spend, error) {
	q := query{Values: r.URL.Query()}
	since := q.instant("since")
	if q.err != nil {
		return nil, q.err
	}
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) ([]report.Spend, error) {
		return report.Spending(snap, since, q.Get("by"))
	})
}

func (s *server) budgets(r *http.Request) ([]report.Budget, error) {
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) ([]report.Budget, error) {
		return report.AllBudgets(snap), nil
	})
}

// Allowed names the agent whose hold is lifted.
type Allowed struct {
	Agent string `json:"agent"`
}

func (s *server) allow(r *http.Request, asked Allowed) (Allowed, error) {
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (Allowed, error) {
		agent, err := work.Allow(tx, work.Operator, asked.Agent)
		return Allowed{Agent: agent}, err
	})
}
