package web_test

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"testing"
	"time"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/web"
)

func TestALinkWorksOnce(t *testing.T) {
	r := newRig(t)
	link, stale := r.link(), r.link()
	r.want(r.send(link, nil), http.StatusOK) // as a chat app's preview does
	r.want(r.send(link, url.Values{}), http.StatusSeeOther)
	r.want(r.send(link, url.Values{}), http.StatusUnauthorized, "has been used", "ledgerd open")
	r.advance(web.LinkLife)
	r.want(r.send(stale, url.Values{}), http.StatusUnauthorized, "has expired")
}

func TestTheCookie(t *testing.T) {
	r := newRig(t)
	for _, c := range []struct {
		name, site string
		headers    []string
		secure     bool
	}{
		{"plain", "http://example.com", nil, false},
		{"TLS", "https://example.com", nil, true},
		{"TLS at a proxy", "http://example.com", []string{"Origin", "https://example.com"}, true},
	} {
		a := r.send(c.site+r.link(), url.Values{}, c.headers...)
		got := a.cookies[0]
		if !got.HttpOnly || got.SameSite != http.SameSiteStrictMode || got.Secure != c.secure || got.Path != a.header.Get("Location") {
			t.Errorf("%s: %v", c.name, got)
		}
	}
}

func TestNothingWorksWithoutTheSignIn(t *testing.T) {
	r := newRig(t)
	id := r.commit("a secret task")
	b, other := r.signIn(), r.signIn()
	for name, stranger := range map[string]browser{
		"no cookie":            {r, b.home, ""},
		"another's cookie":     {r, b.home, other.cookie},
		"a link as the cookie": {r, b.home, "kept=" + path.Base(r.link())},
		"no prefix":            {r, "/", b.cookie},
	} {
		t.Log(name)
		for _, page := range append(pagesAbout(id), "receipt?id="+id) {
			r.want(stranger.visit(page, nil), http.StatusUnauthorized)
		}
		r.want(stranger.visit("act?do=cancel&id="+id, url.Values{}), http.StatusUnauthorized)
		if signOut := stranger.visit("signout", url.Values{"everywhere": {"yes"}}); stranger.home == b.home {
			r.want(signOut, http.StatusForbidden, "Nobody was signed out")
		} else {
			r.want(signOut, http.StatusUnauthorized)
		}
	}
	r.want(b.visit("act?do=cancel&id="+id, url.Values{}, "Sec-Fetch-Site", "same-site"), http.StatusForbidden)
	r.want(b.visit("act?do=cancel&id="+id, url.Values{}, "Origin", "http://example.com:3000"), http.StatusForbidden)
	if !r.commitment(id).Live() {
		t.Error("the commitment was cancelled")
	}
	r.want(b.visit("", nil, "Cookie", "kept=set-by-another-port"), http.StatusOK, "a secret task")
}

func TestSignInsLiveInTheStore(t *testing.T) {
	r := newRig(t)
	b := r.signIn()
	r.link()
	passes := func() (rows []string) {
		r.do(func(tx *writer.Tx) error {
			for row := range tx.Tx.Rows(store.Credentials, store.Under("signin/")) {
				rows = append(rows, row.Key+string(row.Value))
			}
			return nil
		})
		return rows
	}
	if rows := passes(); len(rows) != 2 || strings.Contains(strings.Join(rows, ""), strings.TrimPrefix(b.cookie, "kept=")) {
		t.Errorf("want a link and a sign-in, both hashed: %q", rows)
	}
	r.Dashboard = web.New(r.Options)
	r.advance(13 * 24 * time.Hour)
	r.want(b.visit("", nil), http.StatusOK)
	r.advance(24 * time.Hour)
	r.want(b.visit("", nil), http.StatusUnauthorized)
	if r.link(); len(passes()) != 1 {
		t.Errorf("expired passes remain: %q", passes())
	}
}

func TestSigningOut(t *testing.T) {
	r := newRig(t)
	laptop, phone, tablet, link := r.signIn(), r.signIn(), r.signIn(), r.link()
	r.want(laptop.visit("signout", url.Values{}), http.StatusSeeOther)
	r.want(laptop.visit("", nil), http.StatusUnauthorized)
	r.want(phone.visit("signout", url.Values{"everywhere": {"yes"}}), http.StatusSeeOther)
	r.want(tablet.visit("", nil), http.StatusUnauthorized)
	r.want(r.send(link, url.Values{}), http.StatusUnauthorized)
}

func TestALinkSurvivesTheSignInAndLeadsOnlyToAPage(t *testing.T) {
	r := newRig(t)
	signInWith := func(cookie string) (page string) {
		a := r.send(r.link(), url.Values{}, "Cookie", cookie)
		page, atHome := strings.CutPrefix(a.header.Get("Location"), a.cookies[0].Path)
		if !atHome {
			t.Errorf("%s leads to %s", cookie, page)
		}
		return page
	}
	for link, want := range map[string]string{
		"/ui/go/story?id=3f2a9c1e": "story?id=3f2a9c1e", "/ui/go/spending": "spending", "/ui/go/": "",
		"/ui/anotherbrowsers/commitments?q=a+b%3B%22c": "commitments?q=a+b%3B%22c",
		"/ui/go/act?do=cancel&id=3f2a9c1e":             "", "/ui/go/signout": "", "/ui/go/%2F%2Felsewhere.example": "",
		"/ui/go/story?id=//elsewhere.example/%0D%0A": "story?id=%2F%2Felsewhere.example%2F%0D%0A",
	} {
		visit, cookie := r.send(link, nil), ""
		r.want(visit, http.StatusUnauthorized)
		for _, c := range visit.cookies {
			cookie = c.Name + "=" + c.Value
		}
		if got := signInWith(cookie); got != want {
			t.Errorf("%s leads to %q; want %q", link, got, want)
		}
	}
	for _, planted := range []string{"//elsewhere.example", "https://elsewhere.example/story", "../../story", "story/../../..", "act?do=pause"} {
		if got := signInWith("kept-wanted=" + planted); got != "" {
			t.Errorf("%s leads to %q", planted, got)
		}
	}
}
