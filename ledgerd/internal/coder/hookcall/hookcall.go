// Package hookcall is what the program kept-hook and the daemon say to each other. That program starts twice for each
// tool call, so this package imports nothing.
package hookcall

// Program is the name of the hook's program, which lies beside ledgerd.
const Program = "kept-hook"

// The coding agents. Each word also names the agent in the ledger.
const (
	ClaudeCode = "claude-code"
	Codex      = "codex"
)

// Path takes a [Request] with the operator's token, and answers what the hook is to print. Its number changes when a
// request does, so that a daemon of another version has no such route.
const Path = "/v1/hook/1"

// Request is one run of a hook.
type Request struct {
	Program string `json:"program"`
	// Payload is the JSON that the hook was given. Cut says that its long texts were shortened.
	Payload string `json:"payload"`
	Cut     bool   `json:"cut,omitempty"`
	// Parent is the process that ran the hook, and Environment that of the hook.
	Parent      int      `json:"parent"`
	Environment []string `json:"environment"`
}

// MissedFile names the file in the data directory by which a hook says that it did not reach the daemon. The daemon
// removes it, and records a gap.
func MissedFile(program string) string {
	return "missed-" + program
}
