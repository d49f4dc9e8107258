// Package receiver sends one message to one alert URL, and says truly whether it arrived.
//
// shoutrrr knows each service's protocol, and takes some failures for success. So every HTTP request goes through
// this package's client, and a message counts as taken only if that client saw the service take it.
package receiver

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/nicholas-fedor/shoutrrr/pkg/router"
	"github.com/nicholas-fedor/shoutrrr/pkg/types"
)

// Patience is how long a receiver has to answer.
const Patience = 30 * time.Second

// Message is plain text. Its body may be empty.
type Message struct{ Title, Body string }

func (m Message) String() string {
	return strings.TrimSpace(m.Title + "\n" + m.Body)
}

// Receiver is one destination. Its URL may hold a secret, so neither its key, its name nor its errors repeat that.
type Receiver struct {
	Key  string // the same for the same URL
	Name string // for people: its service, and its place in the settings
	// Room is the most bytes that the service is known to take in one message.
	Room int
	// Program says that a program reads the messages, and no person.
	Program bool

	url     string
	service service

	turn    chan struct{} // full while a message is being sent
	client  *client
	session types.Service // of a service that logs in
}

// All returns the receivers of the settings' URLs, and calls none of them. A nil transport is the network.
func All(urls []string, transport http.RoundTripper) []*Receiver {
	var all []*Receiver
	seen := map[string]bool{}
	for i, given := range urls {
		s := serviceOf(given)
		targets := s.split(given)
		for j, target := range targets {
			if seen[target] {
				continue
			}
			seen[target] = true
			r := &Receiver{
				Key: fmt.Sprintf("%.8x", sha256.Sum256([]byte(target))), Name: fmt.Sprintf("%s#%d", scheme(given), i+1),
				Room: s.room, Program: s.program,
				url: s.plain(target), service: s, client: newClient(target, s, transport), turn: make(chan struct{}, 1),
			}
			if len(targets) > 1 {
				r.Name += fmt.Sprint(".", j+1)
			}
			all = append(all, r)
		}
	}
	return all
}

var errOffline = errors.New("a URL is checked without the network")

type offline struct{}

func (offline) Do(*http.Request) (*http.Response, error) { return nil, errOffline }

// Check reports why a URL is not a receiver's. It calls nobody, so a receiver that is down passes.
func Check(address string) error {
	if _, err := open(address, offline{}); err != nil && !errors.Is(err, errOffline) {
		return errors.New(
			"shoutrrr cannot send to it; write a URL such as ntfy://ntfy.sh/my-topic or generic+https://example.com/hook",
		)
	}
	return needDestination(address)
}

// open does what shoutrrr's router does, except that the service has its client before it can log in.
func open(address string, client types.HTTPClient) (types.Service, error) {
	u, err := url.Parse(address)
	if err != nil {
		return nil, err
	}
	session, err := new(router.ServiceRouter).NewService(scheme(address))
	if err != nil {
		return nil, err
	}
	if strings.Contains(u.Scheme, "+") {
		custom, ok := session.(types.CustomURLService)
		if !ok {
			return nil, router.ErrCustomURLsNotSupported
		}
		if u, err = custom.GetServiceURLFromCustom(u); err != nil {
			return nil, err
		}
	}
	setter, overHTTP := session.(types.HTTPClientSetter)
	if !overHTTP {
		return session, session.Initialize(u, nil)
	}
	setter.SetHTTPClient(client)
	err = session.Initialize(u, nil)
	setter.SetHTTPClient(client) // some services have just put their own in its place
	return session, err
}

// Send returns nil if the receiver took m, within [Patience].
func (r *Receiver) Send(ctx context.Context, m Message) *Failure {
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return &Failure{Cause: "it has not answered the message before"}
	}
	ctx, cancel := context.WithTimeout(ctx, Patience)
	defer cancel()
	seen := r.client.begin(ctx)
	session := r.session
	ended := make(chan error, 1)
	go func() {
		var err error
		if session == nil {
			session, err = open(r.url, r.client)
		}
		if err == nil {
			text, params := r.service.spell(r.url, m)
			err = session.Send(text, &params)
		}
		ended <- err
	}()

	select {
	case err := <-ended:
		_, overHTTP := session.(types.HTTPClientSetter)
		failure := seen.judge(err, overHTTP)
		r.session = nil
		if failure == nil && r.service.logsIn { // after a failure, the login may be the cause
			r.session = session
		}
		return failure
	case <-ctx.Done():
		r.session = nil
		return &Failure{Cause: "it did not answer in time", InDoubt: true}
	}
}
