// Package web is the dashboard.
package web

import (
	"context"
	"net/http"

	"kept/ledgerd/internal/dispatch"
	"kept/ledgerd/internal/refusal"
	"kept/ledgerd/internal/report"
)

// Options are a dashboard's parts.
type Options struct {
	Gate    *dispatch.Gate
	Status  func(context.Context) (report.Status, error)
	Receipt func(ctx context.Context, id string) ([]byte, error)
}

// Dashboard serves / and everything under /ui/.
type Dashboard struct{ Options }

// New returns a dashboard.
func New(o Options) *Dashboard { return &Dashboard{o} }

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	_, err := d.signedIn(r)
	http.Error(w, refusal.From(err).Error(), http.StatusUnauthorized)
}

type page struct{ Title string }

func render(w http.ResponseWriter, status int, _ string, _ page) error {
	w.WriteHeader(status)
	return nil
}
