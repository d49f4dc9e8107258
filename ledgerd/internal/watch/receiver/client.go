package receiver

import (
	"bytes"
	"context"
	"crypto/tls"
	"io"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync/atomic"

	"github.com/nicholas-fedor/shoutrrr/pkg/format"
)

// maxAnswer is as much of an answer as is read.
const maxAnswer = 1 << 20

// client carries a service's requests, and notes what came of each.
type client struct {
	http    *http.Client
	service service
	attempt atomic.Pointer[attempt]
}

// NewHTTPClient returns a client that follows a redirect only where the request stays whole and goes to the same path,
// as from http to https. Any other leads to a page that is not the receiver, or drops the message on the way.
func NewHTTPClient(transport http.RoundTripper) *http.Client {
	return &http.Client{Transport: transport, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		status := next.Response.StatusCode
		whole := status == http.StatusTemporaryRedirect || status == http.StatusPermanentRedirect
		if !whole || len(via) > 3 || strings.TrimSuffix(next.URL.Path, "/") != strings.TrimSuffix(via[0].URL.Path, "/") {
			return http.ErrUseLastResponse
		}
		return nil
	}}
}

func newClient(address string, s service, transport http.RoundTripper) *client {
	if transport == nil {
		_, value := option(address, s.insecure)
		insecure, _ := format.ParseBool(value, false)
		// Messages are rare, and one sent on a connection that has gone stale could be neither called sent nor unsent.
		network := &http.Transport{DisableKeepAlives: true, TLSHandshakeTimeout: Patience}
		network.TLSClientConfig = &tls.Config{MinVersion: tls.VersionTLS12}
		network.TLSClientConfig.InsecureSkipVerify = insecure // only if the URL asks for it
		if !s.direct {
			network.Proxy = http.ProxyFromEnvironment
		}
		transport = network
	}
	return &client{http: NewHTTPClient(transport), service: s}
}

// begin starts an attempt to send one message. Its requests last as long as ctx, whatever shorter limit shoutrrr sets.
func (c *client) begin(ctx context.Context) *attempt {
	a := &attempt{ctx: ctx}
	c.attempt.Store(a)
	return a
}

// Do implements shoutrrr's HTTPClient.
func (c *client) Do(request *http.Request) (*http.Response, error) {
	a := c.attempt.Load()
	var written atomic.Bool
	trace := &httptrace.ClientTrace{WroteRequest: func(info httptrace.WroteRequestInfo) { written.Store(info.Err == nil) }}
	response, err := c.http.Do(request.WithContext(httptrace.WithClientTrace(a.ctx, trace)))
	if err != nil {
		a.last = &Failure{Cause: withoutURLs(err.Error()), InDoubt: written.Load()}
		return nil, err
	}
	defer response.Body.Close()
	answer, _ := io.ReadAll(io.LimitReader(response.Body, maxAnswer)) // a part is judged for what it says
	a.last = c.service.refusal(response, answer)
	a.taken = a.taken || a.last == nil && c.service.took(answer)

	read := *response
	read.Body = io.NopCloser(bytes.NewReader(answer))
	return &read, nil
}
