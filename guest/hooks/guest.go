// Package hooks is the adapter for OpenClaw. It turns the gateway's hooks into calls of a [tracker.Tracker], and answers
// the gateway. All that Kept's guest knows of OpenClaw's hooks, session keys and habits is here.
//
// A [Guest] is a deterministic state machine: it does no I/O, and time is an argument. Its memory is bounded however
// many runs never end. The traces in fixtures/ are its specification.
package hooks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/risk"
	"kept/guest/setting"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// Settings are the plugin's configuration and what the host knows of its gateway.
type Settings struct {
	Gateway  string `json:"gateway"`  // the gateway's id
	OpenClaw string `json:"openclaw"` // its version
	// Secret goes into a turn's id, so that nobody can test guesses at the session's key, which may contain a phone number.
	Secret string `json:"secret"`
	// MainKey and GlobalScope are OpenClaw's session.mainKey and session.scope == "global".
	MainKey            string `json:"mainKey"`
	GlobalScope        bool   `json:"globalScope"`
	ConversationAccess bool   `json:"conversationAccess"`
	// ToolOnlyChats says that OpenClaw is set so that some chats get only what the message tool sends.
	ToolOnlyChats bool `json:"toolOnlyChats"`
	// QuietGroups says, by channel, whether OpenClaw lets a message in a group go unanswered. The key "" stands for the others.
	QuietGroups map[string]bool `json:"quietGroups"`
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
	ReaderModel     string      `json:"readerModel"`
	Agents          []string    `json:"agents"`
	ExcludeTools    []string    `json:"excludeTools"`
	Gates           []risk.Rule `json:"gates"`

	// Memory is every [Answer.Remember] so far, merged. Only a new instance needs it.
	Memory Memory `json:"memory"`
}

// Memory is what must outlast the guest. The host stores it.
type Memory = tracker.Memory

// Guest is the state of one gateway.
type Guest struct {
	tracker  *tracker.Tracker
	settings Settings
	settles  bool // the gateway marks a run's last lifecycle event, as it has since 2026.9.6
	recorded func(agent string) bool

	sessions bounded.Map[string, *session]
	turns    bounded.Map[turnKey, *turn]
	runs     bounded.Map[string, *turn] // by runId alone
	calls    bounded.Map[callKey, *call]
	parents  bounded.Map[string, *turn]  // by a sub-agent's sessionKey
	longKeys bounded.Map[string, string] // sessionKeys too long for the wire, by their short form
	chats    bounded.Map[chatKey, *chat]
	wroteIn  bounded.Map[chatKey, []*chat] // by person; the latest is last
	speakers bounded.Map[chatKey, []*turn] // the latest turns in a chat, in any session
	wakes    bounded.Map[string, *tracker.WakeOrder]
	spawning *turn // the turn whose sessions_spawn is in flight

	inbound []*inbound // oldest first
	sweptAt int64      // when the next sweep of them was asked for, or 0

	scheduled  bounded.Map[string, *scheduledJob]
	setters    []*setter
	handedOver []*scheduledJob // those whose text waits for a heartbeat
	listing    []wire.Job      // the scheduler's list, so far

	// The time of the hook that is being handled, in Unix milliseconds, and its answer so far.
	now int64
	out Answer
}

// hooks is every hook that the guest takes. A handler's argument says which fields the host copies; see [Manifest].
var hooks = map[string]hook{
	"session_start":       on((*Guest).sessionStart),
	"session_end":         on((*Guest).sessionEnd),
	"message_received":    on((*Guest).messageReceived),
	"before_dispatch":     on((*Guest).beforeDispatch),
	"before_agent_reply":  on((*Guest).beforeAgentReply),
	"before_prompt_build": on((*Guest).beforePrompt),
	"before_tool_call":    on((*Guest).beforeTool),
	"tool_result":         on((*Guest).toolStreamed),
	"after_tool_call":     on((*Guest).afterTool),
	"llm_output":          on((*Guest).modelAnswered),
	"agent_end":           on((*Guest).attemptEnded),
	"lifecycle":           on((*Guest).lifecycle),
	"message_sent":        on((*Guest).messageSent),
	"message_processed":   on((*Guest).messageProcessed),
	"plan":                on((*Guest).planChanged),
	"subagent_spawned":    on((*Guest).subagentSpawned),
	"subagent_ended":      on((*Guest).subagentEnded),
	"cron_changed":        on((*Guest).scheduleChanged),

	// The loader makes these itself.
	"approval":     on((*Guest).approvalDecided),
	"command":      on((*Guest).chatCommand),
	"delivery":     on((*Guest).delivered),
	"holds":        on((*Guest).budgetsSpent),
	"reading":      on((*Guest).readerAnswered),
	"schedule":     on((*Guest).scheduleListed),
	"schedule_end": on((*Guest).listEnded),
	"task":         on((*Guest).taskListed),
	"wake":         on((*Guest).wake),
	withheldHook:   on((*Guest).finalWithheld),
	unsentHook:     on((*Guest).answerUnsent),
	resendHook:     on((*Guest).resendDue),
	sweepHook:      on((*Guest).sweep),
	reminderHook:   on((*Guest).reminderLine),
}

// New returns a guest that records nothing until it is configured.
func New() *Guest {
	return &Guest{tracker: tracker.New()}
}

// Configure takes [Settings] and returns a [Manifest], both as JSON. Running turns go on.
func (g *Guest) Configure(input []byte) ([]byte, error) {
	if err := g.configure(input); err != nil {
		return nil, err
	}
	return json.Marshal(manifest(g.settings))
}

func (g *Guest) configure(input []byte) error {
	s := Settings{Mode: "record", AutoCommit: true, CatchPromises: true, ChallengeClaims: true}
	if err := json.Unmarshal(input, &s); err != nil {
		return fmt.Errorf("the plugin's settings cannot be read: %w", err)
	}
	err := g.tracker.Configure(tracker.Settings{
		Gateway: s.Gateway, Secret: s.Secret, Recording: s.Mode == "record",
		AutoCommit: s.AutoCommit, CatchPromises: s.CatchPromises, ChallengeClaims: s.ChallengeClaims, Excerpts: s.Excerpts,
		Reader: s.Reader, ReadsPerDay: s.ReadsPerDay, ReaderModel: strings.TrimSpace(s.ReaderModel),
		ExcludeTools: s.ExcludeTools, Gates: s.Gates, TrimPrompt: withoutPreamble,
	}, s.Memory)
	if err != nil {
		return err
	}
	s.MainKey, s.Memory = cmp.Or(strings.ToLower(strings.TrimSpace(s.MainKey)), "main"), Memory{}
	g.settings, g.settles, g.recorded = s, marksSettling(s.OpenClaw), setting.RecordedAgents(s.Agents)
	return nil
}

// Handle takes an envelope and returns an [Answer], both as JSON with no space between its tokens. An envelope has the
// name of its hook as "hook", the time as "at", and the fields that the [Manifest] lists for that hook.
func (g *Guest) Handle(envelope []byte) ([]byte, error) {
	// Searching saves a second decoding. No text can match, since the quotes in a text are escaped.
	_, rest, _ := bytes.Cut(envelope, []byte(`"hook":"`))
	name, _, _ := bytes.Cut(rest, []byte(`"`))
	h, known := hooks[string(name)]
	if !known {
		return nil, fmt.Errorf("the guest has no hook %q", bounded.ID(string(name)))
	}
	g.out = Answer{}
	if err := h.handle(g, envelope); err != nil {
		return nil, err
	}
	tracked := g.tracker.Flush()
	g.out.Events, g.out.Remember = tracked.Events, tracked.Remember
	for i := range g.out.Events {
		if essential(&g.out.Events[i]) {
			g.out.Essential = append(g.out.Essential, i)
		}
	}
	return json.Marshal(&g.out)
}

func (g *Guest) records(agent string) bool {
	return g.settings.Mode == "record" && g.recorded(agent)
}

// within reports whether less than ms have passed since a time. The time 0 stands for never.
func (g *Guest) within(since, ms int64) bool {
	return since != 0 && g.now >= since && g.now-since < ms
}

// Warm plays one turn on a guest of its own, so that no real hook pays for first use of the code.
func Warm() {
	g := New()
	_ = g.configure([]byte(`{}`))
	for _, rest := range []string{
		`"message_received"`, `"before_dispatch"`, `"before_agent_reply"`,
		`"before_prompt_build","asked":true,"context":{"owed":[{"task":"t"}]}`,
		`"before_tool_call","command":"ls | wc"`, `"after_tool_call"`, `"llm_output"`,
		`"agent_end","reply":"I've sent it. I'll get back to you in 5 minutes."`,
		`"lifecycle","phase":"end","settled":true`, `"message_sent"`, `"message_processed"`,
	} {
		_, _ = g.Handle([]byte(`{"session":"s","run":"r","tool":"exec","call":"c","hook":` + rest + `}`))
	}
}
