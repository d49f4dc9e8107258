package api

import (
	"net/http"

	"kept/ledgerd/internal/coder"
	"kept/ledgerd/internal/coder/hookcall"
)

// hook takes a hook of Claude Code or Codex. It needs the operator's token, since the daemon goes on to read the
// transcript that the hook names, and to run the program in the hook's environment.
func (s *server) hook(r *http.Request, request hookcall.Request) (coder.Answer, error) {
	return s.Coders.Hook(r.Context(), request)
}
