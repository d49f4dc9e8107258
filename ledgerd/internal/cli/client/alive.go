package client

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"time"
)

// A request may take as long as its work does. But every so often the daemon must show that it still answers.
const (
	askEvery     = 5 * time.Second
	answerWithin = 10 * time.Second
)

// Alive reports why the daemon does not answer a request that needs no store. Any answer will do.
func (c *Client) Alive(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodHead, c.URL+"/v1/alive", nil)
	if err != nil {
		return err
	}
	response, err := c.http.Do(request)
	if err == nil {
		return response.Body.Close()
	}
	if ctx.Err() == nil {
		return nil //nolint:nilerr // it is not frozen, and a request of the command's own says what it is
	}
	cure := "it is frozen, or its machine cannot be reached"
	if c.pid != 0 {
		cure = fmt.Sprintf("it is frozen; end it with kill -9 %d, which loses nothing, and run ledgerd start", c.pid)
	}
	return fmt.Errorf("no answer in %s: %s", answerWithin, cure)
}

// whileAlive returns a context that ends, with that cause, once the daemon has stopped answering.
func (c *Client) whileAlive(parent context.Context) (context.Context, func()) {
	ctx, cancel := context.WithCancelCause(parent)
	go func() {
		for ctx.Err() == nil {
			select {
			case <-ctx.Done():
			case <-time.After(askEvery):
				if err := c.Alive(ctx); err != nil {
					cancel(err)
				}
			}
		}
	}()
	return ctx, func() { cancel(nil) }
}

// watchedBody ends the watch when it is closed.
type watchedBody struct {
	io.ReadCloser
	stop func()
}

func (b watchedBody) Close() error {
	defer b.stop()
	return b.ReadCloser.Close()
}
