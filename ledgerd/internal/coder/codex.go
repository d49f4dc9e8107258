package coder

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"kept/guest/observed"
	"kept/guest/tracker"
	"kept/guest/wire"
	"kept/ledgerd/internal/coder/hookcall"
)

var codex = program{
	name:          hookcall.Codex,
	events:        commonEvents,
	wakesInPublic: true,
	readLine:      readCodexLine,
	attended:      func(s *session) bool { return slices.Contains(personsTriggers, s.transcript.trigger) },
	wake:          wakeCodex,
	ask:           askCodex,
}

// personsTriggers is what starts a turn in a window. Under `codex exec` it is exec.
var personsTriggers = []string{"user", "queue"}

type codexUsage struct {
	Input      float64 `json:"input_tokens"` // with the cached ones
	Output     float64 `json:"output_tokens"`
	CacheRead  float64 `json:"cached_input_tokens"`
	CacheWrite float64 `json:"cache_write_input_tokens"`
}

func (u codexUsage) wire() wire.Usage {
	return wire.Usage{Input: max(u.Input-u.CacheRead-u.CacheWrite, 0), Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}

type codexLine struct {
	Type    string
	Payload struct {
		Type        string
		Thread      string `json:"thread_id"`
		Turn        string `json:"turn_id"`
		Response    string `json:"response_id"`
		Call        string `json:"call_id"`
		Output      json.RawMessage
		Error       any
		Usage       codexUsage
		Attribution struct {
			Trigger string `json:"turn_trigger"`
		} `json:"turn_attribution"`
		Item struct {
			Type, ID, Status string
			ExitCode         json.RawMessage `json:"exit_code"`
		}
	}
}

func readCodexLine(t *transcript, text []byte) {
	line := decode[codexLine](text)
	switch p := &line.Payload; {
	case line.Type == "token_usage_record" && p.Thread == t.thread: // a sub-agent's file may begin with its parent's history
		t.count(p.Response, p.Usage.wire())
	case p.Type == "task_started":
		t.trigger = p.Attribution.Trigger
	case p.Type == "task_complete" && p.Error != nil:
		t.failedTurn = p.Turn
	case p.Type == "item_completed" && p.Item.Type == "CommandExecution":
		t.noteCall(p.Item.ID, exited(string(p.Item.ExitCode)))
	case p.Type == "item_completed" && (p.Item.Status == "failed" || p.Item.Status == "declined"):
		t.noteCall(p.Item.ID, callEnd{outcome: observed.Failed})
	case strings.HasSuffix(p.Type, "_call_output") && t.calls[p.Call].outcome == "":
		t.noteCall(p.Call, callEnd{outcome: outcomeOfOutput(p.Output)})
	}
}

// outcomeOfOutput is for a call of which the transcript has only what the model was told.
func outcomeOfOutput(output []byte) observed.Outcome {
	header, _, _ := strings.Cut(decode[string](output), "\nOutput:")
	switch {
	case strings.Contains(header, "Process running with session ID"):
		return observed.Running
	case strings.HasPrefix(header, "apply_patch verification failed"):
		return observed.Failed
	}
	return observed.Unknown
}

func wakeCodex(ctx context.Context, environment []string, sessionID, message string) error {
	if said, err := command(ctx, environment, "codex", "queue", "--thread="+sessionID, "--message="+message).CombinedOutput(); err != nil {
		return fmt.Errorf("codex queue: %w: %.300s", err, said)
	}
	return nil
}

// bareCodex turns off what Codex would add to the reader's question: its hooks, its tools and 32 KB of instructions.
var bareCodex = []string{
	"features={hooks=false,shell_tool=false,multi_agent=false,view_image=false,apps=false,plugins=false}", "web_search=disabled", "notify=[]",
	"include_environment_context=false", "include_permissions_instructions=false", "skills.include_instructions=false", "project_doc_max_bytes=0",
}

func askCodex(ctx context.Context, environment []string, model, instructions, question string) (tracker.ReaderAnswer, error) {
	// The question has tools' results, which may be anyone's words. So the reader gets none of the person's MCP servers.
	servers, err := command(ctx, environment, "codex", "mcp", "list", "--json", "--disable", "plugins").Output()
	if err != nil {
		return tracker.ReaderAnswer{}, fmt.Errorf("codex mcp list: %w", err)
	}
	quoted, _ := json.Marshal(instructions) // a string of JSON is one of TOML too
	settings := append(slices.Clone(bareCodex), "instructions="+string(quoted))
	for _, server := range decode[[]struct{ Name string }](servers) {
		settings = append(settings, "mcp_servers."+server.Name+".enabled=false")
	}
	args := []string{"codex", "exec", "--json", "--ephemeral", "--skip-git-repo-check", "--sandbox", "read-only"}
	for _, setting := range settings {
		args = append(args, "-c", setting)
	}
	if model != "" {
		args = append(args, "--model="+model)
	}
	cmd := command(ctx, environment, append(args, "-")...)
	cmd.Stdin = strings.NewReader(question)
	out, err := cmd.Output()
	if err != nil {
		return tracker.ReaderAnswer{}, fmt.Errorf("codex exec: %w", err)
	}
	var answer tracker.ReaderAnswer
	for line := range bytes.Lines(out) {
		event := decode[struct {
			Type  string
			Usage codexUsage
			Item  struct{ Type, Text string }
		}](line)
		if event.Item.Type == "agent_message" {
			answer.Text = event.Item.Text
		}
		if event.Type == "turn.completed" {
			answer.Usage = event.Usage.wire()
		}
	}
	return answer, nil
}
