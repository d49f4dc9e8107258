package entry

import (
	"bytes"
	"cmp"
	"encoding/json"
	"time"
)

// This file reads entries of formats 1 and 2, which stay in a ledger for ever. Fields are only ever added, so such an
// entry decodes like any other, and only a missing field needs code. fixtures/format has a ledger of each release.
//
// Other older data is upgraded once, and no rule sees it: the views by view.Upgrade, PostgreSQL's tables by
// pgstore/migrations, a backup by backup.Load, and a receiver's cursor by alert.Outbox.Register.

// GateRules returns the rules of the gate that a [GateOpened] entry opens. Before format 3 there was one, in Steps, and
// a rule that asked only a person was left out.
func (e *Entry) GateRules() []Steps {
	switch {
	case e.Rules != nil:
		return e.Rules
	case e.Steps != nil:
		return []Steps{*e.Steps}
	}
	return []Steps{{Person: true}}
}

// DigestSpan is how much time a daily digest covers. Format 1 does not say, and it was always a day.
func (e *Entry) DigestSpan() time.Duration {
	return cmp.Or(time.Duration(e.DurationMs)*time.Millisecond, 24*time.Hour)
}

// SpellsOut returns a test of whether an entry's stored bytes contain a conversation's name. Before format 3 they
// did, where they now contain a stand-in.
func SpellsOut(conversation string) func(stored []byte) bool {
	name, _ := json.Marshal(conversation) // a string always encodes
	field := append([]byte(`"conversation":`), name...)
	return func(stored []byte) bool { return bytes.Contains(stored, field) }
}
