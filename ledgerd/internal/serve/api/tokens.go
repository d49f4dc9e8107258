package api

import (
	"net/http"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/access"
)

// TokenRequest names the token to create or revoke.
type TokenRequest struct {
	Name string `json:"name"`
}

func (s *server) tokens(r *http.Request) ([]access.Token, error) {
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) ([]access.Token, error) { return access.Tokens(snap), nil })
}

func (s *server) createToken(r *http.Request, t TokenRequest) (access.Token, error) {
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (access.Token, error) { return access.CreateToken(tx, t.Name) })
}

func (s *server) revokeToken(r *http.Request, t TokenRequest) (access.Token, error) {
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (access.Token, error) { return access.RevokeToken(tx, t.Name) })
}
