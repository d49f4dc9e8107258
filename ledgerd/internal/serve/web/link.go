package web

import (
	"net/http"
	"net/url"
	"path"
	"strings"
	"time"
)

// A link to a page, such as an alert's, cannot hold the random path under which a browser gets its pages. It has some other in that
// place, and so is not signed in. If the browser has a sign-in, the script takes it from there to its own address of that page.
// If not, a cookie remembers the page until it signs in.
const (
	wantedCookie = "kept-wanted"
	wantedLife   = time.Hour
	maxWanted    = 1000
)

// wantedPage returns the address of a page relative to a browser's home, spelled anew. For anything but a page that only reads
// it returns nothing, which is the overview. So no link leads to an act, or off the site.
func wantedPage(address string) string {
	name, rawQuery, _ := strings.Cut(address, "?")
	query, _ := url.ParseQuery(rawQuery) // what can be read of it will do
	wanted := strings.TrimSuffix(name+"?"+query.Encode(), "?")
	if pages[name] == nil || len(wanted) > maxWanted {
		return ""
	}
	return wanted
}

// rememberWanted returns the page that a request with no sign-in asks for, and has the browser keep it for the next sign-in.
func rememberWanted(w http.ResponseWriter, r *http.Request) string {
	wanted := wantedPage(path.Base(r.URL.Path) + "?" + r.URL.RawQuery)
	if wanted != "" && r.Method == http.MethodGet {
		setCookie(w, r, wantedCookie, wanted, signInPath, wantedLife)
	}
	return wanted
}

// takeWanted returns the page that the browser has kept, and has it forget that.
func takeWanted(w http.ResponseWriter, r *http.Request) string {
	cookie, err := r.Cookie(wantedCookie)
	if err != nil {
		return ""
	}
	setCookie(w, r, wantedCookie, "", signInPath, -time.Second)
	return wantedPage(cookie.Value)
}
