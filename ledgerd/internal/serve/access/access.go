// Package access says who a request is from.
package access

import (
	"context"
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/text/display"
)

// Principal is the holder of a token.
type Principal struct {
	Operator bool
	// Site is the name of the gateway whose agents it may speak for. The daemon's own tokens have none.
	Site string
}

// Guard knows the tokens.
type Guard struct {
	// Writer leads to the tokens of gateways.
	Writer *writer.Writer

	own atomic.Pointer[ownTokens]
}

type ownTokens struct{ agent, operator string }

// SetTokens replaces the daemon's own tokens. Call it before any request.
func (g *Guard) SetTokens(agent, operator string) {
	g.own.Store(&ownTokens{agent: agent, operator: operator})
}

// Admit returns who sent r, or refuses it.
func (g *Guard) Admit(r *http.Request) (Principal, error) {
	if origin := r.Header.Get("Origin"); origin != "" && !ownOrigin(origin, r.Host) {
		return Principal{}, refusal.New(refusal.Forbidden, "a web page at %s may not call Kept; send no Origin header", display.Quote(origin, 80))
	}
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	switch token = strings.TrimSpace(token); {
	case !strings.EqualFold(scheme, "Bearer") || token == "":
		return Principal{}, refusal.New(refusal.Unauthenticated, "send Authorization: Bearer and the contents of agent.token, from the daemon's data directory")
	case same(token, g.own.Load().operator):
		return Principal{Operator: true}, nil
	case same(token, g.own.Load().agent):
		return Principal{}, nil
	case strings.HasPrefix(token, tokenMark):
		return g.admitGateway(r.Context(), token)
	}
	return Principal{}, refusal.New(refusal.Unauthenticated, "this daemon does not know that token; ledgerd connect gives OpenClaw the right one")
}

// ownOrigin wants loopback too, since a name that an attacker has pointed here would equal the host.
func ownOrigin(origin, host string) bool {
	u, err := url.Parse(origin)
	return err == nil && u.Host == host && config.Loopback(u.Hostname())
}

func same(a, b string) bool {
	return subtle.ConstantTimeCompare([]byte(a), []byte(b)) == 1
}

type contextKey struct{}

// With returns a context that carries p.
func With(ctx context.Context, p Principal) context.Context {
	return context.WithValue(ctx, contextKey{}, p)
}

// From returns the principal of an admitted request.
func From(ctx context.Context) Principal {
	p, _ := ctx.Value(contextKey{}).(Principal)
	return p
}
