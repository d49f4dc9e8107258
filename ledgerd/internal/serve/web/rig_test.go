package web_test

import (
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/ledger/store/badgerstore"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/serve/web"
	"kept/ledgerd/internal/watch/alert"
)

const settings = `
timezone = "Europe/Berlin"
[[gate]]
pattern = "refund"
reason = "money leaves the account"
`

var agent = work.Caller{Actor: commitment.Actor{Agent: "main", Identity: entry.Claimed}}

// meter is a real store that counts the rows read from it, and whose disk can be made full.
type meter struct {
	store.Backend
	rows atomic.Int64
	gets atomic.Int64 // those of the rows that were read one by one
	full atomic.Bool
}

type metered struct {
	store.Snapshot
	rows, gets *atomic.Int64
}

func (m *meter) View(ctx context.Context, read func(store.Snapshot) error) error {
	return m.Backend.View(ctx, func(s store.Snapshot) error { return read(metered{s, &m.rows, &m.gets}) })
}

func (m *meter) Update(ctx context.Context, decide func(store.Snapshot) ([]store.Write, error)) error {
	if err := m.Check(ctx); err != nil {
		return err
	}
	return m.Backend.Update(ctx, decide)
}

func (m *meter) Check(context.Context) error {
	if m.full.Load() {
		return store.ErrFull
	}
	return nil
}

func (m metered) Get(t store.Table, key string) ([]byte, error) {
	m.rows.Add(1)
	m.gets.Add(1)
	return m.Snapshot.Get(t, key)
}

func (m metered) Scan(t store.Table, r store.Range, limit int) ([]store.Row, error) {
	rows, err := m.Snapshot.Scan(t, r, limit)
	m.rows.Add(int64(len(rows)))
	return rows, err
}

// rig is a dashboard on a clock that the test moves.
type rig struct {
	*web.Dashboard
	t     *testing.T
	store *meter
	now   atomic.Int64
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t}
	file := filepath.Join(t.TempDir(), "ledgerd.toml")
	r.check(os.WriteFile(file, []byte(settings), 0o600))
	cfg, err := config.Load(file, config.Settings{})
	r.check(err)
	backend, err := badgerstore.OpenScratch(t.TempDir())
	r.check(err)
	r.store = &meter{Backend: backend}
	r.now.Store(time.Date(2027, 3, 10, 12, 0, 0, 0, time.UTC).UnixNano())
	gate := writer.New(writer.Options{
		Store: r.store, Config: cfg, Log: slog.New(slog.DiscardHandler), Now: func() time.Time { return time.Unix(0, r.now.Load()) },
	})
	stopped := make(chan struct{})
	go func() { gate.Run(t.Context()); close(stopped) }()
	t.Cleanup(func() { <-stopped; r.check(backend.Close()) })
	r.Dashboard = web.New(web.Options{Writer: gate, Status: func(ctx context.Context) (report.Status, error) {
		return writer.Read(ctx, gate, func(s writer.Snapshot) (report.Status, error) {
			return report.Health(s, report.Daemon{}, alert.Status{Reach: alert.ReachDirect}, r.store.Check(ctx)), nil
		})
	}})
	return r
}

func (r *rig) check(err error) {
	r.t.Helper()
	if err != nil {
		r.t.Fatal(err)
	}
}

func (r *rig) advance(d time.Duration) { r.now.Add(int64(d)) }

func (r *rig) do(run func(*writer.Tx) error) {
	r.t.Helper()
	r.check(r.Writer.Do(r.t.Context(), run))
}

func (r *rig) commit(task string) (id string) {
	r.t.Helper()
	r.do(func(tx *writer.Tx) error {
		c, err := work.Commit(tx, agent, task, "1h")
		id = c.ID
		return err
	})
	return id
}

// done returns the gate that holds the done, if one does.
func (r *rig) done(id string) (gate string) {
	r.t.Helper()
	r.do(func(tx *writer.Tx) error {
		finished, err := work.Done(tx, agent, id, "")
		gate = finished.GateID
		return err
	})
	return gate
}

func (r *rig) commitment(id string) (c *commitment.Commitment) {
	r.t.Helper()
	r.do(func(tx *writer.Tx) error { c = tx.Commitment(id); return nil })
	return c
}

func (r *rig) link() string {
	r.t.Helper()
	path, err := r.Link(r.t.Context())
	r.check(err)
	return path
}

type answer struct {
	status  int
	header  http.Header
	cookies []*http.Cookie
	body    string
}

// send makes a GET or, with a form, a POST. Headers come as names and values.
func (r *rig) send(target string, form url.Values, headers ...string) answer {
	req := httptest.NewRequestWithContext(r.t.Context(), http.MethodGet, target, strings.NewReader(form.Encode()))
	if form != nil {
		req.Method = http.MethodPost
		req.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for i := 0; i < len(headers); i += 2 {
		req.Header.Add(headers[i], headers[i+1])
	}
	w := httptest.NewRecorder()
	r.ServeHTTP(w, req)
	res := w.Result()
	defer res.Body.Close()
	body, _ := io.ReadAll(res.Body)
	return answer{res.StatusCode, res.Header, res.Cookies(), string(body)}
}

// browser is signed in.
type browser struct {
	*rig
	home, cookie string
}

func (r *rig) signIn() browser {
	r.t.Helper()
	a := r.send(r.link(), url.Values{})
	r.want(a, http.StatusSeeOther)
	return browser{r, a.header.Get("Location"), a.cookies[0].Name + "=" + a.cookies[0].Value}
}

func (b browser) visit(page string, form url.Values, headers ...string) answer {
	return b.send(b.home+page, form, append(headers, "Cookie", b.cookie)...)
}

func (r *rig) want(a answer, status int, texts ...string) {
	r.t.Helper()
	if a.status != status {
		r.t.Fatalf("status %d, want %d:\n%s", a.status, status, a.body)
	}
	for _, text := range texts {
		if !strings.Contains(a.body, text) {
			r.t.Fatalf("the page lacks %q:\n%s", text, a.body)
		}
	}
}

// pagesAbout lists every page that only reads.
func pagesAbout(id string) []string {
	return []string{
		"", "commitments", "commitments?show=all", "commitments?show=gated", "commitments?show=expired", "commitments?agent=main",
		"agents", "spending", "health", "story?id=" + id, "act?do=assign&id=" + id, "act?do=ask&id=" + id,
	}
}
