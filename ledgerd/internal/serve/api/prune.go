package api

import (
	"bufio"
	"encoding/json"
	"errors"
	"net/http"
	"time"

	"kept/ledgerd/internal/core/prune"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/proof"
)

// PruneRequest says which turns are to go or, in a dry run, to be listed.
type PruneRequest struct {
	prune.Scope
	DryRun bool `json:"dryRun,omitempty"`
}

// PruneLine is one line of the answer to a prune. The last has Summary or Error.
type PruneLine struct {
	Progress float64        `json:"progress,omitempty"`
	Summary  *prune.Summary `json:"summary,omitempty"`
	Error    string         `json:"error,omitempty"`
}

var errNoBefore = refusal.New(refusal.InvalidArgument, "before is missing; write a time such as 2027-03-11T17:00:00Z")

var errBeforeIsAhead = refusal.New(refusal.InvalidArgument, "before is in the future, so every turn would go; write a time that has passed")

// clockSkew is how far the caller's "now" may be ahead of the daemon's.
const clockSkew = time.Minute

func (s *server) prune(w *bufio.Writer, header http.Header, r *http.Request) error {
	var asked PruneRequest
	if err := decode(r, &asked); err != nil {
		return err
	}
	if asked.Before.IsZero() {
		return errNoBefore
	}
	if asked.Before.Sub(s.Writer.Now()) > clockSkew {
		return errBeforeIsAhead
	}
	run := prune.Prune
	if asked.DryRun {
		run = prune.Plan
	}
	header.Set("Content-Type", jsonLines)
	lines := json.NewEncoder(w)
	summary, err := run(r.Context(), s.Writer, asked.Scope, func(part float64) {
		_ = errors.Join(lines.Encode(PruneLine{Progress: part}), w.Flush()) // a client that has gone ends the context
	})
	if err != nil {
		return lines.Encode(PruneLine{Error: err.Error()})
	}
	return lines.Encode(PruneLine{Summary: &summary})
}

func (s *server) archive(w *bufio.Writer, header http.Header, r *http.Request) error {
	q := query{Values: r.URL.Query()}
	scope := prune.Scope{Before: q.instant("before"), Through: q.number("through")}
	if q.err != nil {
		return q.err
	}
	if scope.Before.IsZero() {
		return errNoBefore
	}
	header.Set("Content-Type", jsonLines)
	return s.read(r, func(snap writer.Snapshot) error { return proof.Archive(w, snap.Log, s.Key, prune.Going(snap, scope)) })
}
