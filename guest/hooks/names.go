package hooks

import (
	"cmp"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/wire"
)

func agentName(id string) string {
	// An agent's name must leave room for its main conversation's.
	return bounded.Text(strings.ToLower(strings.TrimSpace(id)), wire.MaxID/2)
}

// splitKey takes a sessionKey of the form agent:<agent>:<rest> apart. Any other is all rest.
func splitKey(key string) (agent, rest string) {
	if tail, ok := strings.CutPrefix(key, "agent:"); ok {
		if agent, rest, ok = strings.Cut(tail, ":"); ok {
			return agent, rest
		}
	}
	return "", key
}

// agentOf returns the agent that a hook names, or else the one in its sessionKey.
func agentOf(named, sessionKey string) string {
	inKey, _ := splitKey(sessionKey)
	return cmp.Or(agentName(named), agentName(inKey), "main")
}

// keyTrigger tells what starts the runs of a session that no person talks in, and is empty for the others.
func keyTrigger(key string) string {
	_, rest := splitKey(key)
	switch kind, _, _ := strings.Cut(rest, ":"); {
	case kind == rest:
		return ""
	case kind == "cron":
		return wire.TriggerCron
	case kind == "hook":
		return wire.TriggerWebhook
	case kind == "subagent":
		return wire.TriggerSubagent
	case strings.HasSuffix(rest, ":heartbeat"):
		return wire.TriggerHeartbeat
	}
	return ""
}

// isIncognito reports whether OpenClaw stores nothing of a session.
func isIncognito(key string) bool {
	return strings.Contains(key, "incognito-")
}

// mainKey is the gateway's own key for an agent's main session.
func (g *Guest) mainKey(agent string) string {
	if g.settings.GlobalScope {
		return "global"
	}
	return "agent:" + agent + ":" + g.settings.MainKey
}

// conversation names the conversation that a session belongs to.
func (g *Guest) conversation(agent, key string) string {
	if parent := g.parents.Get(key); parent != nil {
		return parent.Conversation
	}
	switch trigger := keyTrigger(key); {
	case trigger == wire.TriggerHeartbeat:
		return g.conversation(agent, strings.TrimSuffix(key, ":heartbeat"))
	case trigger != "" || key == "" || key == g.mainKey(agent):
		return wire.MainConversation(agent)
	}
	short := bounded.ID(key)
	if short != key {
		g.longKeys.Put(short, key)
	}
	return short
}
