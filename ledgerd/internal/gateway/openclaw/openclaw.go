// Package openclaw wires Kept into the user's OpenClaw, takes it out again, and reports how it is wired.
//
// It never parses or changes OpenClaw's files. Everything goes through the openclaw program, which knows
// about JSON5, includes, profiles and a running gateway. A call of it takes seconds, so each operation makes
// few, and no token is ever on a command line.
package openclaw

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"os/exec"
	"slices"
	"strings"
)

// Name is the plugin's id and the name of the MCP entry. The prompt spells Kept's tools with it.
const Name = "kept"

// CLI is the user's openclaw program.
type CLI struct {
	Path string
	// Profile is empty for the default one.
	Profile string
	// Saved, if it is set, is told of each copy that was made of a configuration file with comments.
	Saved func(path string)
}

// Find looks for openclaw on PATH.
func Find(profile string) (cli CLI, found bool) {
	path, err := exec.LookPath("openclaw")
	return CLI{Path: path, Profile: profile}, err == nil
}

// run returns what the program wrote to standard output, also if it failed.
func (c CLI) run(ctx context.Context, stdin []byte, args ...string) ([]byte, error) {
	if c.Profile != "" {
		args = append([]string{"--profile", c.Profile}, args...)
	}
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, c.Path, args...)
	cmd.Stdin, cmd.Stderr = bytes.NewReader(stdin), &stderr
	out, err := cmd.Output()
	if err != nil {
		said := strings.TrimSpace(stderr.String() + string(out))
		return out, fmt.Errorf("`openclaw %s` failed (%w):\n%s", strings.Join(args, " "), err, said)
	}
	return out, c.saveComments(stderr.String() + string(out))
}

type object = map[string]any

// patch merges changes into OpenClaw's configuration. A nil value removes its key. Each section is a write of its own,
// since it may be an $include, and no write may span two files.
func (c CLI) patch(ctx context.Context, changes object) error {
	for _, section := range slices.Sorted(maps.Keys(changes)) {
		text, err := json.Marshal(object{section: changes[section]})
		if err != nil {
			return err
		}
		if _, err = c.run(ctx, text, "config", "patch", "--stdin"); err != nil {
			return err
		}
	}
	return nil
}

// set puts a value at a key, and makes the objects on the way there.
func set(changes object, key []string, value any) {
	for _, name := range key[:len(key)-1] {
		if changes[name] == nil {
			changes[name] = object{}
		}
		changes = changes[name].(object)
	}
	changes[key[len(key)-1]] = value
}

// says reports whether the program failed with these words. It has no error codes.
func says(err error, words string) bool {
	return err != nil && strings.Contains(err.Error(), words)
}
