package dashboard

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
)

func TestSignInIsNeeded(t *testing.T) {
	s := newSite(t)
	id := s.commit("a private matter")
	owner, stranger, link := s.newTab(object{}), s.newTab(object{}), s.link()
	owner.do("goto", link, object{"waitUntil": "commit"})
	owner.see("#rows", "a private matter")
	home := owner.do("url")

	stranger.do("goto", link, object{"waitUntil": "commit"})
	stranger.see("#refusal", "has been used")
	for _, url := range []string{s.URL, home, home + "story?id=" + id, home + "receipt?id=" + id} {
		stranger.do("goto", url)
		stranger.see("#refusal", "not signed in")
	}
	stranger.want(fmt.Sprintf("fetch(%q, {method: 'POST'}).then(r => r.status)", home+"act?do=cancel&id="+id), "401")
	owner.want("document.cookie", "")

	phone := s.signIn(object{})
	owner.do("goto", home+"health")
	owner.do("click", "text=Sign out everywhere")
	owner.see("#refusal", "not signed in")
	s.commit("something new")
	phone.see("#pulse", "Signed out")
	if state := s.Commitment(t, id).State; state != "OPEN" {
		t.Errorf("it is %s", state)
	}
}

// Another port of the same host is the hardest case: to a cookie, it is the same site.
func TestAnotherOriginGetsNothing(t *testing.T) {
	s := newSite(t)
	id := s.commit("a private matter")
	b := s.signIn(object{})
	cancel := b.home + "act?do=cancel&id=" + id
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if cookie, err := r.Cookie("kept"); err == nil { // kept-browser opens nothing
			t.Errorf("another port was sent %s at %s", cookie, r.URL)
		}
		fmt.Fprintf(w, `<!doctype html><form method="post" action=%q><button>Go</button></form><iframe src=%q></iframe>`, cancel, b.home)
	}))
	defer other.Close()

	for _, path := range []string{"/", "/ui/", "/ui/signin/"} {
		b.do("goto", other.URL+path)
	}
	if framed := b.do("framed"); strings.Contains(framed, "a private matter") {
		t.Errorf("a frame shows: %s", framed)
	}
	b.want(fmt.Sprintf("fetch(%q, {credentials: 'include'}).then(() => 'read', () => 'refused')", b.home), "refused")
	b.do("evaluate", fmt.Sprintf("fetch(%q, {method: 'POST', mode: 'no-cors', credentials: 'include'}).catch(() => {})", cancel))
	b.do("click", "button")
	b.see("#refusal", "came from another site")
	if state := s.Commitment(t, id).State; state != "OPEN" {
		t.Errorf("it is %s", state)
	}
}
