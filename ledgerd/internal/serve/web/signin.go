package web

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"strings"
	"time"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
)

// How long a one-time link and a sign-in last.
const (
	LinkLife   = 10 * time.Minute
	signInLife = 14 * 24 * time.Hour
)

const (
	cookieName = "kept"
	// browserCookie ties the sign-ins of one browser together. It opens nothing.
	browserCookie = "kept-browser"
	signInPath    = "/ui/signin/"
	passPrefix    = "signin/"
)

var (
	errSignedOut    = refusal.New(refusal.Unauthenticated, "this browser is not signed in")
	errNotSignedOut = refusal.New(refusal.Forbidden,
		"nobody was signed out, because this tab is not signed in. Run ledgerd open, and sign out everywhere from there")
	errSpentLink = refusal.New(refusal.Unauthenticated, "this link has been used, or has expired")
)

// pass is a link or a sign-in. Its key holds the hash of its secret, so a copy of the store opens nothing.
type pass struct {
	Expires time.Time `json:"expires"`
	Browser string    `json:"browser,omitempty"`
}

var passes = working.Credentials[pass]()

func passKey(parts ...string) string {
	sum := sha256.Sum256([]byte(working.Key(parts...)))
	return passPrefix + hex.EncodeToString(sum[:])
}

func linkKey(code string) string             { return passKey("link", code) }
func signInKey(prefix, secret string) string { return passKey("browser", prefix, secret) }

func valid(s writer.Snapshot, key string) bool {
	p, _ := passes.Get(s.State, key)
	return p.Expires.After(s.Now)
}

// revoke deletes passes, as far as the transaction has room.
func revoke(tx *writer.Tx, doomed func(pass) bool) {
	for key, p := range passes.Under(tx.State, passPrefix) {
		if doomed(p) && !tx.Full() {
			passes.Delete(tx.State, key)
		}
	}
}

// Link returns the path of a link that signs one browser in, once.
func (d *Dashboard) Link(ctx context.Context) (path string, err error) {
	code := rand.Text()
	return writer.Do(ctx, d.Writer, func(tx *writer.Tx) (string, error) {
		revoke(tx, func(p pass) bool { return !p.Expires.After(tx.Now) })
		passes.Put(tx.State, linkKey(code), pass{Expires: tx.Now.Add(LinkLife)})
		return signInPath + code, nil
	})
}

// offerSignIn spends nothing, so that a chat app's preview of a link does not use it up.
func (d *Dashboard) offerSignIn(w http.ResponseWriter, _ *http.Request) error {
	return render(w, http.StatusOK, "signin", page{Title: "Sign in"})
}

// signIn trades a link for a cookie and a random path prefix, under which this browser gets its pages.
//
// A browser sends a cookie to every port of a host, and SameSite does not tell ports apart, so any server
// that an agent starts on this machine would be handed a cookie whose path it could name. It cannot guess the prefix.
func (d *Dashboard) signIn(w http.ResponseWriter, r *http.Request) error {
	link, prefix, secret := linkKey(r.PathValue("code")), strings.ToLower(rand.Text()[:16]), rand.Text()
	browser := rand.Text()
	if cookie, err := r.Cookie(browserCookie); err == nil {
		browser = cookie.Value
	}
	err := d.Writer.Do(r.Context(), func(tx *writer.Tx) error {
		if !valid(tx.Snapshot, link) {
			return errSpentLink
		}
		passes.Delete(tx.State, link)
		passes.Put(tx.State, signInKey(prefix, secret), pass{Expires: tx.Now.Add(signInLife), Browser: passKey("browser", browser)})
		return nil
	})
	if err != nil {
		return err
	}
	setCookie(w, r, cookieName, secret, home(prefix), signInLife)
	setCookie(w, r, browserCookie, browser, signInPath, signInLife)
	http.Redirect(w, r, home(prefix)+takeWanted(w, r), http.StatusSeeOther)
	return nil
}

func home(prefix string) string {
	return "/ui/" + prefix + "/"
}

func setCookie(w http.ResponseWriter, r *http.Request, name, value, path string, life time.Duration) {
	http.SetCookie(w, &http.Cookie{ //nolint:gosec // Secure wherever there is TLS
		Name: name, Value: value, Path: path, MaxAge: int(life.Seconds()),
		HttpOnly: true, SameSite: http.SameSiteStrictMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https:"), // the second, behind a proxy
	})
}

// signedIn returns the key of the request's sign-in. It writes nothing, so pages can be read on a full disk.
func (d *Dashboard) signedIn(r *http.Request) (string, error) {
	return writer.Read(r.Context(), d.Writer, func(s writer.Snapshot) (string, error) {
		for _, cookie := range r.CookiesNamed(cookieName) { // another port may have set one too
			if key := signInKey(r.PathValue("prefix"), cookie.Value); valid(s, key) {
				return key, nil
			}
		}
		return "", errSignedOut
	})
}

func (d *Dashboard) signOut(w http.ResponseWriter, r *http.Request) error {
	key, err := d.signedIn(r)
	if err != nil {
		return err
	}
	everywhere := r.PostFormValue("everywhere") != ""
	err = d.Writer.Do(r.Context(), func(tx *writer.Tx) error {
		own, _ := passes.Get(tx.State, key)
		passes.Delete(tx.State, key)
		revoke(tx, func(p pass) bool { return everywhere || own.Browser != "" && p.Browser == own.Browser })
		return nil
	})
	if err != nil {
		return err
	}
	setCookie(w, r, cookieName, "", home(r.PathValue("prefix")), -time.Second)
	http.Redirect(w, r, "/", http.StatusSeeOther)
	return nil
}
