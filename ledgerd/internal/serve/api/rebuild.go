package api

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/http"

	"kept/ledgerd/internal/core/view"
)

// RebuildLine is one line of the answer to a rebuild. The last has Rebuilt or Error.
type RebuildLine struct {
	Progress float64 `json:"progress,omitempty"`
	Rebuilt  bool    `json:"rebuilt,omitempty"`
	Error    string  `json:"error,omitempty"`
}

func (s *server) rebuild(w *bufio.Writer, header http.Header, r *http.Request) error {
	header.Set("Content-Type", jsonLines)
	lines := json.NewEncoder(w)
	// If the client goes, the watchdog finishes the rebuild.
	err := view.Rebuild(r.Context(), s.Writer.Store, func(part float64) {
		_ = errors.Join(lines.Encode(RebuildLine{Progress: part}), w.Flush()) // a client that has gone ends the context
	})
	if err != nil {
		return lines.Encode(RebuildLine{Error: err.Error()})
	}
	return lines.Encode(RebuildLine{Rebuilt: true})
}
