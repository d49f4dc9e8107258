// Package web is the dashboard: pages that the daemon renders, and a little script that keeps them fresh.
//
// No page or act works without a sign-in, or from another origin. A page reads a bounded part of the ledger,
// and writes nothing. Every page lies directly under its browser's random path prefix, so that all links can be relative.
package web

import (
	"context"
	"embed"
	"errors"
	"net/http"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

//go:embed static
var static embed.FS

// maxForm has room for the longest text when every byte of it is percent-encoded.
const maxForm = 4 * wire.MaxText

var headers = map[string]string{
	"Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; " +
		"form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin", // with no-referrer, the dashboard's own forms would name no Origin
	"X-Content-Type-Options":       "nosniff",
	"Cache-Control":                "no-store",
}

// pages is the pages other than the overview that only read. Each has a template of its name.
var pages = map[string]builder{
	"commitments": listPage, "story": storyPage, "routines": routinesPage, "agents": agentsPage, "spending": spendingPage, "health": healthPage,
}

// Options are a dashboard's parts.
type Options struct {
	Writer  *writer.Writer
	Status  func(context.Context) (report.Status, error)
	Receipt func(ctx context.Context, w http.ResponseWriter, id string) error
}

// Dashboard serves / and everything under /ui/.
type Dashboard struct {
	Options
	routes http.Handler
}

// New returns a dashboard.
func New(o Options) *Dashboard {
	d := &Dashboard{Options: o}
	inside := http.NewServeMux()
	for name, body := range pages {
		inside.Handle("GET /ui/{prefix}/"+name, d.live(name, body))
	}
	for pattern, serve := range map[string]handler{
		"GET /ui/{prefix}/{$}":      d.live("overview", overviewPage),
		"GET /ui/{prefix}/receipt":  d.receipt,
		"POST /ui/{prefix}/signout": d.signOut,
		"GET /ui/{prefix}/when":     d.understand,
		"GET /ui/{prefix}/act":      d.offerAct,
		"POST /ui/{prefix}/act":     d.act,
		"/":                         refuse(refusal.New(refusal.NoSuchRoute, "there is no such page")),
	} {
		inside.Handle(pattern, serve)
	}

	mux := http.NewServeMux()
	mux.Handle("/", refuse(errSignedOut))
	mux.Handle("GET /ui/static/", http.StripPrefix("/ui", http.FileServerFS(static)))
	mux.Handle("GET /ui/signin/{code}", handler(d.offerSignIn))
	mux.Handle("POST /ui/signin/{code}", handler(d.signIn))
	mux.Handle("/ui/{prefix}/", handler(func(w http.ResponseWriter, r *http.Request) error {
		_, err := d.signedIn(r)
		if errors.Is(err, errSignedOut) && r.PostFormValue("everywhere") != "" {
			return errNotSignedOut
		}
		if err == nil {
			inside.ServeHTTP(w, r)
		}
		return err
	}))

	protection := http.NewCrossOriginProtection()
	protection.SetDenyHandler(refuse(refusal.New(refusal.Forbidden, "this request came from another site, and nothing was done")))
	d.routes = http.MaxBytesHandler(protection.Handler(mux), maxForm)
	return d
}

func (d *Dashboard) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	d.routes.ServeHTTP(w, r)
}

// handler answers a request, or returns the error that becomes its page.
type handler func(http.ResponseWriter, *http.Request) error

func (h handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	err := h(w, r)
	if err == nil {
		return
	}
	refused := refusal.From(err)
	name, p := "error", page{Title: http.StatusText(refused.Code.Status()), Body: refused.Detail}
	if refused.Code == refusal.Unauthenticated {
		name, p.Title, p.Wanted = "signedout", "Sign in", rememberWanted(w, r)
	}
	if render(w, refused.Code.Status(), name, p) != nil {
		http.Error(w, refused.Error(), refused.Code.Status())
	}
}

func refuse(err error) handler {
	return func(http.ResponseWriter, *http.Request) error { return err }
}
