// Package party names those who can owe or ask for work: agents, queues and the operator.
//
// An agent belongs to a site, which is the name of its gateway's token, and is called "main@office". The
// site of the daemon's own agent.token has no name, so a single gateway's agents are just "main".
package party

import (
	"strings"

	"github.com/google/uuid"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/text/display"
)

// Parties that are not agents.
const (
	Operator = "operator"
	Watchdog = "watchdog"
	// Member is somebody in a chat other than the owner. Who they are is no part of the ledger.
	Member = "chat:member"
)

// HomeSite is what other sites call the one without a name.
const HomeSite = "local"

// General is the queue that always exists and is open to all.
const General = "general"

const (
	queuePrefix   = "queue:"
	triggerPrefix = "trigger:"
)

// Fold is the one spelling of an agent's id or a queue's name.
func Fold(name string) string {
	return strings.ToLower(strings.TrimSpace(name))
}

// Agent is the full name of the agent that a caller at site calls name.
func Agent(name, site string) (string, error) {
	local, at, qualified := strings.Cut(Fold(name), "@")
	switch {
	case local == "" || (qualified && at == ""):
		return "", refusal.New(refusal.InvalidArgument, `an agent's id is needed, such as "main"`)
	case len(name) > wire.MaxID:
		return "", refusal.New(refusal.InvalidArgument, "an agent's id is at most %d bytes; this one has %d", wire.MaxID, len(name))
	case strings.ContainsFunc(local+at, display.Unsafe) || hasPrefix(local):
		return "", refusal.New(refusal.InvalidArgument, `%s is not an agent's id; write one such as "main"`, display.Quote(name, 80))
	case qualified:
		site = at
	}
	if site != "" && site != HomeSite {
		return local + "@" + site, nil
	}
	if local == Operator || local == Watchdog { // an agent may bear these names, but not pass for them
		return local + "@" + HomeSite, nil
	}
	return local, nil
}

// Own is [Agent] for a caller that speaks as the agent, which it may do only at its own site.
func Own(name, site string) (string, error) {
	agent, err := Agent(name, site)
	if err == nil && Site(agent) != site {
		return "", refusal.New(refusal.Unauthorized, "%s is another gateway's agent, and this token cannot act for it", agent)
	}
	return agent, err
}

// Site is the site of an agent.
func Site(agent string) string {
	if _, site, _ := strings.Cut(agent, "@"); site != HomeSite {
		return site
	}
	return ""
}

// Local is an agent's id in its own gateway.
func Local(agent string) string {
	local, _, _ := strings.Cut(agent, "@")
	return local
}

// Main is the conversation of an agent's main session. Other parties have none.
func Main(party string) string {
	if !IsAgent(party) {
		return ""
	}
	return wire.MainConversation(Local(party))
}

// Queue is the holder of a queue's unclaimed work.
func Queue(name string) string {
	return queuePrefix + name
}

// AsQueue returns the name of the queue that party is, if it is one.
func AsQueue(party string) (string, bool) {
	return strings.CutPrefix(party, queuePrefix)
}

// Trigger is the requester of work that a turn took on by itself: "trigger:user", "trigger:cron".
func Trigger(name string) string {
	return triggerPrefix + name
}

func hasPrefix(party string) bool {
	return strings.HasPrefix(party, queuePrefix) || strings.HasPrefix(party, triggerPrefix) || party == Member
}

// IsAgent reports whether party is not a queue, a trigger, the daemon or a person.
func IsAgent(party string) bool {
	return party != "" && party != Operator && party != Watchdog && !hasPrefix(party)
}

// Channel is the name of the channel on which party is given work.
func Channel(party string) string {
	return "work/" + strings.TrimPrefix(party, queuePrefix)
}

// ChannelID is the id of the channel called name. It is derived, so it is the same in every ledger.
func ChannelID(name string) string {
	return uuid.NewSHA1(uuid.NameSpaceURL, []byte("casehub://channel/"+name)).String()
}
