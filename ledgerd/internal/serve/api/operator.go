package api

import (
	"net/http"
	"strconv"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
)

func (s *server) timezone(r *http.Request) (report.Zone, error) {
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (report.Zone, error) {
		return report.ZoneOf(snap.Local()), nil
	})
}

func (s *server) routines(r *http.Request) ([]report.Routine, error) {
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) ([]report.Routine, error) { return report.Routines(snap), nil })
}

func (s *server) list(r *http.Request) (report.Page, error) {
	q := query{Values: r.URL.Query()}
	f := report.Filter{
		All: q.flag("all"), Agent: q.Get("agent"), State: q.Get("state"), Verdict: q.Get("verdict"),
		Origin: q.Get("origin"), Search: q.Get("search"),
		Since: q.instant("since"), Until: q.instant("until"), Before: q.number("before"), Limit: int(q.number("limit")),
	}
	if q.err != nil {
		return report.Page{}, q.err
	}
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (report.Page, error) { return report.List(snap, f) })
}

// log, with wait, holds the request until the ledger has grown past after.
func (s *server) log(r *http.Request) (report.LogPage, error) {
	q := query{Values: r.URL.Query()}
	f := report.LogFilter{
		After: q.number("after"), Tail: q.flag("tail"), Agent: q.Get("agent"), Kind: q.Get("kind"),
		Since: q.instant("since"), Until: q.instant("until"), Limit: int(q.number("limit")),
	}
	wait, changed := q.flag("wait"), s.Writer.Changed()
	if q.err != nil {
		return report.LogPage{}, q.err
	}
	read := func(snap writer.Snapshot) (report.LogPage, error) { return report.Log(snap, f), nil }
	page, err := writer.Read(r.Context(), s.Writer, read)
	if err == nil && wait && page.Through <= f.After && writer.Await(r.Context(), changed, longPoll) {
		return writer.Read(r.Context(), s.Writer, read)
	}
	return page, err
}

func (s *server) story(r *http.Request) (report.Story, error) {
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (report.Story, error) { return report.Tell(snap, r.PathValue("id")) })
}

func (s *server) ask(r *http.Request, order work.Order) (report.Commitment, error) {
	return s.change(r, func(tx *writer.Tx) (*commitment.Commitment, error) { return work.Ask(tx, order) })
}

func (s *server) operate(r *http.Request, order work.Order) (report.Commitment, error) {
	return s.act(r, r.PathValue("act"), r.PathValue("id"), order)
}

func (s *server) act(r *http.Request, act, id string, order work.Order) (report.Commitment, error) {
	return s.change(r, func(tx *writer.Tx) (*commitment.Commitment, error) {
		return work.Operate(tx, work.Operator, act, id, order)
	})
}

// change runs a command, and reports on the commitment as it left it.
func (s *server) change(r *http.Request, run func(*writer.Tx) (*commitment.Commitment, error)) (report.Commitment, error) {
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (report.Commitment, error) {
		c, err := run(tx)
		if err != nil {
			return report.Commitment{}, err
		}
		return report.Of(tx.Snapshot, c), nil
	})
}

// Erased is the commitment or the entry whose texts were erased.
type Erased struct {
	*report.Commitment
	Entry int64 `json:"erased,omitempty"`
	// NameKept says that the name of its conversation is still stored.
	NameKept bool `json:"nameKept,omitempty"`
}

func (s *server) erase(r *http.Request) (Erased, error) {
	c, err := work.Erase(r.Context(), s.Writer, r.PathValue("id"))
	if err != nil {
		return Erased{}, err
	}
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (Erased, error) {
		return Erased{Commitment: new(report.Of(snap, snap.Commitment(c.ID))), NameKept: work.NameKept(snap, c.Last)}, nil
	})
}

func (s *server) eraseEntry(r *http.Request) (Erased, error) {
	seq, err := strconv.ParseInt(r.PathValue("seq"), 10, 64)
	if err != nil {
		return Erased{}, refusal.New(refusal.InvalidArgument, "%s is not an entry's number", display.Quote(r.PathValue("seq"), 40))
	}
	if err := work.EraseEntry(r.Context(), s.Writer, seq); err != nil {
		return Erased{}, err
	}
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (Erased, error) {
		return Erased{Entry: seq, NameKept: work.NameKept(snap, seq)}, nil
	})
}

// ForgetRequest names the gateway or the agent to retire.
type ForgetRequest struct {
	Name string `json:"name"`
}

func (s *server) forget(r *http.Request, f ForgetRequest) (work.Forgotten, error) {
	return work.Forget(r.Context(), s.Writer, f.Name)
}

func (s *server) testAlerts(r *http.Request) ([]alert.Receiver, error) {
	return s.Outbox.Test(r.Context()), nil
}

func (s *server) signIn(r *http.Request) (map[string]string, error) {
	path, err := s.dashboard.Link(r.Context())
	link := map[string]string{"path": path}
	if public := s.Writer.Config().PublicURL; public != "" {
		link["publicUrl"] = public + path
	}
	return link, err
}

func (s *server) stop(*http.Request) (map[string]bool, error) {
	s.Stop()
	return map[string]bool{"stopping": true}, nil
}
