package gateway

import (
	"net/http"
	"net/http/httptest"
	"path"
	"sync/atomic"

	"kept/host/testbed"
)

// Outage makes the Bot API answer each message with 502 while Down is set.
type Outage struct {
	Down    atomic.Bool
	Refused atomic.Int64
}

// AddOutage puts a switch between the gateway, which has not started yet, and its Bot API.
func (g *Gateway) AddOutage(t testbed.T, tg *Telegram) *Outage {
	t.Helper()
	o := new(Outage)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if o.Down.Load() && path.Base(r.URL.Path) == "sendMessage" {
			o.Refused.Add(1)
			http.Error(w, `{"ok": false, "error_code": 502, "description": "Bad Gateway"}`, http.StatusBadGateway)
			return
		}
		tg.serve(w, r)
	}))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	g.Configure(t, Object{"channels": Object{"telegram": Object{"apiRoot": server.URL}}})
	return o
}
