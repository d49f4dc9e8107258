package hooks

import (
	"cmp"

	"kept/guest/effect"
	"kept/guest/tracker"
	"kept/guest/wire"
)

type callKey struct{ turn, call string }

// call is one tool call of one turn.
type call struct {
	*tracker.Call
	streamed *streamedResult
}

// call returns the call that a hook is about, and makes it if it is new.
func (g *Guest) call(t *turn, in *toolCall) *call {
	if c := g.calls.Get(callKey{t.ID, in.Call}); c != nil && c.Name == in.Tool {
		return c
	}
	return g.newCall(t, in)
}

func (g *Guest) newCall(t *turn, in *toolCall) *call {
	c := &call{Call: g.tracker.NewCall(in.Call, tracker.Tool{
		Name: in.Tool, OtherNames: in.otherNames(), Class: in.class(), Own: effect.OwnTool(in.Tool),
		Replies: t.speaksHere(in) || t.IsWake() && in.hasNoTarget(),
	})}
	g.calls.Put(callKey{t.ID, in.Call}, c)
	return c
}

// toolTurn is [Guest.turn] for a hook that must also name its call.
func (g *Guest) toolTurn(in *callIDs) *turn {
	if in.Call != "" {
		return g.turn(&in.runIDs, "")
	}
	if g.records(in.agent()) {
		g.out.Skipped = "toolCallId"
	}
	return nil
}

type toolRequest struct {
	toolCall
	pathArguments
	Arguments Texts `from:"event.params" max:"arguments" if:"gates"`
	// PutOff says that the host has let the call run already, since none of its texts was urgent.
	PutOff bool

	// The time that the call says it may take.
	Timeout        float64 `from:"event.params.timeout"`
	TimeoutSeconds float64 `from:"event.params.timeoutSeconds"`
	TimeoutMs      float64 `from:"event.params.timeoutMs"`

	// Who asked for the turn.
	Chat    string `from:"context.channelId" max:"id"`
	Channel string `from:"context.requester.channel" max:"word"`
	Account string `from:"context.requester.accountId" max:"id"`
	Sender  string `from:"context.requester.senderId" max:"id"`
	Owner   *bool  `from:"context.requester.senderIsOwner"`
}

func (g *Guest) beforeTool(in *toolRequest) {
	if r := g.translate(&in.callIDs); isShell(in.Tool) {
		in.Timeout *= r.shellTimeoutMs
	}
	t := g.toolTurn(&in.callIDs)
	var c *call
	if t != nil {
		g.noteRequester(t, in)
		g.noteMissedStart(t)
		g.failPatch(t, in.Call)
		c = g.beginCall(t, in)
		if reason := cmp.Or(t.messageRefusal(in), t.challengeRefusal(in), g.spawnRefusal(t, in)); reason != "" {
			g.out.Result = refuse(reason)
		}
	}
	if g.out.Result == nil {
		g.out.Result = g.guardDataDir(in)
	}
	if g.out.Result == nil {
		g.out.Result = g.gate(in)
	}
	switch blocked := g.out.Result != nil && g.out.Result.Block; {
	case t == nil:
	case !blocked:
		g.out.Announce = c.Announcement(t.Turn)
	case t.runtime.dropsFailures:
		g.failCall(t, in.Call)
	}
}

// noteRequester takes what a call's hook says of its turn. Without conversation access no earlier hook has said it.
func (g *Guest) noteRequester(t *turn, in *toolRequest) {
	t.chat = cmp.Or(t.chat, in.Chat)
	if t.chat == "heartbeat" && t.Trigger == wire.TriggerUser {
		t.Trigger = wire.TriggerHeartbeat
	}
	g.noteAudience(t, origin{session: in.Session, channel: in.Channel, account: in.Account, chat: in.Chat, sender: in.Sender, owner: in.Owner})
	// Only a wrapper's hook names the requester, so the call inside it goes by that.
	if in.Owner != nil {
		t.Owner = *in.Owner
	}
}

func (g *Guest) beginCall(t *turn, in *toolRequest) *call {
	c := g.call(t, &in.toolCall)
	if c.Ended() { // some models number their calls afresh in each step
		c = g.newCall(t, &in.toolCall)
	}
	if c.Requested() {
		return c
	}
	if in.Tool == effect.Spawn {
		g.spawning = t
	}
	if in.Tool == effect.Patch && t.runtime.dropsFailures {
		t.patching = in.Call
	}
	g.beginSetting(t, &in.toolCall)
	g.tracker.CallRequested(t.Turn, c.Call, millis(max(in.Timeout, in.TimeoutSeconds*1000, in.TimeoutMs)))
	return c
}

// messageRefusal stops a call of the message tool that would show a tag or, in a wake-up, reach the wrong chat.
func (t *turn) messageRefusal(in *toolRequest) string {
	switch {
	case in.Tool == "message" && tracker.FindTags(in.Reply) != nil:
		return "a [[kept: …]] tag belongs only at the end of a wake-up's own reply. Send the message without it."
	case t.IsWake() && in.hasNoTarget() && !t.lastChat.Same(t.Audience):
		return "with no target it would go to whoever wrote last, who is not the one waiting. " +
			"Put the words in your reply instead, and Kept delivers them."
	}
	return ""
}

func (t *turn) challengeRefusal(in *toolRequest) string {
	if !t.Wake.Challenge || t.speaksHere(&in.toolCall) {
		return ""
	}
	class := in.class()
	if in.Tool == effect.Patch {
		class = effect.OfPatch(cmp.Or(in.Patch, in.Command))
	}
	return t.ChallengeRefusal(class)
}

func (g *Guest) spawnRefusal(t *turn, in *toolRequest) string {
	if !effect.Is(in.Tool, effect.Spawn) {
		return ""
	}
	return g.tracker.SpawnRefusal(t.Turn)
}
