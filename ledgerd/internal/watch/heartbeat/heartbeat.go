// Package heartbeat tells a monitor that Kept is doing its job. It says nothing when Kept is not, since a daemon that is
// frozen or gone could say nothing either.
package heartbeat

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/watch/receiver"
)

const (
	every = time.Minute
	// retry is the pause after a beat that was left out or did not arrive.
	retry = 5 * time.Second
)

// Heartbeat posts a ledger's checkpoint to the URL of the heartbeat setting.
type Heartbeat struct {
	Writer *writer.Writer
	Outbox *alert.Outbox
	Sign   func(tlog.Tree) string
	// Watching reports whether deadlines are being watched.
	Watching func() bool

	monitor string // that had the last beat
	last    time.Time
	failing bool
	refused atomic.Pointer[refusal] // of the latest post
}

// refusal is why a post did not arrive. Its cause is nil if it did.
type refusal struct {
	monitor string
	cause   error
}

// Refused returns why the monitor did not take the latest beat, or nil.
func (h *Heartbeat) Refused() error {
	if r := h.refused.Load(); r != nil && r.monitor == h.Writer.Config().Heartbeat {
		return r.cause
	}
	return nil
}

// Run beats until ctx ends.
func (h *Heartbeat) Run(ctx context.Context) {
	for writer.Await(ctx, nil, time.Second) {
		if h.Step(ctx) != nil {
			writer.Await(ctx, nil, retry)
		}
	}
}

// Step beats if it is time to, and returns why it did not.
func (h *Heartbeat) Step(ctx context.Context) error {
	now := writer.Instant(h.Writer.Now())
	monitor := h.Writer.Config().Heartbeat
	if monitor == "" || monitor == h.monitor && now.Sub(h.last).Abs() < every {
		return nil
	}
	err := h.beat(ctx, monitor)
	if err == nil {
		h.monitor, h.last = monitor, now
	} else if !h.failing && ctx.Err() == nil {
		h.Writer.Log.Warn("no heartbeat is sent", "cause", err)
	}
	h.failing = err != nil
	return err
}

func (h *Heartbeat) beat(ctx context.Context, monitor string) error {
	if err := h.Writer.Check(ctx, time.Second); err != nil {
		return err
	}
	checkpoint, err := writer.Read(ctx, h.Writer, func(s writer.Snapshot) (string, error) {
		switch {
		case !h.Watching():
			return "", errors.New("deadlines are not being watched")
		case !h.Outbox.Status(s).Delivering():
			return "", errors.New("alerts reach nobody")
		}
		return h.Sign(s.Tree().Head()), nil
	})
	if err != nil {
		return err
	}
	err = post(ctx, monitor, checkpoint)
	h.refused.Store(&refusal{monitor: monitor, cause: err})
	return err
}

// post's error does not hold the URL, which is the monitor's secret.
func post(ctx context.Context, address, checkpoint string) error {
	ctx, cancel := context.WithTimeout(ctx, receiver.Patience)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(checkpoint))
	if err != nil {
		return errors.New("the monitor's URL cannot be read")
	}
	request.Header.Set("Content-Type", "text/plain; charset=utf-8")
	response, err := receiver.NewHTTPClient(nil).Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return fmt.Errorf("the monitor does not answer: %w", failed.Err)
	}
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode/100 != 2 {
		return fmt.Errorf("the monitor answered %d", response.StatusCode)
	}
	return nil
}
