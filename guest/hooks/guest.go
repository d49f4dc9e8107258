// Package hooks turns OpenClaw's hooks into answers for the gateway and events for the daemon.
//
// A [Guest] is a deterministic state machine: it does no I/O, and time is an argument. Its state is
// bounded however many runs never end, and losing that state loses no commitment, because a turn's id
// follows from its hooks alone. The traces in fixtures/ are its specification.
package hooks

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"strings"

	"kept/guest/risk"
	"kept/guest/setting"
	"kept/guest/wire"
)

// Settings are the plugin's configuration and what the host knows of its gateway.
type Settings struct {
	Gateway  string `json:"gateway"`  // the gateway's id
	OpenClaw string `json:"openclaw"` // its version
	// Secret goes into a turn's id, so that nobody can test guesses at the session's key, which may hold a phone number.
	Secret string `json:"secret"`
	// MainKey and GlobalScope are OpenClaw's session.mainKey and session.scope == "global".
	MainKey            string `json:"mainKey"`
	GlobalScope        bool   `json:"globalScope"`
	ConversationAccess bool   `json:"conversationAccess"`
	// ToolOnlyChats says that OpenClaw is set so that some chats hear only the message tool.
	ToolOnlyChats bool `json:"toolOnlyChats"`
	// LedgerRoot is Kept's data directory, Home the home of the gateway's user, and StateDir OpenClaw's own directory.
	LedgerRoot string `json:"ledgerRoot"`
	Home       string `json:"home"`
	StateDir   string `json:"stateDir"`
	// Workspaces is where each agent's relative paths start, by agent. The key "" stands for the agents that are not listed.
	Workspaces map[string]string `json:"workspaces"`

	Mode            string      `json:"mode"`
	AutoCommit      bool        `json:"autoCommit"`
	CatchPromises   bool        `json:"catchPromises"`
	ChallengeClaims bool        `json:"challengeClaims"`
	Excerpts        bool        `json:"excerpts"`
	Reader          bool        `json:"reader"`
	ReadsPerDay     int         `json:"readsPerDay"`
	Agents          []string    `json:"agents"`
	ExcludeTools    []string    `json:"excludeTools"`
	Gates           []risk.Rule `json:"gates"`

	// Memory is every [Answer.Remember] so far, merged. Only a new instance needs it.
	Memory Memory `json:"memory"`
}

// Memory is what must outlast the guest. The host keeps it.
type Memory struct {
	Cursors     map[string]int64 `json:"cursors,omitempty"`     // by agent
	Generations map[string]int   `json:"generations,omitempty"` // by session
	Reads       map[string]int   `json:"reads,omitempty"`       // by the date in UTC; only the latest is kept
}

// Guest holds the state of one gateway's sessions and turns.
type Guest struct {
	settings Settings
	settles  bool // the gateway marks a run's last lifecycle event, as it has since 2026.9.6
	recorded func(agent string) bool
	excluded []*regexp.Regexp
	gates    gates

	cursors    map[string]int64
	reads      map[string]int
	sessions   recent[string, *session]
	turns      recent[turnKey, *turn]
	runs       recent[string, *turn] // by runId alone
	calls      recent[callKey, *call]
	parents    recent[string, *turn]  // by a sub-agent's sessionKey
	longKeys   recent[string, string] // sessionKeys too long for the wire, by their short form
	chats      recent[chatKey, *chat]
	wroteIn    recent[chatKey, []*chat] // by person; the latest is last
	speakers   recent[chatKey, []*turn] // the latest turns in a chat, in any session
	wakes      recent[string, *wakeOrder]
	jobs       recent[string, *job]
	setters    []*setter
	handedOver []*job     // scheduled jobs whose text waits for a heartbeat
	listing    []wire.Job // the scheduler's list, so far
	holds      holds
	spawning   *turn // the turn whose sessions_spawn is in flight
}

// New returns a guest that records nothing until it is configured.
func New() *Guest {
	return &Guest{cursors: map[string]int64{}}
}

// Configure takes [Settings] and returns a [Manifest], both as JSON. Running turns are kept.
func (g *Guest) Configure(input []byte) ([]byte, error) {
	s := Settings{Mode: "record", AutoCommit: true, CatchPromises: true, ChallengeClaims: true}
	if err := json.Unmarshal(input, &s); err != nil {
		return nil, fmt.Errorf("the plugin's settings cannot be read: %w", err)
	}
	compiled, err := compileGates(s.Gates)
	if err != nil {
		return nil, err
	}
	g.gates, g.settles = compiled, marksSettling(s.OpenClaw)
	g.recorded, g.excluded = setting.RecordedAgents(s.Agents), setting.ExcludedTools(s.ExcludeTools)
	maps.Copy(g.cursors, s.Memory.Cursors)
	if g.reads == nil {
		g.reads = s.Memory.Reads
	}
	for key, generation := range s.Memory.Generations {
		g.sessions.put(key, &session{generation: generation})
	}
	s.MainKey, s.Memory = cmp.Or(strings.ToLower(strings.TrimSpace(s.MainKey)), "main"), Memory{}
	g.settings = s
	return json.Marshal(manifest(s))
}

// Handle takes an [Envelope] and returns an [Answer], both as JSON.
func (g *Guest) Handle(input []byte) ([]byte, error) {
	var in Envelope
	if json.Unmarshal(input, &in) != nil {
		// The decoder's own message could quote a tool's arguments.
		return nil, errors.New("the envelope is not JSON of the shape that the manifest asks for")
	}
	var out Answer
	switch in.Hook {
	case "session_start":
		g.sessionStart(&in, &out)
	case "session_end":
		g.sessionEnd(&in, &out)
	case "before_prompt_build":
		g.beforePrompt(&in, &out)
	case "before_tool_call":
		g.beforeTool(&in, &out)
	case "approval":
		g.approval(&in, &out)
	case "after_tool_call":
		g.afterTool(&in, &out)
	case "tool_result":
		g.toolStreamed(&in, &out)
	case "agent_end":
		g.attemptEnded(&in, &out)
	case "lifecycle":
		g.lifecycle(&in, &out)
	case "llm_output":
		g.modelUsed(&in, &out)
		g.noteAnswers(&in)
	case "holds":
		g.holds = holds{agents: in.Arguments.Texts, at: in.At}
	case "before_agent_reply":
		g.beforeReply(&in, &out)
	case "subagent_spawned":
		g.subagentSpawned(&in)
	case "subagent_ended":
		g.subagentEnded(&in, &out)
	case "cron_changed":
		g.scheduleChanged(&in, &out)
	case "schedule":
		g.scheduleListed(&in, &out)
	case "schedule_end":
		g.listEnded(&in, &out)
	case "task":
		g.taskListed(&in, &out)
	case reminderHook:
		g.reminderLine(&in, &out)
	case withheldHook:
		g.finalWithheld(&in, &out)
	case "message_sent":
		g.messageSent(&in, &out)
	case "wake":
		g.wake(&in, &out)
	case "reading":
		g.readerAnswered(&in, &out)
	case "delivery":
		g.delivery(&in, &out)
	case "message_received":
		g.messageReceived(&in)
	case "before_dispatch":
		g.beforeDispatch(&in, &out)
	case "command":
		out.Command = g.chatCommand(&in)
	default:
		return nil, fmt.Errorf("the guest has no hook %q", clip(in.Hook))
	}
	for i := range out.Events {
		out.Events[i].At = in.At
		if essential(&out.Events[i]) {
			out.Essential = append(out.Essential, i)
		}
	}
	return json.Marshal(&out)
}

func (g *Guest) records(agent string) bool {
	return g.settings.Mode == "record" && g.recorded(agent)
}

// Warm plays one turn on a guest of its own, so that no real hook pays for first use of the code.
func Warm() {
	g := New()
	_, _ = g.Configure([]byte(`{}`))
	for _, rest := range []string{
		`"before_prompt_build","asked":true,"context":{"owed":[{"task":"t"}]}`,
		`"before_tool_call","command":"ls | wc"`, `"after_tool_call"`,
		`"agent_end","reply":"I've sent it. I'll get back to you in 5 minutes."`,
		`"lifecycle","phase":"end","settled":true`,
	} {
		_, _ = g.Handle([]byte(`{"session":"s","run":"r","tool":"exec","call":"c","hook":` + rest + `}`))
	}
}
