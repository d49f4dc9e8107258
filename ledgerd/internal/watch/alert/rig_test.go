package alert_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon"
	"kept/ledgerd/internal/daemon/backup"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/store/badgerstore"
	"kept/ledgerd/internal/serve/tool"
	"kept/ledgerd/internal/stories/ledgertest"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/watch/watchdog"
)

var must = ledgertest.Must

// rig is a daemon without its port, on a clock that the test moves. Every receiver is played in this process.
type rig struct {
	*writer.Writer
	t        *testing.T
	dir      datadir.Dir
	key      *ledger.Key
	outbox   *alert.Outbox
	watchdog *watchdog.Watchdog
	running  context.Context //nolint:containedctx // it ends when the daemon is killed
	kill     func()
	stop     func()
	elapsed  atomic.Int64

	// answer, if set, may fail a request or answer it. If it returns neither, the receiver takes the message.
	answer func(r *http.Request, text string) (*http.Response, error)
	taken  []taken
}

type taken struct {
	host, text string
	at         time.Time
}

func newRig(t *testing.T, urls ...string) *rig {
	t.Parallel()
	r := &rig{t: t, dir: datadir.Dir(t.TempDir())}
	private, err := ledger.GenerateKey()
	must(t, err)
	r.key, err = ledger.ParseKey(private)
	must(t, err)
	must(t, r.dir.Write(datadir.Settings, "timezone = 'UTC'\ngrace = '0s'\nwakes_per_day = 0\n[[gate]]\npattern = 'wire'"))
	r.start(urls...)
	t.Cleanup(func() { r.stop() })
	return r
}

func (r *rig) now() time.Time { return ledgertest.Start.Add(time.Duration(r.elapsed.Load())) }

func (r *rig) start(urls ...string) {
	settings, err := config.Load(r.dir.Path(datadir.Settings), config.Settings{Alert: urls})
	must(r.t, err)
	backend, err := badgerstore.OpenScratch(r.dir.Path(datadir.Store))
	must(r.t, err)
	must(r.t, view.Upgrade(r.t.Context(), backend, func(float64) {}))
	w := writer.New(
		writer.Options{Store: &readOnly{Backend: backend}, Config: settings, Log: slog.New(slog.DiscardHandler), Now: r.now},
	)
	running, kill := context.WithCancel(context.Background())
	var writing sync.WaitGroup
	writing.Go(func() { w.Run(running) })
	r.Writer, r.running, r.kill = w, running, kill
	r.stop = sync.OnceFunc(func() {
		kill()
		writing.Wait()
		must(r.t, backend.Close())
	})
	r.outbox = alert.NewOver(r, w, r.key.Sign)
	r.watchdog = &watchdog.Watchdog{Writer: w, Notify: r.outbox.Notify, Stride: time.Hour}
	must(r.t, r.outbox.Register(running))
}

func (r *rig) restart(urls ...string) {
	r.stop()
	r.start(urls...)
}

func (r *rig) look(read func(writer.Snapshot)) {
	_, err := writer.Read(r.t.Context(), r.Writer, func(s writer.Snapshot) (bool, error) {
		read(s)
		return true, nil
	})
	must(r.t, err)
}

func (r *rig) backUp() []byte {
	var file bytes.Buffer
	r.look(func(s writer.Snapshot) {
		must(r.t, backup.Write(&file, s.Log, r.key, map[string]string{datadir.SigningKey: r.key.Private}))
	})
	return file.Bytes()
}

func (r *rig) restore(file []byte) {
	r.stop()
	_, err := daemon.Restore(r.t.Context(), r.dir, bytes.NewReader(file), func(float64) {})
	must(r.t, err)
	r.start(r.Config().Alerts...)
}

// RoundTrip plays every receiver.
func (r *rig) RoundTrip(request *http.Request) (*http.Response, error) {
	text, _ := io.ReadAll(request.Body)
	if r.answer != nil {
		if response, err := r.answer(request, string(text)); response != nil || err != nil {
			return response, err
		}
	}
	r.take(request, string(text))
	return reply(http.StatusOK, `{"ok": true, "result": {}}`), nil
}

func (r *rig) take(request *http.Request, text string) {
	r.taken = append(r.taken, taken{host: request.URL.Host, text: text, at: r.now()})
}

func reply(status int, body string) *http.Response {
	recorder := httptest.NewRecorder()
	recorder.WriteHeader(status)
	_, _ = recorder.WriteString(body)
	return recorder.Result()
}

func hook(host string) string { return "generic+http://" + host + ".test/hook" }

// got returns the messages that the webhook of this name took.
func (r *rig) got(host string) (texts []string) {
	for _, m := range r.taken {
		if strings.HasPrefix(m.host, host+".") {
			texts = append(texts, m.text)
		}
	}
	return texts
}

// pass lets time pass, with the watchdog and the outbox at work.
func (r *rig) pass(d time.Duration) {
	for end := r.now().Add(d); r.now().Before(end) && r.running.Err() == nil; {
		r.elapsed.Add(int64(max(time.Second, d/100)))
		for sleep := time.Duration(0); sleep <= 0; {
			sleep, _ = r.watchdog.Step(r.running) // it tells of a failure itself
		}
		r.outbox.Step(r.running)
	}
}

// call returns the beginning of the id of the commitment that the tool acted on.
func (r *rig) call(name string, pairs ...string) string {
	args := map[string]string{"agentId": "main"}
	for i := 0; i < len(pairs); i += 2 {
		args[pairs[i]] = pairs[i+1]
	}
	raw, _ := json.Marshal(args)
	answer, err := (&tool.Toolset{Writer: r.Writer, Secret: r.key.Secret}).Call(r.t.Context(), "", tool.Named(name), raw)
	must(r.t, err)
	var result struct{ CommitmentID string }
	raw, _ = json.Marshal(answer)
	must(r.t, json.Unmarshal(raw, &result))
	return result.CommitmentID[:min(len(result.CommitmentID), 8)]
}

// neglect opens n commitments that expire in a second.
func (r *rig) neglect(n int) (ids []string) {
	for i := range n {
		task := fmt.Sprintf("send report %d to the accountant, with all of last quarter's receipts", i)
		ids = append(ids, r.call("casehub_commit", "task", task, "deadline", "in 1 second"))
	}
	return ids
}

func (r *rig) gate() string {
	id := r.call("casehub_commit", "task", "wire the deposit", "deadline", "in 30 days")
	r.call("casehub_done", "commitmentId", id)
	return id
}

func (r *rig) escalate() string {
	id := r.call("casehub_commit", "task", "choose a venue", "deadline", "in 30 days")
	r.call("casehub_escalate", "commitmentId", id, "reason", "both are booked")
	return id
}

func (r *rig) status() (status alert.Status) {
	r.look(func(s writer.Snapshot) { status = r.outbox.Status(s) })
	return status
}

// wantOnce wants each of these parts exactly once in all the texts.
func wantOnce(t *testing.T, texts []string, parts ...string) {
	t.Helper()
	all := strings.Join(texts, "\n---\n")
	for _, part := range parts {
		if n := len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.Contains(text, part) })); n != 1 {
			t.Fatalf("%q is in %d messages, want 1:\n%.3000s", part, n, all)
		}
	}
}
