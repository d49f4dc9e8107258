package web

import (
	"bytes"
	"context"
	"embed"
	"html/template"
	"net/http"
	"net/url"
	"path"
	"strconv"
	"time"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

//go:embed templates
var templateFiles embed.FS

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"line": display.Line, "lines": lines, "excerpt": excerpt, "sentence": sentence, "short": display.ShortID,
	"number": number, "count": count, "who": who, "program": program, "base": path.Base,
	"tokens": wording.Tokens, "cost": wording.Cost, "calls": wording.Calls, "percent": percent[int],
}).ParseFS(templateFiles, "templates/*.html"))

// seenHeader carries the size of the ledger that a browser's page shows. The answer waits until it has grown.
const seenHeader = "Kept-Seen"

// longestWait also bounds the age of what changes without an entry: relative times, and the status.
const longestWait = 10 * time.Second

// page is what a template is given.
type page struct {
	Title   string
	Section string         // the part of the menu that it belongs to
	Status  *report.Status // nil on a page that has no menu
	Live    bool
	Wanted  string // the page that a browser with no sign-in asked for
	Body    any
	Clock   clock
}

// builder makes a page from one snapshot.
type builder func(writer.Snapshot, url.Values) (page, error)

func render(w http.ResponseWriter, status int, name string, p page) error {
	var html bytes.Buffer
	if err := templates.ExecuteTemplate(&html, name, p); err != nil {
		return err
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w) // the browser has gone
	return nil
}

// build reads the status first, so that a page never claims to have seen more of the ledger than it shows.
func (d *Dashboard) build(r *http.Request, body builder) (page, error) {
	status, err := d.Status(r.Context())
	if err != nil {
		return page{}, err
	}
	return writer.Read(r.Context(), d.Writer, func(s writer.Snapshot) (page, error) {
		p, err := body(s, r.URL.Query())
		p.Status, p.Clock = &status, clockOf(s)
		return p, err
	})
}

// live serves a page that the browser keeps asking for.
func (d *Dashboard) live(name string, body builder) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		if seen, err := strconv.ParseInt(r.Header.Get(seenHeader), 10, 64); err == nil {
			if err := d.awaitGrowth(r.Context(), seen); err != nil {
				return err
			}
		}
		p, err := d.build(r, body)
		if err != nil {
			return err
		}
		p.Live = true
		return render(w, http.StatusOK, name, p)
	}
}

func (d *Dashboard) awaitGrowth(ctx context.Context, seen int64) error {
	changed := d.Writer.Changed()
	size, err := writer.Read(ctx, d.Writer, func(s writer.Snapshot) (int64, error) { return s.Tree().Size, nil })
	if err == nil && size == seen && !writer.Await(ctx, changed, longestWait) {
		return writer.ErrStopped
	}
	return err
}

// before reads a page's place in a list. Anything but a place means its beginning.
func before(query url.Values) int64 {
	seq, _ := strconv.ParseInt(query.Get("before"), 10, 64)
	return max(seq, 0)
}

// pager links a page of a list to the newest page and to the next.
type pager struct{ Newest, Older string }

func pagerOf(name string, query url.Values, next int64) pager {
	var p pager
	later := before(query) > 0
	if query.Del("before"); later {
		p.Newest = name + "?" + query.Encode()
	}
	if next > 0 {
		query.Set("before", strconv.FormatInt(next, 10))
		p.Older = name + "?" + query.Encode()
	}
	return p
}
