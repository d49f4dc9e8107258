package coder

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"kept/guest/tracker"
	"kept/guest/wire"
	"kept/ledgerd/internal/coder/hookcall"
)

var claudeCode = program{
	name:           hookcall.ClaudeCode,
	events:         slices.Concat(commonEvents, []string{"PostToolUseFailure", "PostToolBatch", "StopFailure"}),
	hooksTellAll:   true,
	canAsk:         true,
	folderVariable: "CLAUDE_PROJECT_DIR",
	readLine:       readClaudeLine,
	attended:       func(s *session) bool { return variable(s.Environment, "CLAUDE_CODE_SESSION_ATTENDED") == "1" },
	wake:           wakeClaude,
	ask:            askClaude,
}

type claudeUsage struct {
	Input      float64 `json:"input_tokens"`
	Output     float64 `json:"output_tokens"`
	CacheRead  float64 `json:"cache_read_input_tokens"`
	CacheWrite float64 `json:"cache_creation_input_tokens"`
}

func (u claudeUsage) wire() wire.Usage {
	return wire.Usage{Input: u.Input, Output: u.Output, CacheRead: u.CacheRead, CacheWrite: u.CacheWrite}
}

// readClaudeLine counts tokens. Each block of a message has a line, which repeats the message's usage so far.
func readClaudeLine(t *transcript, text []byte) {
	if !bytes.Contains(text, []byte(`"usage"`)) {
		return
	}
	line := decode[struct {
		Type    string
		Message struct {
			ID    string
			Usage claudeUsage
		}
	}](text)
	if line.Type == "assistant" && line.Message.ID != "" {
		t.count(line.Message.ID, line.Message.Usage.wire())
	}
}

// wakeClaude writes to the session's inbox. The other way, a hook that waits and then exits with 2, keeps a process for
// each turn, and after /clear wakes the wrong session.
func wakeClaude(ctx context.Context, environment []string, _, message string) error {
	inbox, err := new(net.Dialer).DialContext(ctx, "unix", variable(environment, "CLAUDE_CODE_MESSAGING_SOCKET"))
	if err != nil {
		return err
	}
	deadline, _ := ctx.Deadline()
	lines := json.NewEncoder(inbox)
	return errors.Join(
		inbox.SetDeadline(deadline),
		lines.Encode(map[string]any{"type": "auth", "token": variable(environment, "CLAUDE_CODE_MESSAGING_TOKEN")}),
		lines.Encode(map[string]any{"type": "user", "message": map[string]any{"role": "user", "content": message}}),
		inbox.Close(),
	)
}

func askClaude(ctx context.Context, environment []string, model, instructions, question string) (tracker.ReaderAnswer, error) {
	args := []string{"claude", "-p", "--safe-mode", "--tools", "", "--no-session-persistence", "--output-format", "json", "--system-prompt", instructions}
	if model != "" {
		args = append(args, "--model="+model)
	}
	cmd := command(ctx, environment, args...)
	cmd.Stdin = strings.NewReader(question)
	out, err := cmd.Output()
	if err != nil {
		return tracker.ReaderAnswer{}, fmt.Errorf("claude -p: %w", err)
	}
	result := decode[struct {
		Result string
		Usage  claudeUsage
		USD    float64 `json:"total_cost_usd"`
	}](out)
	answer := tracker.ReaderAnswer{Text: result.Result, Usage: result.Usage.wire()}
	answer.Usage.USD = result.USD
	return answer, nil
}
