package web_test

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"

	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/alert"
)

func TestHealthSaysOnlyWhatIsKnown(t *testing.T) {
	r := newRig(t)
	b := r.signIn()
	var receiver alert.Receiver
	r.Status = func(ctx context.Context) (report.Status, error) {
		return writer.Read(ctx, r.Writer, func(s writer.Snapshot) (report.Status, error) {
			return report.Health(s, report.Daemon{}, alert.Status{Reach: alert.ReachDirect, Receivers: []alert.Receiver{receiver}}, nil), nil
		})
	}
	wantNoAllClear := func(texts ...string) {
		t.Helper()
		page := b.visit("health", nil)
		r.want(page, http.StatusOK, texts...)
		if strings.Contains(page.body, "No problems") || strings.Contains(page.body, "reached you") {
			t.Errorf("with %q, the page says that all is well", texts)
		}
	}
	wantNoAllClear("No gateway is connected", "No message has been sent yet")

	r.do(func(tx *writer.Tx) error {
		roster.Contact(tx.State, "g", "", tx.Now, func(*roster.Producer) {})
		return nil
	})
	receiver = alert.Receiver{Name: "ntfy#1", LastTaken: time.Now(), LastError: "it answered 403"}
	wantNoAllClear("#1 did not take its last message", "Failing")
	receiver.LastError = ""
	r.want(b.visit("health", nil), http.StatusOK, "No problems", "The last message reached you")
}
