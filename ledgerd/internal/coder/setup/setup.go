// Package setup puts Kept's hooks and tools into the settings of Claude Code or Codex, takes them out again, and reports
// how they stand.
//
// It changes no byte of the person's own settings. Each edit adds to the end of a list or a file, so taking it out gives the
// file back as it was, with whatever the person has changed since. No token is written there.
package setup

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"kept/ledgerd/internal/coder"
	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/daemon/datadir"
)

// Names is the programs, by the words that connect takes.
var Names = []string{hookcall.ClaudeCode, hookcall.Codex}

// Program is one person's Claude Code or Codex.
type Program struct {
	Name, Title, Command string
	// Path is empty if the command is not on PATH.
	Path string
	// HooksFile has its hooks, and ToolsFile its MCP servers.
	HooksFile, ToolsFile string
	// Dir is the data directory that it is, or is to be, connected to.
	Dir datadir.Dir
}

// Find locates one of [Names] and its files, which need not exist.
func Find(name string, dir datadir.Dir) (Program, error) {
	home, err := os.UserHomeDir()
	p := Program{Name: name, Dir: dir}
	if name == hookcall.Codex {
		own := cmp.Or(os.Getenv("CODEX_HOME"), filepath.Join(home, ".codex"))
		p.Title, p.Command, p.HooksFile, p.ToolsFile = "Codex", "codex", filepath.Join(own, "hooks.json"), filepath.Join(own, "config.toml")
	} else {
		own := os.Getenv("CLAUDE_CONFIG_DIR")
		p.Title, p.Command = "Claude Code", "claude"
		p.HooksFile = filepath.Join(cmp.Or(own, filepath.Join(home, ".claude")), "settings.json")
		p.ToolsFile = filepath.Join(cmp.Or(own, home), ".claude.json")
	}
	p.Path, _ = exec.LookPath(p.Command)
	return p, err
}

// NeedsTrust reports whether the program skips a hook until the person has trusted it.
func (p Program) NeedsTrust() bool {
	return p.Name == hookcall.Codex
}

// Changes lists what [Program.Connect] does, for the person.
func (p Program) Changes() []string {
	changes := []string{
		fmt.Sprintf("add Kept's hooks to %s, after your own", p.HooksFile),
		fmt.Sprintf("add Kept's tools to %s, as the MCP server %s", p.ToolsFile, serverName),
	}
	if p.NeedsTrust() {
		return append(changes, "let Codex call those tools without asking you")
	}
	return append(changes, fmt.Sprintf("let Claude Code call those tools without asking you (%s in permissions.allow)", toolsPermission))
}

const (
	serverName      = "kept"
	toolsPermission = "mcp__" + serverName
)

// hookGroup is one item of an event's list, in both programs.
type hookGroup struct {
	Hooks []hookEntry `json:"hooks"`
}

type hookEntry struct {
	Type    string  `json:"type"`
	Command string  `json:"command"`
	Timeout float64 `json:"timeout"` // in seconds
}

// hookCommand is a line for a shell. The model may be shown it, so it has no secret. Go exits with 2 on a fatal error,
// which both programs would take as an order to block.
func (p Program) hookCommand(hook string) string {
	return p.commandStart(hook) + ` "$PPID" || exit 1`
}

func (p Program) commandStart(hook string) string {
	quote := func(word string) string { return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'" }
	return quote(hook) + " " + p.Name + " " + quote(string(p.Dir))
}

func (p Program) isOwnCommand(command string) bool {
	return strings.Contains(command, "/"+hookcall.Program+"' "+p.Name+" '")
}

// ownCommand returns the command of Kept's hook in a [hookGroup]. The person may have added theirs to that group.
func (p Program) ownCommand(value []byte) (command string, own bool) {
	var group hookGroup
	_ = json.Unmarshal(value, &group) // the person's hooks may have any shape
	for _, entry := range group.Hooks {
		if p.isOwnCommand(entry.Command) {
			return entry.Command, true
		}
	}
	return "", false
}

func (p Program) hasOwnHook(_ string, group []byte) bool {
	_, own := p.ownCommand(group)
	return own
}

func (p Program) isOwnHook(_ string, value []byte) bool {
	var entry hookEntry
	return json.Unmarshal(value, &entry) == nil && p.isOwnCommand(entry.Command)
}

// putHook brings Kept's hook for an event up to date where it stands, or adds it in a group of its own.
func (p Program) putHook(hooks *jsonFile, event string, entry hookEntry) error {
	path := []string{"hooks", event}
	if i := slices.IndexFunc(items(hooks.find(path)), matcher(p.hasOwnHook).member); i >= 0 {
		return hooks.put(append(path, strconv.Itoa(i), "hooks"), "", entry, p.isOwnHook)
	}
	return hooks.put(path, "", hookGroup{Hooks: []hookEntry{entry}}, p.hasOwnHook)
}

// removed is where Kept's hooks for one event stood: the groups that were Kept's alone, and its entries in other groups.
type removed struct {
	groups  []int
	entries map[int][]int
}

func (p Program) removeHooks(hooks *jsonFile, event string) removed {
	path, gone := []string{"hooks", event}, removed{entries: map[int][]int{}}
	for i := range items(hooks.find(path)) {
		entries := []string{"hooks", event, strconv.Itoa(i), "hooks"}
		if hooks.has(entries, func(_ string, entry []byte) bool { return !p.isOwnHook("", entry) }) {
			gone.entries[i] = hooks.remove(entries, p.isOwnHook)
		}
	}
	gone.groups = hooks.remove(path, p.hasOwnHook)
	return gone
}

// timeout is a little more than the hook's own patience. At a session's end and at an interrupt, Codex allows 3 seconds at most.
func timeout(event string) float64 {
	if event == "SessionEnd" || event == "Interrupt" {
		return 3
	}
	return 10
}

// Wiring is the hook's program, and the daemon's address.
type Wiring struct{ Hook, URL string }

// Connect adds what is missing, and brings the rest up to date. If one of the files cannot be read, it changes none.
func (p Program) Connect(w Wiring) error {
	before := p.readRecord()
	hooks, err := openJSON(p.HooksFile, before.Hooks)
	if err != nil {
		return err
	}
	for _, event := range coder.Events(p.Name) {
		if err := p.putHook(hooks, event, hookEntry{Type: "command", Command: p.hookCommand(w.Hook), Timeout: timeout(event)}); err != nil {
			return err
		}
	}
	addTools := p.addClaudeTools
	if p.Name == hookcall.Codex {
		addTools = p.addCodexTools
	}
	tools, err := addTools(w, hooks, before)
	if err != nil {
		return err
	}
	// The record comes first, so that disconnect can undo even half of the rest.
	if err := p.writeRecord(before); err != nil {
		return err
	}
	return errors.Join(hooks.save(), tools.save())
}

// Disconnect takes out all that [Program.Connect] and [Program.Trust] have added.
func (p Program) Disconnect() error {
	before := p.readRecord()
	hooks, err := openJSON(p.HooksFile, before.Hooks)
	if err != nil {
		return err
	}
	positions := map[string]removed{}
	for _, event := range coder.Events(p.Name) {
		positions[event] = p.removeHooks(hooks, event)
	}
	var tools saver
	if p.Name == hookcall.Codex {
		tools, err = p.removeCodexTools(positions, before)
	} else {
		tools, err = p.removeClaudeTools(hooks, before)
	}
	if err != nil {
		return err
	}
	if err := errors.Join(hooks.save(), tools.save()); err != nil {
		return err
	}
	return os.RemoveAll(p.Dir.Path(p.recordFile()))
}

type saver interface{ save() error }
