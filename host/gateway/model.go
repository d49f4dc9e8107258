package gateway

import (
	"cmp"
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"

	"kept/host/testbed"
)

// Model is a scripted model behind the API that each runtime uses. Which step it plays follows from the
// request alone, so a retry gets the same step. Past the end of a script, or with none, it says "ok".
type Model struct {
	URL string

	mu       sync.Mutex
	scripts  map[string][]Step // by cue, or by sessionKey
	wakes    map[string][]Step // by words of the wake-up's message
	outages  map[string]bool   // by session
	readings map[string]Step   // by words of the reply that the reader is shown
	requests []Request
}

// StartModel starts a model with no scripts.
func StartModel(t testbed.T) *Model {
	m := &Model{scripts: map[string][]Step{}, wakes: map[string][]Step{}, outages: map[string]bool{}, readings: map[string]Step{}}
	server := httptest.NewServer(http.HandlerFunc(m.serve))
	t.Cleanup(func() {
		server.CloseClientConnections()
		server.Close()
	})
	m.URL = server.URL + "/v1"
	return m
}

var cuePattern = regexp.MustCompile(`\[script \d+\]`)

// Script returns a cue. A turn whose prompt holds it plays steps, one for each call of the model.
func (m *Model) Script(steps ...Step) (cue string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	cue = fmt.Sprintf("[script %d]", len(m.scripts))
	m.scripts[cue] = steps
	return cue
}

// Unprompted sets what is played in a session's turns that hold no cue: wake-ups and heartbeats.
func (m *Model) Unprompted(session string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.scripts[session] = steps
}

// Woken sets what is played, in any session, when a wake-up's message holds the words about.
func (m *Model) Woken(about string, steps ...Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.wakes[about] = steps
}

// GoesDown makes every later request of a session fail as in a provider's outage, however often it is tried again.
func (m *Model) GoesDown(session string) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.outages[session] = true
}

// Requests returns what the model was asked in a session, or with "" in any, oldest first. The reader's are in [Model.Readings].
func (m *Model) Requests(session string) []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.requests), func(r Request) bool { return r.Reading || session != "" && r.Session != session })
}

// record notes a request and returns the step that answers it.
func (m *Model) record(r Request) Step {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.requests = append(m.requests, r)
	if r.Reading {
		return m.read(r)
	}
	if m.outages[r.Session] {
		return Fail(http.StatusServiceUnavailable)
	}
	steps := m.scripts[cmp.Or(r.Cue, r.Session)]
	for about, woken := range m.wakes {
		if strings.Contains(r.Wake, about) {
			steps = woken
		}
	}
	if r.Step < len(steps) {
		return steps[r.Step]
	}
	return Say("ok")
}

func (m *Model) serve(w http.ResponseWriter, req *http.Request) {
	if req.Header.Get("Upgrade") != "" { // Codex then does without a WebSocket
		w.WriteHeader(http.StatusUpgradeRequired)
		return
	}
	r, err := readRequest(req)
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	answer := m.record(r)(r)
	if answer.Status != 0 {
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(answer.Status)
		fmt.Fprint(w, `{"error": {"message": "the script says to fail"}}`)
		return
	}
	w.Header().Set("Content-Type", "text/event-stream")
	stream[r.Runtime](w, answer)
}
