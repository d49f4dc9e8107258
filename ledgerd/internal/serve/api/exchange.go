package api

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/serve/access"
)

// WriteTimeout is how long a client has to take an answer, or the next part of a long one.
const WriteTimeout = 30 * time.Second

var errTooLarge = refusal.New(refusal.TooLarge, "a request is at most %d MiB", wire.MaxRequest>>20)

// answer serves what h returns as JSON.
func answer[Out any](h func(*http.Request) (Out, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		if out, err := h(r); err != nil {
			refuse(w, err)
		} else {
			send(w, http.StatusOK, out)
		}
	}
}

// taking is [answer] for a handler that takes a JSON body.
func taking[In, Out any](h func(*http.Request, In) (Out, error)) http.HandlerFunc {
	return answer(func(r *http.Request) (out Out, err error) {
		var in In
		if err := decode(r, &in); err != nil {
			return out, err
		}
		return h(r, in)
	})
}

// decode takes an empty body for an empty object.
func decode(r *http.Request, in any) error {
	raw := body(r)
	if len(raw) == 0 {
		return nil
	}
	if err := json.Unmarshal(raw, in); err != nil {
		return refusal.New(refusal.InvalidArgument, "the body is not the JSON that this route takes (%v)", err)
	}
	return nil
}

// body is the body of a request that has been admitted.
func body(r *http.Request) []byte {
	return r.Body.(arrived).Bytes()
}

// read takes in a body that should have size bytes.
func read(from io.Reader, size int64) ([]byte, error) {
	raw := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err := raw.ReadFrom(from)
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, errTooLarge
	}
	if err != nil {
		return nil, refusal.New(refusal.TooSlow, "the body did not arrive whole and in time; send it again")
	}
	return raw.Bytes(), nil
}

func site(r *http.Request) string {
	return access.From(r.Context()).Site
}

func refuse(w http.ResponseWriter, err error) {
	refused := refusal.From(err)
	if refused.Code == refusal.Unauthenticated {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	send(w, refused.Code.Status(), map[string]string{"error": refused.Error()})
}

func send(w http.ResponseWriter, status int, v any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(v) // the client has gone
}

// long lets h work for as long as it needs before it answers.
func long(h http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		_ = http.NewResponseController(w).SetWriteDeadline(time.Time{}) // the client has gone
		h.ServeHTTP(w, r)
	}
}

// stream is an answer of any length.
type stream struct {
	w     http.ResponseWriter
	begun bool
}

func (s *stream) Write(p []byte) (int, error) {
	s.begun = true
	control := http.NewResponseController(s.w)
	if err := control.SetWriteDeadline(time.Now().Add(WriteTimeout)); err != nil {
		return 0, err
	}
	n, err := s.w.Write(p)
	return n, errors.Join(err, control.Flush())
}

// streaming serves what h writes. A failure in the middle breaks the connection, so that no client takes
// a part for the whole.
func streaming(h func(*bufio.Writer, http.Header, *http.Request) error) http.HandlerFunc {
	return long(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		out := &stream{w: w}
		buffered := bufio.NewWriterSize(out, 64<<10)
		switch err := h(buffered, w.Header(), r); {
		case err == nil:
			_ = buffered.Flush() // the client has gone
		case out.begun:
			panic(http.ErrAbortHandler)
		default:
			refuse(w, err)
		}
	}))
}
