package gateway

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"time"

	"kept/host/testbed"
)

// onePixel is a PNG, in base64.
const onePixel = "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=="

// AddPainter gives the gateway an image provider on loopback, which takes longer over a picture than a turn does.
func (g *Gateway) AddPainter(t testbed.T) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(4 * time.Second)
		w.Header().Set("Content-Type", "application/json")
		fmt.Fprintf(w, `{"data": [{"b64_json": %q}]}`, onePixel)
	}))
	t.Cleanup(server.Close)
	g.allowPlugin(t, "litellm")
	g.Configure(t, Object{
		"models": Object{"providers": Object{"litellm": Object{
			"baseUrl": server.URL, "apiKey": "none", "api": "openai-completions", "models": []Object{{"id": "painter", "name": "painter"}},
		}}},
		"agents": Object{"defaults": Object{"mediaModels": Object{"image": Object{"primary": "litellm/painter"}}}},
	})
}
