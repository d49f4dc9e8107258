package hooks

import (
	"cmp"
	"regexp"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/wire"
)

// After a crash OpenClaw resumes the interrupted turn, and sends its reply to whoever wrote last. If that turn was a
// wake-up, the reply would have a tag and perhaps another chat's words.
const (
	resumedSource  = "main_session_restart_recovery"
	resumedWarning = "[Kept] If the interrupted turn was a wake-up from Kept, do nothing and reply NO_REPLY: Kept will wake you again."
)

type promptBuild struct {
	runIDs
	queried
	Trigger   string `from:"context.trigger" max:"word"`
	Provider  string `from:"context.modelProviderId" max:"word"`
	Model     string `from:"context.modelId" max:"key"`
	Prompt    string `from:"event.currentUserMessage event.prompt" max:"request"`
	Harnessed bool   `from:"event.currentUserMessage event.currentUserMessageId"`

	Channel string `from:"context.channel context.messageProvider" max:"word"`
	Chat    string `from:"context.chatId context.channelId" max:"id"`
	Address string `from:"context.channelId" max:"id"` // Chat with its topic
	Account string `from:"context.accountId" max:"id"`
	Sender  string `from:"context.senderId" max:"id"`
	Owner   *bool  `from:"host.owner"`

	// Source is the tool, and SourceSession the session, for which OpenClaw wrote the prompt. A person's has neither.
	Source        string `from:"context.inputProvenance.sourceTool" max:"word"`
	SourceSession string `from:"context.inputProvenance.sourceSessionKey" max:"key"`
}

// beforePrompt runs twice for a turn's first attempt: to ask what the conversation owes, and with the
// daemon's reply. Later attempts are given the same text.
func (g *Guest) beforePrompt(in *promptBuild) {
	t := g.turn(&in.runIDs, in.Trigger)
	if t == nil && g.out.Skipped == "" {
		return
	}
	if t != nil && !t.Started() && !t.Ended() {
		g.notePrompt(t, in)
		if !in.Asked {
			g.noteSource(t, in)
			g.out.Query = g.tracker.ContextQuery(t.Turn)
			return
		}
		t.injected = g.tracker.TurnStarted(t.Turn, in.Context)
		g.takeMessages(t, in.Prompt)
		if t.Request.Resumes {
			t.injected = strings.TrimSpace(t.injected + "\n" + resumedWarning)
		}
	}
	g.out.Result = &Result{AppendSystemContext: in.runtime().spelling.Guide()}
	if t != nil {
		g.out.Result.PrependContext = t.injected
	}
}

// notePrompt takes what only the prompt's hook says of a turn.
func (g *Guest) notePrompt(t *turn, in *promptBuild) {
	t.MessageArrived(in.Prompt)
	t.channel, t.chat, t.runtime = in.Channel, in.Chat, in.runtime()
	t.noteModel(in.Provider, in.Model)
	if t.Trigger == wire.TriggerUser && in.Trigger != "" {
		t.Trigger = bounded.ID(in.Trigger) // an earlier hook could only guess
	}
	// Cron and sub-agent runs share the main conversation, but must not use up its messages.
	t.GetsMessages = t.key.session == g.mainKey(t.Agent) && t.Trigger != wire.TriggerCron
	t.BriefingStays = t.runtime.keepsInjections
	g.noteAudience(t, origin{
		session: in.Session, channel: in.Channel, account: in.Account, chat: cmp.Or(in.Address, in.Chat), sender: in.Sender,
		owner: in.Owner, relayed: in.Source+in.SourceSession != "",
	})
	t.Request.Resumes = in.Source == resumedSource
}

// preamble is what OpenClaw puts before a person's words in a prompt: the time, and blocks about the chat.
var preamble = regexp.MustCompile("(?s)^(?:\\s*(?:\\[\\w{3} \\d{4}-[^\\]\\n]*\\]|[^\\n]*(?:⟦openclaw:ctx⟧|\\(untrusted[^\\n]*)\\n(?:```.*?```|.*?\\n\\n)))+")

func withoutPreamble(prompt string) string {
	return preamble.ReplaceAllString(prompt, "")
}
