// Package openclaw wires Kept into the user's OpenClaw, takes it out again, and reports how it is wired.
//
// It never reads or writes OpenClaw's files. Everything goes through the openclaw program, which knows
// about JSON5, includes, profiles and a running gateway. A call of it takes seconds, so each operation makes
// two, and no token is ever on a command line.
package openclaw

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os/exec"
	"strings"
)

// Name is the plugin's id and the name of the MCP entry. The prompt spells Kept's tools with it.
const Name = "kept"

// CLI is the user's openclaw program.
type CLI struct {
	Path string
}

// Find looks for openclaw on PATH.
func Find() (cli CLI, found bool) {
	path, err := exec.LookPath("openclaw")
	return CLI{Path: path}, err == nil
}

// run returns what the program wrote to standard output, also if it failed.
func (c CLI) run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Path, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		said := strings.TrimSpace(stderr.String() + string(out))
		return out, fmt.Errorf("`openclaw %s` failed (%w):\n%s", strings.Join(args, " "), err, said)
	}
	return out, nil
}

type object = map[string]any

// patch merges changes into OpenClaw's configuration in one write. A nil value removes its key.
func (c CLI) patch(ctx context.Context, changes object) error {
	text, err := json.Marshal(changes)
	if err != nil {
		return err
	}
	_, err = c.run(ctx, text, "config", "patch", "--stdin")
	return err
}

// says reports whether the program failed with these words. It has no error codes.
func says(err error, words string) bool {
	return err != nil && strings.Contains(err.Error(), words)
}
