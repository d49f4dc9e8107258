package hooks

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"

	"kept/guest/wire"
)

// turnID derives a version 8 UUID, so that opening a commitment needs no answer and can be repeated.
func turnID(gateway, sessionKey, run string) string {
	sum := sha256.Sum256([]byte(gateway + "\x00" + sessionKey + "\x00" + run))
	sum[6] = sum[6]&0x0f | 0x80
	sum[8] = sum[8]&0x3f | 0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}

// clip fits an id to the wire. Long ids that differ stay different.
func clip(id string) string {
	if len(id) <= wire.MaxID {
		return id
	}
	sum := sha256.Sum256([]byte(id))
	mark := "~" + hex.EncodeToString(sum[:8])
	return cut(id, wire.MaxID-len(mark)) + mark
}

// cut keeps at most limit bytes of s, and no part of a character.
func cut(s string, limit int) string {
	if len(s) <= limit {
		return s
	}
	return strings.ToValidUTF8(s[:limit], "")
}

func agentName(id string) string {
	// An agent's name must leave room for its main conversation's.
	return cut(strings.ToLower(strings.TrimSpace(id)), wire.MaxID/2)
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

func agentOf(in *Envelope) string {
	inKey, _ := splitKey(in.Session)
	return cmp.Or(agentName(in.Agent), agentName(inKey), "main")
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

// mainKey is the gateway's own key for an agent's main session.
func (g *Guest) mainKey(agent string) string {
	if g.settings.GlobalScope {
		return "global"
	}
	return "agent:" + agent + ":" + g.settings.MainKey
}

// conversation names the conversation that a session belongs to.
func (g *Guest) conversation(agent, key string) string {
	if parent := g.parents.get(key); parent != nil {
		return parent.conversation
	}
	switch trigger := keyTrigger(key); {
	case trigger == wire.TriggerHeartbeat:
		return g.conversation(agent, strings.TrimSuffix(key, ":heartbeat"))
	case trigger != "" || key == "" || key == g.mainKey(agent):
		return wire.MainConversation(agent)
	}
	short := clip(key)
	if short != key {
		g.longKeys.put(short, key)
	}
	return short
}
