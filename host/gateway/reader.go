package gateway

import (
	"encoding/json"
	"slices"
	"strings"

	"kept/guest/reading"
)

// Reads sets the answer to Kept's reader, for a reply that holds the words about.
func (m *Model) Reads(about string, step Step) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.readings[about] = step
}

// Readings returns what Kept's reader has asked, oldest first.
func (m *Model) Readings() []Request {
	m.mu.Lock()
	defer m.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(m.requests), func(r Request) bool { return !r.Reading })
}

// Question is what the reader is shown in a request that is a Reading.
func (r Request) Question() (q reading.Question) {
	_ = json.NewDecoder(strings.NewReader(r.Prompt[max(0, strings.Index(r.Prompt, "{")):])).Decode(&q) // any other has none
	return q
}

// read answers the reader. With no script it changes nothing that grammar would decide: it finds nothing in small talk,
// and gives any other turn an answer that cannot be taken.
func (m *Model) read(r Request) Step {
	q := r.Question()
	for about, step := range m.readings {
		if strings.Contains(q.Reply, about) {
			return step
		}
	}
	found := reading.ByGrammar(q.Progress + "\n\n" + q.Reply)
	if q.Woken || len(q.Calls) > 0 || found.Promises != nil || found.Claims != nil || found.Admits {
		return Say("I leave this one to grammar.")
	}
	return Say("{}")
}
