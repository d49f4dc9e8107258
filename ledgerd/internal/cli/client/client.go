// Package client is the CLI's way to the daemon, which alone may open the store while it runs.
package client

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"net"
	"net/http"
	"net/url"
	"os"
	"strings"
	"time"

	"kept/ledgerd/internal/daemon/datadir"
)

// ErrDown means that no daemon has the data directory.
var ErrDown = errors.New("the daemon is not running")

// Target says which daemon to call. With no URL it is the data directory's, and with no token its operator's.
type Target struct {
	Dir        datadir.Dir
	URL, Token string
	// CA is a file of the certificates to trust, in place of the system's.
	CA string
}

// Client calls one daemon.
type Client struct {
	URL, Token string
	http       http.Client
	pid        int // of the data directory's daemon
}

// New finds the daemon, and does not call it yet.
func New(t Target) (c *Client, err error) {
	c = &Client{URL: strings.TrimRight(strings.TrimSpace(t.URL), "/"), Token: strings.TrimSpace(t.Token)}
	var own datadir.Address
	if c.URL == "" {
		if own, err = t.Dir.Address(); err != nil || !t.Dir.Claimed() {
			return nil, fmt.Errorf("%w on %s; start it with ledgerd start, or name another with --data or --url", ErrDown, t.Dir)
		}
		c.URL, c.pid = own.URL, own.PID
	}
	if u, err := url.Parse(c.URL); err != nil || (u.Scheme != "http" && u.Scheme != "https") {
		return nil, fmt.Errorf("%q is not a daemon's URL; write one such as https://kept.example.com:7733", c.URL)
	}
	if c.Token == "" {
		if c.Token, err = operatorToken(t.Dir, c.pid != 0); err != nil {
			return nil, fmt.Errorf("the operator's token is needed (%w); give it with --token or KEPT_TOKEN", err)
		}
	}
	// No proxy that the environment names is given the token.
	transport := &http.Transport{DialContext: (&net.Dialer{Timeout: 5 * time.Second}).DialContext}
	c.http.Transport = transport
	if file := cmp.Or(own.Certificate, t.CA); file != "" {
		transport.TLSClientConfig, err = trusting(file, own.Certificate != "")
	}
	return c, err
}

// operatorToken gives a running daemon a moment to make anew a token that has just been deleted.
func operatorToken(dir datadir.Dir, running bool) (string, error) {
	token, err := dir.Read(datadir.OperatorToken)
	if running && errors.Is(err, fs.ErrNotExist) {
		time.Sleep(time.Second)
		return dir.Read(datadir.OperatorToken)
	}
	return token, err
}

// trusting trusts the certificates in a file. The daemon's own is met on loopback, whatever name it bears.
func trusting(file string, own bool) (*tls.Config, error) {
	text, err := os.ReadFile(file)
	if err != nil {
		return nil, err
	}
	config := &tls.Config{RootCAs: x509.NewCertPool(), MinVersion: tls.VersionTLS12}
	if !config.RootCAs.AppendCertsFromPEM(text) {
		return nil, fmt.Errorf("%s holds no certificate in PEM", file)
	}
	first, _ := pem.Decode(text)
	switch leaf, err := x509.ParseCertificate(first.Bytes); {
	case !own || err != nil:
	case len(leaf.DNSNames) > 0:
		config.ServerName = strings.Replace(leaf.DNSNames[0], "*", "kept", 1)
	case len(leaf.IPAddresses) > 0:
		config.ServerName = leaf.IPAddresses[0].String()
	}
	return config, nil
}

// Open sends in, if it is not nil, and returns the body of a success. It waits for as long as ctx allows and the
// daemon is not frozen.
func (c *Client) Open(ctx context.Context, method, path string, in any) (io.ReadCloser, error) {
	ctx, stop := c.whileAlive(ctx)
	body, err := c.open(ctx, method, path, in)
	if err != nil {
		stop()
		return nil, err
	}
	return watchedBody{ReadCloser: body, stop: stop}, nil
}

func (c *Client) open(ctx context.Context, method, path string, in any) (io.ReadCloser, error) {
	var body bytes.Buffer
	if in != nil {
		if err := json.NewEncoder(&body).Encode(in); err != nil {
			return nil, err
		}
	}
	request, err := http.NewRequestWithContext(ctx, method, c.URL+path, &body)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Authorization", "Bearer "+c.Token)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("the daemon at %s does not answer: %w", c.URL, errors.Unwrap(err))
	}
	if response.StatusCode == http.StatusOK {
		return response.Body, nil
	}
	defer response.Body.Close()
	var refused struct{ Error string }
	if json.NewDecoder(response.Body).Decode(&refused) != nil || refused.Error == "" {
		return nil, fmt.Errorf("%s answered %s, which is not how ledgerd answers", c.URL, response.Status)
	}
	return nil, errors.New(refused.Error)
}

// patience is longer than the daemon holds any request.
const patience = 40 * time.Second

// Get returns the answer of a route.
func Get[T any](ctx context.Context, c *Client, path string) (T, error) {
	return call[T](ctx, c, http.MethodGet, path, nil)
}

// Post sends in to a route, and returns its answer.
func Post[T any](ctx context.Context, c *Client, path string, in any) (T, error) {
	return call[T](ctx, c, http.MethodPost, path, in)
}

func call[T any](ctx context.Context, c *Client, method, path string, in any) (out T, err error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	body, err := c.Open(ctx, method, path, in)
	if err != nil {
		return out, err
	}
	defer body.Close()
	err = json.NewDecoder(body).Decode(&out)
	return out, err
}
