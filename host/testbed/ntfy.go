package testbed

import (
	"encoding/json"
	"net/http"
	"os"
	"strings"
)

// Ntfy is a real ntfy server with one topic.
type Ntfy struct {
	*Process
	// URL is the topic as an alert receiver, for `--alert`.
	URL string

	addr string
}

// StartNtfy starts a server that keeps its messages in memory.
func StartNtfy(t T) *Ntfy {
	t.Helper()
	addr := FreeAddr(t)
	cmd := Command(t, "ntfy", "serve", "--config", os.DevNull, "--listen-http", addr,
		"--visitor-request-limit-exempt-hosts", "127.0.0.1")
	n := &Ntfy{Process: Start(t, cmd), URL: "ntfy://" + addr + "/alerts?scheme=http", addr: addr}
	n.WaitReady(t, "http://"+addr+"/v1/health")
	return n
}

// Messages returns every message so far that contains text, oldest first, each as its title, a line
// break and its body.
func (n *Ntfy) Messages(t T, text string) []string {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, "http://"+n.addr+"/alerts/json?poll=1&since=all", nil)
	Check(t, err)
	status, body := Do(t, req)
	if status != http.StatusOK {
		t.Fatalf("ntfy answered %d: %s", status, body)
	}
	var found []string
	for line := range strings.Lines(body) {
		var m struct{ Title, Message string }
		Check(t, json.Unmarshal([]byte(line), &m))
		if whole := m.Title + "\n" + m.Message; strings.Contains(whole, text) {
			found = append(found, whole)
		}
	}
	return found
}

// WaitMessage returns the first message that contains text, once there is one.
func (n *Ntfy) WaitMessage(t T, text string) string {
	t.Helper()
	Wait(t, "an alert with "+text, func() bool { return len(n.Messages(t, text)) > 0 })
	return n.Messages(t, text)[0]
}
