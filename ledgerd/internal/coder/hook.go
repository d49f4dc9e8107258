package coder

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"kept/ledgerd/internal/coder/hookcall"
)

// hook is a hook's payload. The two programs spell nearly all of it alike. A field of another type than here is left empty.
type hook struct {
	Event      string `json:"hook_event_name"`
	Session    string `json:"session_id"`
	Transcript string `json:"transcript_path"`
	Directory  string `json:"cwd"`
	Model      string `json:"model"`
	PromptID   string `json:"prompt_id"` // Claude Code's id of a turn
	TurnID     string `json:"turn_id"`   // Codex's

	Source string `json:"source"` // of a session's start
	Reason string `json:"reason"` // of its end
	Prompt string `json:"prompt"`
	Reply  string `json:"last_assistant_message"`

	toolCall
	Batch []toolCall `json:"tool_calls"`

	// Child is set in a sub-agent's hooks. Its type is empty for the run that compacts a session.
	Child           string `json:"agent_id"`
	ChildType       string `json:"agent_type"`
	ChildTranscript string `json:"agent_transcript_path"`

	// What Claude Code has left running at Stop. Codex gives neither list.
	Tasks *[]struct{ ID string } `json:"background_tasks"`
	Crons *[]cron                `json:"session_crons"`

	request hookcall.Request
	// abandoned is not nil once the hook has stopped waiting, so that nobody will get the answer.
	abandoned func() error
}

type toolCall struct {
	Tool       string          `json:"tool_name"`
	Call       string          `json:"tool_use_id"`
	Input      json.RawMessage `json:"tool_input"`
	Response   json.RawMessage `json:"tool_response"`
	Error      string          `json:"error"`
	Interrupt  bool            `json:"is_interrupt"`
	DurationMs float64         `json:"duration_ms"`
}

func (in *hook) turnID() string {
	return cmp.Or(in.PromptID, in.TurnID)
}

// variable returns a value of an environment.
func variable(environment []string, name string) string {
	if i := slices.IndexFunc(environment, func(v string) bool { return strings.HasPrefix(v, name+"=") }); i >= 0 {
		return environment[i][len(name)+1:]
	}
	return ""
}

// decode returns as much of a T as the JSON has.
func decode[T any](text []byte) (value T) {
	_ = json.Unmarshal(text, &value) // each tool has a shape of its own
	return value
}

// Answer is what a hook prints. The zero Answer changes nothing.
type Answer struct {
	// Decision is "block" to send the model back at Stop, with Reason.
	Decision string `json:"decision,omitempty"`
	Reason   string `json:"reason,omitempty"`
	// ForPerson is shown, and not sent to the model.
	ForPerson string      `json:"systemMessage,omitempty"`
	ForEvent  eventAnswer `json:"hookSpecificOutput,omitzero"`
}

type eventAnswer struct {
	Event   string `json:"hookEventName"`
	Context string `json:"additionalContext,omitempty"`
	// Permission is deny or ask.
	Permission string `json:"permissionDecision,omitempty"`
	Reason     string `json:"permissionDecisionReason,omitempty"`
}

func (in *hook) addToPrompt(text string) Answer {
	if text == "" {
		return Answer{}
	}
	return Answer{ForEvent: eventAnswer{Event: in.Event, Context: text}}
}

func (in *hook) permit(permission, reason string) Answer {
	return Answer{ForEvent: eventAnswer{Event: in.Event, Permission: permission, Reason: reason}}
}
