package gateway

import (
	"crypto/ed25519"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"runtime"
	"time"

	"github.com/gorilla/websocket"

	"kept/host/testbed"
)

// RPC makes one call of the gateway's WebSocket protocol as its operator, and decodes the answer into
// result, unless that is nil.
func (g *Gateway) RPC(t testbed.T, method string, params Object, result any) {
	t.Helper()
	conn, res, err := websocket.DefaultDialer.DialContext(t.Context(), "ws://"+g.addr, nil)
	testbed.Check(t, err)
	defer res.Body.Close()
	defer conn.Close()
	testbed.Check(t, conn.SetReadDeadline(time.Now().Add(testbed.Patience)))

	var challenge struct{ Payload struct{ Nonce string } }
	testbed.Check(t, conn.ReadJSON(&challenge))
	call(t, conn, "connect", g.credentials(challenge.Payload.Nonce))
	if payload := call(t, conn, method, params); result != nil {
		testbed.Check(t, json.Unmarshal(payload, result))
	}
}

func call(t testbed.T, conn *websocket.Conn, method string, params Object) json.RawMessage {
	t.Helper()
	testbed.Check(t, conn.WriteJSON(Object{"type": "req", "id": method, "method": method, "params": params}))
	for {
		var frame struct {
			ID      string
			OK      bool
			Payload json.RawMessage
			Error   struct{ Message string }
		}
		testbed.Check(t, conn.ReadJSON(&frame))
		if frame.ID != method {
			continue // an event
		}
		if !frame.OK {
			t.Fatalf("the gateway refused %s: %s", method, frame.Error.Message)
		}
		return frame.Payload
	}
}

// credentials answers the gateway's challenge. The token alone grants no scopes: it takes a device key,
// which the gateway pairs unasked on loopback.
func (g *Gateway) credentials(nonce string) Object {
	const client, role, scope = "cli", "operator", "operator.admin"
	seed := sha256.Sum256([]byte(g.token))
	key := ed25519.NewKeyFromSeed(seed[:])
	public := key.Public().(ed25519.PublicKey)
	device, now := fmt.Sprintf("%x", sha256.Sum256(public)), time.Now().UnixMilli()
	signed := fmt.Appendf(nil, "v3|%s|%s|%s|%s|%s|%d|%s|%s|%s|", device, client, client, role, scope, now, g.token, nonce, runtime.GOOS)
	encode := base64.RawURLEncoding.EncodeToString
	return Object{
		"minProtocol": 4, "maxProtocol": 4, "role": role, "scopes": []string{scope},
		"auth":   Object{"token": g.token},
		"client": Object{"id": client, "mode": client, "version": "1", "platform": runtime.GOOS},
		"device": Object{
			"id": device, "nonce": nonce, "signedAt": now,
			"publicKey": encode(public), "signature": encode(ed25519.Sign(key, signed)),
		},
	}
}
