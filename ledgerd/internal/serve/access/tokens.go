package access

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"log/slog"
	"regexp"
	"slices"
	"strings"
	"time"

	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/working"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/text/display"
)

const (
	// tokenMark begins a gateway's token, so that only those cost a look at the store.
	tokenMark = "kept_"
	tokenRows = "token/"
)

var siteName = regexp.MustCompile(`^[a-z0-9][a-z0-9._-]{0,62}$`)

// Token is a gateway's token. Its name is the site of that gateway's agents.
type Token struct {
	Name    string    `json:"name"`
	Created time.Time `json:"created"`
	// Secret is shown once, when it is made. The store has only its hash.
	Secret string `json:"token,omitempty"`
}

var tokens = working.Credentials[Token]()

func tokenKey(secret string) string {
	return fmt.Sprintf("%s%x", tokenRows, sha256.Sum256([]byte(secret)))
}

// Tokens lists the gateways' tokens by name.
func Tokens(s writer.Snapshot) []Token {
	all := []Token{}
	for _, t := range tokens.Under(s.State, tokenRows) {
		all = append(all, t)
	}
	slices.SortFunc(all, func(a, b Token) int { return strings.Compare(a.Name, b.Name) })
	return all
}

// CreateToken makes the token of a site that has none.
func CreateToken(tx *writer.Tx, name string) (Token, error) {
	t := Token{Name: party.Fold(name), Created: tx.Now}
	switch {
	case !siteName.MatchString(t.Name):
		return t, refusal.New(refusal.InvalidArgument, `%s cannot name a gateway; use up to 63 letters, digits, dots and dashes, such as "office"`, display.Quote(name, 80))
	case t.Name == party.HomeSite:
		return t, refusal.New(refusal.InvalidArgument, "%s names the gateway that holds agent.token; choose another name", party.HomeSite)
	case slices.ContainsFunc(Tokens(tx.Snapshot), func(other Token) bool { return other.Name == t.Name }):
		return t, refusal.New(refusal.InvalidArgument, "%s already has a token; to replace it, first run: ledgerd token revoke %[1]s", t.Name)
	}
	secret := tokenMark + rand.Text()
	tokens.Put(tx.State, tokenKey(secret), t)
	tx.Report(slog.LevelInfo, "a gateway's token was made", "name", t.Name)
	t.Secret = secret
	return t, nil
}

// RevokeToken ends a site's token. What its agents owe stays owed, and a new token of that name takes it up.
func RevokeToken(tx *writer.Tx, name string) (Token, error) {
	for key, t := range tokens.Under(tx.State, tokenRows) {
		if t.Name != party.Fold(name) {
			continue
		}
		tokens.Delete(tx.State, key)
		for _, p := range roster.Producers(tx.State) {
			if p.Site == t.Name { // its silence is now no news
				roster.Contact(tx.State, p.Gateway, p.Site, p.LastContact, func(p *roster.Producer) { p.Goodbye = true })
			}
		}
		tx.Report(slog.LevelInfo, "a gateway's token was revoked", "name", t.Name)
		return t, nil
	}
	return Token{}, refusal.New(refusal.InvalidArgument, "no token is named %s; ledgerd token list shows those that are", display.Quote(name, 80))
}

// admitGateway asks the store each time, so that a revocation holds at once on every daemon.
func (g *Guard) admitGateway(ctx context.Context, secret string) (Principal, error) {
	t, err := writer.Read(ctx, g.Writer, func(s writer.Snapshot) (Token, error) {
		t, _ := tokens.Get(s.State, tokenKey(secret))
		return t, nil
	})
	switch {
	case err != nil: // the cause is not for a caller who may be anyone
		return Principal{}, refusal.New(refusal.Unavailable, "the ledger cannot be read just now; try again shortly")
	case t.Name == "":
		return Principal{}, refusal.New(refusal.Unauthenticated, "that token was revoked, or is another ledger's; ledgerd token create makes a new one")
	}
	return Principal{Site: t.Name}, nil
}
