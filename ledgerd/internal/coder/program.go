package coder

import (
	"context"
	"os/exec"
	"slices"

	"kept/guest/tracker"
	"kept/ledgerd/agentshell"
	"kept/ledgerd/internal/coder/hookcall"
)

// program is all that differs between Claude Code and Codex.
type program struct {
	name   string
	events []string
	// hooksTellAll says that its hooks give each call's outcome and each turn's end. Otherwise some are only in the transcript.
	hooksTellAll bool
	// canAsk says that it can ask the person whether a call may run.
	canAsk bool
	// wakesInPublic says that a wake-up's message goes on a command line, which other users of the machine can read.
	wakesInPublic bool
	// folderVariable gives a hook the session's folder, if the program has one. The directory in a payload follows the agent's cd.
	folderVariable string

	// readLine adds a line of a transcript to what is known.
	readLine func(*transcript, []byte)
	// attended reports whether a person is known to be at the session.
	attended func(*session) bool
	// wake starts a turn in an idle session. environment is the session's.
	wake func(ctx context.Context, environment []string, sessionID, message string) error
	// ask makes one call of a model, with no tools and no hooks, on the login that the session uses.
	ask func(ctx context.Context, environment []string, model, instructions, question string) (tracker.ReaderAnswer, error)
}

var commonEvents = []string{
	"SessionStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "SubagentStart", "SubagentStop", "Stop", "Interrupt", "SessionEnd",
}

var programs = map[string]*program{hookcall.ClaudeCode: &claudeCode, hookcall.Codex: &codex}

// Events returns the hooks that Kept needs of a program.
func Events(name string) []string {
	return programs[name].events
}

// command prepares a run of a session's own program, which env finds on that session's PATH.
func command(ctx context.Context, environment []string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, "/usr/bin/env", args...)
	cmd.Env, cmd.Dir, cmd.WaitDelay = slices.DeleteFunc(slices.Clone(environment), agentshell.IsMark), "/", tickEvery
	return cmd
}
