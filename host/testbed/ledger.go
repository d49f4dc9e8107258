package testbed

import (
	"encoding/json"
	"strings"
	"time"
)

// Commitment is one row of `ledgerd list --json`.
type Commitment struct {
	ID            string
	Obligor       string
	Requester     string
	Conversation  string
	Folder        string
	Task          string
	Origin        string
	State         string
	Verdict       string
	Deadline      time.Time
	FirstDeadline time.Time
}

// Commitments returns every commitment, live or closed.
func (d *Daemon) Commitments(t T) []Commitment {
	t.Helper()
	var all []Commitment
	d.JSON(t, &all, "list", "--all")
	return all
}

// Commitment returns the commitment with that id.
func (d *Daemon) Commitment(t T, id string) Commitment {
	t.Helper()
	for _, c := range d.Commitments(t) {
		if c.ID == id {
			return c
		}
	}
	t.Fatalf("the ledger has no commitment %s", id)
	return Commitment{}
}

// WaitState returns the commitment with that id once it is in state.
func (d *Daemon) WaitState(t T, id, state string) (c Commitment) {
	t.Helper()
	Wait(t, id+" to be "+state, func() bool {
		c = d.Commitment(t, id)
		return c.State == state
	})
	return c
}

// Entry is one line of `ledgerd log --json`.
type Entry struct {
	Seq                               uint64
	At                                time.Time
	Kind, Actor, Identity             string
	Conversation, Commitment, Turn    string
	Trigger, Tool, Outcome, Cause     string
	Obligor, Alert, Boot, Wake, Model string
	Rereading                         bool
	Spent                             struct{ For string }
	// Line is the whole entry as it was printed.
	Line string `json:"-"`
}

// Entries returns the whole ledger, in order.
func (d *Daemon) Entries(t T) []Entry {
	t.Helper()
	var all []Entry
	for line := range strings.Lines(d.Run(t, "log", "--all", "--json")) {
		e := Entry{Line: line}
		Check(t, json.Unmarshal([]byte(line), &e))
		all = append(all, e)
	}
	return all
}
