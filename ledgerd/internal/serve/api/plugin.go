package api

import (
	"bytes"
	"context"
	"net/http"
	"slices"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/recorder"
	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/chat"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/watchdog"
)

const (
	// longPoll is the longest that a request is held.
	longPoll = 20 * time.Second
	// recheck is how often a held poll looks for what becomes ready with no new entry, such as an alert.
	recheck = 500 * time.Millisecond
	// usualBatch is the most events that the plugin sends at once.
	usualBatch = 500
)

// ack answers a batch. Cloned tells the plugin to make a gateway id of its own before it sends any event.
type ack struct {
	wire.Ack
	Cloned bool `json:"cloned,omitempty"`
}

func (s *server) batch(r *http.Request) (a ack, err error) {
	// An event is large, and the decoder would copy them all each time that it makes more room.
	b := wire.Batch{Events: make([]wire.Event, 0, min(bytes.Count(body(r), []byte(`"seq"`)), usualBatch))}
	if err := decode(r, &b); err != nil {
		return a, err
	}
	ctx, from := r.Context(), roster.Producer{Site: site(r)}
	if from.Gateway, err = recorder.Admit(from.Site, &b); err != nil {
		return a, err
	}
	// Before the events, since one of them may replace the notice that is acknowledged.
	if err := s.messages.Acknowledge(ctx, from, b.Deliveries()); err != nil {
		return a, err
	}
	intake := recorder.Recorder{Writer: s.Writer, Fingerprint: s.tools.Fingerprint}
	if len(b.Events) == 0 && len(b.Announcements) == 0 { // the plugin's greeting
		if a.Cloned, err = intake.IsClone(ctx, from.Site, &b); err != nil {
			return a, err
		}
	}
	a.Ack, err = intake.Take(ctx, from.Site, &b)
	return a, err
}

func (s *server) context(r *http.Request, q wire.ContextQuery) (wire.Context, error) {
	agent, err := party.Own(q.Agent, site(r))
	if err != nil {
		return wire.Context{}, err
	}
	return writer.Read(r.Context(), s.Writer, func(snap writer.Snapshot) (wire.Context, error) { return report.Context(snap, agent, q), nil })
}

func (s *server) wake(r *http.Request, q wire.WakeQuery) (wire.WakeStanding, error) {
	agent, err := party.Own(q.Agent, site(r))
	if err != nil {
		return wire.WakeStanding{}, err
	}
	return watchdog.ConfirmWake(r.Context(), s.Writer, agent, q.Wake)
}

func (s *server) chat(r *http.Request, command wire.ChatCommand) (wire.ChatReply, error) {
	return chat.Answer(r.Context(), s.Writer, access.From(r.Context()), command), nil
}

func (s *server) poll(r *http.Request, ping wire.Ping) (wire.Orders, error) {
	ctx := r.Context()
	gateway, err := recorder.Pinger(site(r), ping)
	if err != nil {
		return wire.Orders{}, err
	}
	if err = s.messages.Acknowledge(ctx, gateway, gateway.Deliveries); err == nil {
		_, err = writer.Do(ctx, s.Writer, func(tx *writer.Tx) (roster.Producer, error) { return recorder.Ping(tx, gateway.Site, ping) })
	}
	if mismatch := recorder.CheckProtocol(ping.Protocol); mismatch != nil {
		return wire.Orders{}, mismatch
	}
	if err != nil { // the news that the store fails may have no other way out
		if alerts, _ := s.messages.NextAlerts(ctx, gateway); alerts != nil {
			return wire.Orders{Messages: alerts}, nil
		}
		return wire.Orders{}, err
	}
	if ping.Backlog > 0 { // its events may change what is due, and it pings again with the rest
		writer.Await(ctx, nil, recheck)
		return wire.Orders{}, nil
	}
	return s.awaitOrders(r, gateway)
}

func (s *server) awaitOrders(r *http.Request, gateway roster.Producer) (wire.Orders, error) {
	for ctx, end := r.Context(), time.Now().Add(longPoll); ; {
		changed := s.Writer.Changed()
		if gateway.Site != "" { // in a fleet, each gateway's entries would have every other gateway look
			changed = nil
		}
		orders, called, err := s.orders(ctx, gateway)
		ordered := orders.Wakes != nil || orders.Messages != nil
		if ordered { // its token may have been revoked while the poll was held
			if _, err := s.Guard.Admit(r); err != nil && refusal.From(err).Code == refusal.Unauthenticated {
				return wire.Orders{}, err
			}
		}
		unwatched := slices.ContainsFunc(orders.Watch.Tasks, func(t wire.Task) bool { return !slices.Contains(gateway.Watching, t.ID) })
		if err != nil || ordered || unwatched || !slices.Equal(orders.Held, gateway.Held) || called || time.Until(end) <= 0 {
			return orders, err
		}
		if !writer.Await(ctx, changed, min(recheck, time.Until(end))) {
			return wire.Orders{}, nil
		}
	}
}

// orders returns one kind at a time, so that a failure never loses wake-ups that were already given out.
// called says that the gateway is to ping again at once.
func (s *server) orders(ctx context.Context, gateway roster.Producer) (orders wire.Orders, called bool, err error) {
	orders.Watch, err = writer.Read(ctx, s.Writer, func(snap writer.Snapshot) (wire.Watch, error) {
		called, orders.Held = roster.Gateway(snap.State, gateway.Gateway).Called, recorder.Held(snap, gateway)
		return recorder.Watch(snap, gateway.Gateway), nil
	})
	if err != nil {
		return orders, called, err
	}
	if orders.Wakes, err = watchdog.Wakes(ctx, s.Writer, gateway); err != nil || orders.Wakes != nil {
		return orders, called, err
	}
	orders.Messages, err = s.messages.Next(ctx, gateway)
	return orders, called, err
}
