package api

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"net/http"
	"strings"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/daemon/backup"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/scratch"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

const jsonLines = "application/jsonl"

// receipt writes a commitment's receipt, with the tool calls behind its verdict unless it is to be bare.
func (s *server) receipt(ctx context.Context, w io.Writer, id string, bare bool) error {
	return s.readBulk(ctx, func(snap writer.Snapshot) error {
		c, err := work.Find(snap, id)
		if err != nil {
			return err
		}
		var tools []int64
		if !bare {
			tools = snap.ToolsBehind(c)
		}
		return proof.WriteReceipt(w, snap.Log, s.Key, c, tools)
	})
}

func (s *server) sendReceiptTo(ctx context.Context, w http.ResponseWriter, id string) error {
	out := bufio.NewWriterSize(&stream{w: w}, 64<<10)
	return errors.Join(s.receipt(ctx, out, id, false), out.Flush())
}

func (s *server) sendReceipt(w *bufio.Writer, header http.Header, r *http.Request) error {
	q := query{Values: r.URL.Query()}
	bare := q.flag("bare")
	if q.err != nil {
		return q.err
	}
	header.Set("Content-Type", "application/json")
	return s.receipt(r.Context(), w, r.PathValue("id"), bare)
}

// readBulk is for an answer that is written while it is read. It fails rather than leave out a damaged row.
func (s *server) readBulk(ctx context.Context, read func(writer.Snapshot) error) error {
	return s.Writer.Bulk(ctx, func(ctx context.Context) error {
		_, err := writer.Read(ctx, s.Writer, func(snap writer.Snapshot) (bool, error) {
			err := read(snap)
			if damaged := snap.Tx.Damage(); err == nil && damaged != nil {
				return false, damaged
			}
			return true, err
		})
		return err
	})
}

func (s *server) read(r *http.Request, read func(writer.Snapshot) error) error {
	if err := s.Writer.Inspect(r.Context()); err != nil {
		return err
	}
	return s.readBulk(r.Context(), read)
}

func (s *server) export(w *bufio.Writer, header http.Header, r *http.Request) error {
	switch format := r.URL.Query().Get("format"); format {
	case "", "jsonl":
		header.Set("Content-Type", jsonLines)
		return s.read(r, func(snap writer.Snapshot) error { return proof.Export(w, snap.Log, s.Key) })
	case "csv":
		header.Set("Content-Type", "text/csv; charset=utf-8")
		return s.read(r, func(snap writer.Snapshot) error { return report.CSV(w, snap) })
	default:
		return refusal.New(refusal.InvalidArgument, "format is %s; write jsonl or csv", display.Quote(format, 40))
	}
}

func (s *server) backup(w *bufio.Writer, header http.Header, r *http.Request) (err error) {
	files := map[string]string{}
	for _, name := range datadir.BackedUp {
		if text, err := s.Dir.Read(name); err == nil {
			files[name] = text
		} else if !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	files[datadir.SigningKey] = s.Key.Private
	header.Set("Content-Type", "application/gzip")
	return s.read(r, func(snap writer.Snapshot) error { return backup.Write(w, snap.Log, s.Key, files) })
}

// VerifyRequest is what a ledger is to be held against, beside its own key and latest checkpoint.
type VerifyRequest struct {
	Key         string   `json:"key,omitempty"`
	Checkpoints []string `json:"checkpoints,omitempty"`
}

// VerifyLine is one line of the answer. The last has Verified, Damage or Unfinished.
type VerifyLine struct {
	Progress   float64         `json:"progress,omitempty"`
	Verified   *proof.Verified `json:"verified,omitempty"`
	Damage     string          `json:"damage,omitempty"`
	Unfinished string          `json:"unfinished,omitempty"`
}

func (s *server) verify(w *bufio.Writer, header http.Header, r *http.Request) error {
	var request VerifyRequest
	if err := decode(r, &request); err != nil {
		return err
	}
	// Signed before the check takes its snapshot, so the snapshot must extend it.
	status, err := s.status(r.Context())
	if err != nil {
		return err
	}
	header.Set("Content-Type", jsonLines)
	lines := json.NewEncoder(w)
	check := proof.Check{Key: cmp.Or(request.Key, s.Key.Public), Checkpoints: append(request.Checkpoints, status.Checkpoint), Scratch: scratch.In(s.Dir)}
	check.Progress = func(part float64) {
		_ = errors.Join(lines.Encode(VerifyLine{Progress: part}), w.Flush()) // a client that has gone ends the context
	}
	var verified proof.Verified
	err = s.Writer.Bulk(r.Context(), func(ctx context.Context) (err error) {
		verified, err = check.Ledger(ctx, s.Writer.Store)
		return err
	})
	if errors.Is(err, proof.ErrUnfinished) {
		return lines.Encode(VerifyLine{Unfinished: strings.TrimPrefix(err.Error(), proof.ErrUnfinished.Error()+": ")})
	}
	if err != nil {
		return lines.Encode(VerifyLine{Damage: err.Error()})
	}
	return lines.Encode(VerifyLine{Verified: &verified})
}
