// Package api is the daemon's one port. Every route but /healthz and the dashboard, which has its own
// sign-in, needs a token, and every refusal is {"error": "CODE: detail"}. docs/reference/http.md lists the routes.
package api

import (
	"context"
	"errors"
	"net/http"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/coder"
	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/gateway/outbox"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/mcpserver"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/serve/tool"
	"kept/ledgerd/internal/serve/web"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
)

// Options are the daemon's parts.
type Options struct {
	Writer *writer.Writer
	Guard  *access.Guard
	Outbox *alert.Outbox
	Key    *ledger.Key
	Dir    datadir.Dir
	Daemon report.Daemon
	Coders *coder.Coders
	// SettingsProblem says why ledgerd.toml is not wholly in force, or returns nil.
	SettingsProblem func() *report.Problem
	// BeatRefused returns why the heartbeat's monitor did not take the latest post, or nil.
	BeatRefused func() error
	// Stop begins the daemon's end.
	Stop func()
}

type server struct {
	Options
	mux       *http.ServeMux
	tools     *tool.Toolset
	messages  outbox.Outbox
	dashboard *web.Dashboard
	metrics   *metrics
	budget    budget
}

// New returns the handler of every route.
func New(o Options) (http.Handler, error) {
	s := &server{Options: o, mux: http.NewServeMux(), budget: newBudget(), tools: &tool.Toolset{Writer: o.Writer, Secret: o.Key.Secret}}
	s.messages = outbox.Outbox{Writer: o.Writer, Alerts: o.Outbox}
	s.dashboard = web.New(web.Options{Writer: o.Writer, Status: s.status, Receipt: s.sendReceiptTo})
	s.metrics = newMetrics(s.status)
	mcp, err := mcpserver.New(s.tools, o.Daemon.Version, o.Writer.Log)
	if err != nil {
		return nil, err
	}

	s.mux.Handle("GET /healthz", answer(s.health))
	s.mux.Handle("/{$}", s.dashboard)
	s.mux.Handle("/ui/", s.dashboard)
	s.forAgents("/", answer(noSuchRoute))
	s.forAgents("/mcp", mcp)
	s.forAgents("GET /metrics", s.metrics.handler())

	s.forAgents("POST /openclaw/plugin/commit", answer(s.commit))
	s.forAgents("POST /openclaw/plugin/done", answer(s.done))
	s.forAgents("GET /openclaw/plugin/commitments/{agent}", answer(s.owed))
	s.forAgents("GET /channel-context/{agent}", answer(s.channels))
	s.forAgents("POST /openclaw/delivery/channel/{channel...}", answer(s.deliver))
	s.forOperator("POST /openclaw/delivery/oversight/{gate}", answer(s.decide))

	s.forAgents("POST "+wire.BatchPath, answer(s.batch))
	s.forAgents("POST "+wire.ContextPath, taking(s.context))
	s.forAgents("POST "+wire.PollPath, taking(s.poll))
	s.forAgents("POST "+wire.WakePath, taking(s.wake))
	s.forAgents("POST "+wire.ChatPath, taking(s.chat))

	s.forOperator("POST "+hookcall.Path, taking(s.hook))

	s.forOperator("GET /v1/status", answer(s.statusOrProgress))
	s.forOperator("GET /v1/timezone", answer(s.timezone))
	s.forOperator("GET /v1/log", answer(s.log))
	s.forOperator("GET /v1/routines", answer(s.routines))
	s.forOperator("GET /v1/commitments", answer(s.list))
	s.forOperator("POST /v1/commitments", taking(s.ask))
	s.forOperator("GET /v1/commitments/{id}", answer(s.story))
	s.forOperator("POST /v1/commitments/{id}/{act}", taking(s.operate))
	s.forOperator("POST /v1/commitments/{id}/erase", long(answer(s.erase)))
	s.forOperator("GET /v1/commitments/{id}/receipt", streaming(s.sendReceipt))
	s.forOperator("GET /v1/export", streaming(s.export))
	s.forOperator("GET /v1/backup", streaming(s.backup))
	s.forOperator("POST /v1/verify", streaming(s.verify))
	s.forOperator("POST /v1/prune", streaming(s.prune))
	s.forOperator("GET /v1/archive", streaming(s.archive))
	s.forOperator("POST /v1/rebuild", streaming(s.rebuild))
	s.forOperator("POST /v1/alerts/test", answer(s.testAlerts))
	s.forOperator("GET /v1/report", answer(s.day))
	s.forOperator("GET /v1/spend", answer(s.spend))
	s.forOperator("GET /v1/budgets", answer(s.budgets))
	s.forOperator("POST /v1/spend/allow", taking(s.allow))
	s.forOperator("POST /v1/pause", taking(s.pause))
	s.forOperator("POST /v1/resume", answer(s.resume))
	s.forOperator("POST /v1/dismiss", long(answer(s.dismissAll)))
	s.forOperator("POST /v1/forget", taking(s.forget))
	s.forOperator("POST /v1/entries/{seq}/erase", long(answer(s.eraseEntry)))
	s.forOperator("GET /v1/tokens", answer(s.tokens))
	s.forOperator("POST /v1/tokens", taking(s.createToken))
	s.forOperator("POST /v1/tokens/revoke", taking(s.revokeToken))
	s.forOperator("POST /v1/signin", answer(s.signIn))
	s.forOperator("POST /v1/stop", answer(s.stop))
	return http.MaxBytesHandler(s.mux, wire.MaxRequest), nil
}

func (s *server) forAgents(pattern string, h http.Handler) {
	s.guard(pattern, false, h)
}

func (s *server) forOperator(pattern string, h http.Handler) {
	s.guard(pattern, true, h)
}

func (s *server) guard(pattern string, operatorOnly bool, h http.Handler) {
	s.mux.Handle(pattern, s.metrics.count(pattern, func(w http.ResponseWriter, r *http.Request) {
		switch p, err := s.Guard.Admit(r); {
		case err != nil:
			refuse(w, err)
		case operatorOnly && !p.Operator:
			refuse(w, refusal.New(refusal.Forbidden, "only the operator's token may do this"))
		case r.ContentLength > wire.MaxRequest:
			refuse(w, errTooLarge)
		default:
			if err := s.budget.serve(h, w, r.WithContext(access.With(r.Context(), p))); err != nil {
				refuse(w, err)
			}
		}
	}))
}

func noSuchRoute(r *http.Request) (any, error) {
	return nil, refusal.New(refusal.NoSuchRoute, "there is no route %s; MCP is at /mcp", display.Quote(r.Method+" "+r.URL.Path, 120))
}

// freshWrite is how lately a write must have succeeded for the daemon to call itself healthy.
const freshWrite = time.Second

func (s *server) health(r *http.Request) (map[string]string, error) {
	_, readErr := writer.Read(r.Context(), s.Writer, func(writer.Snapshot) (bool, error) { return true, nil })
	if readErr != nil || s.Writer.Check(r.Context(), freshWrite) != nil { // the cause is not for a caller with no token
		return nil, refusal.New(refusal.Unavailable, "the ledger cannot be written; ledgerd status says why")
	}
	return map[string]string{"status": "ok"}, nil
}

func (s *server) statusOrProgress(r *http.Request) (report.Status, error) {
	status, err := s.status(r.Context())
	if rebuilding, ok := errors.AsType[view.RebuildingError](err); ok {
		return report.WhileRebuilding(s.Daemon, writer.Instant(s.Writer.Now()), rebuilding), nil
	}
	return status, err
}

func (s *server) status(ctx context.Context) (report.Status, error) {
	storeErr := s.Writer.Check(ctx, freshWrite)
	return writer.Read(ctx, s.Writer, func(snap writer.Snapshot) (report.Status, error) {
		status := report.Health(snap, s.Daemon, s.Outbox.Status(snap), storeErr)
		if problem := s.SettingsProblem(); problem != nil {
			status.Problems = append(status.Problems, *problem)
		}
		status.CheckHeartbeat(s.BeatRefused())
		status.Checkpoint = s.Key.Sign(snap.Tree().Head())
		return status, nil
	})
}
