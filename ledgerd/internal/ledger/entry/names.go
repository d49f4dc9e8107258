package entry

import (
	"bytes"
	"iter"
	"regexp"
	"strings"
)

// A conversation's name may hold a chat's id or a phone number, as in agent:main:whatsapp:direct:+15550100. So may
// the other ids that a gateway makes up. A stored entry holds a stand-in for each, and the name itself is a [Text].

const (
	standInMark   = "~"
	standInDigits = 32
)

// StandIn is the placeholder that entries contain instead of the name t. It is a hash of the name with t's salt. The salt is in
// no receipt and no export, so a guess at the name cannot be checked from those.
func (t Text) StandIn() string {
	return standInMark + string(t.Ref()[:standInDigits])
}

// IsStandIn reports whether a field of a stored entry holds a stand-in. Before format 3 it held the name itself.
func IsStandIn(field string) bool {
	return len(field) == len(standInMark)+standInDigits && strings.HasPrefix(field, standInMark)
}

// StandInsIn yields the stand-ins in an entry's bytes, with no need to decode them.
func StandInsIn(stored []byte) iter.Seq[string] {
	return func(yield func(string) bool) {
		for part := range bytes.SplitSeq(stored, []byte(`"`+standInMark)) {
			if len(part) > standInDigits && part[standInDigits] == '"' && !yield(standInMark+string(part[:standInDigits])) {
				return
			}
		}
	}
}

var mainConversation = regexp.MustCompile(`^agent:[^:]+:main$`)

// NamesNobody reports whether a conversation's name says no more than the agent's id, and so needs no stand-in.
func NamesNobody(conversation string) bool {
	return conversation == "" || mainConversation.MatchString(conversation)
}

// Names returns the fields of e that may name a chat or a person, the conversation first.
func (e *Entry) Names() []*string {
	names := []*string{&e.Conversation, &e.Session, &e.Run}
	if e.Job != nil {
		names = append(names, &e.Job.Ref)
	}
	return names
}
