package setup

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"kept/guest/effect"
)

func (p Program) addCodexTools(w Wiring, _ *jsonFile, before *record) (saver, error) {
	f, config, err := openTOML(p.ToolsFile, before.Tools)
	existing, has := config.Servers[serverName]
	if err != nil || has && !p.isOwnCommand(existing.Headers) {
		return f, err
	}
	s := p.server(w)
	if has { // what else the person has set there stays
		f.replaceIn(tomlString(existing.URL), tomlString(s.URL), "mcp_servers", serverName)
		f.replaceIn(tomlString(existing.Headers), tomlString(s.Headers), "mcp_servers", serverName)
		return f, nil
	}
	body := fmt.Sprintf("url = %s\nhttp_headers_helper = %s\ndefault_tools_approval_mode = \"approve\"\n", tomlString(s.URL), tomlString(s.Headers))
	return f, f.put(body, "mcp_servers", serverName)
}

// trustKey is how Codex names a hook: by its file, its event, and its position in that event's list.
var trustKey = regexp.MustCompile(`^(.*/hooks\.json):(\w+):(\d+):(\d+)$`)

// removeCodexTools also removes the trust of Kept's hooks, which stood at these positions. The person's hooks after them
// move up, so their trust is moved with them.
func (p Program) removeCodexTools(positions map[string]removed, before *record) (saver, error) {
	f, config, err := openTOML(p.ToolsFile, before.Tools)
	if err != nil {
		return nil, err
	}
	if p.isOwnCommand(config.Servers[serverName].Headers) {
		f.remove("mcp_servers", serverName)
	}
	var moved []string
	for _, key := range slices.Sorted(maps.Keys(config.Hooks.State)) {
		hash := config.Hooks.State[key].Hash
		earlier, own := before.Trusted[hash]
		switch to, gone := p.keyWithout(key, positions); {
		case own && earlier != "":
			f.replaceIn(hash, earlier, "hooks", "state", key)
		case own || gone: // the person may have trusted it in Codex
			f.remove("hooks", "state", key)
		case to != key:
			moved = append(moved, tomlString(key), tomlString(to))
		}
	}
	unmoved := f.edited
	if f.edited = strings.NewReplacer(moved...).Replace(unmoved); !f.valid() { // Codex then asks the person again
		f.edited = unmoved
	}
	return f, nil
}

// keyWithout returns the key that a hook has once those at some positions are gone, and whether it is one of them.
func (p Program) keyWithout(key string, positions map[string]removed) (moved string, isGone bool) {
	parts := trustKey.FindStringSubmatch(key)
	if parts == nil || parts[1] != p.HooksFile {
		return key, false
	}
	group, _ := strconv.Atoi(parts[3]) // only digits
	entry, _ := strconv.Atoi(parts[4])
	for event, gone := range positions {
		if effect.SnakeCase(event) == parts[2] {
			groupsBefore, groupGone := slices.BinarySearch(gone.groups, group)
			entriesBefore, entryGone := slices.BinarySearch(gone.entries[group], entry)
			group, entry, isGone = group-groupsBefore, entry-entriesBefore, groupGone || entryGone
		}
	}
	return fmt.Sprintf("%s:%s:%d:%d", parts[1], parts[2], group, entry), isGone
}

// listedHook is a hook as Codex lists it.
type listedHook struct {
	Key, Command, CurrentHash, TrustStatus string
	Enabled                                bool
}

// Trust has Codex run Kept's hooks, and no others. The person must have agreed.
func (p Program) Trust(ctx context.Context) error {
	hooks, err := p.listOwnHooks(ctx)
	if err != nil {
		return err
	}
	before := p.readRecord()
	f, config, err := openTOML(p.ToolsFile, before.Tools)
	if err != nil {
		return err
	}
	for _, hook := range hooks {
		was := config.Hooks.State[hook.Key].Hash
		earlier, own := before.Trusted[was]
		if !own && was != hook.CurrentHash {
			earlier = was
		}
		before.Trusted[hook.CurrentHash] = earlier
		if was != "" {
			f.replaceIn(was, hook.CurrentHash, "hooks", "state", hook.Key)
		} else if err := f.put("trusted_hash = "+tomlString(hook.CurrentHash)+"\n", "hooks", "state", hook.Key); err != nil {
			return err
		}
	}
	if err := p.writeRecord(before); err != nil {
		return err
	}
	return f.save()
}

// listOwnHooks asks Codex which of Kept's hooks it has loaded.
func (p Program) listOwnHooks(ctx context.Context) ([]listedHook, error) {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	codex := exec.CommandContext(ctx, p.Command, "app-server")
	codex.Dir, codex.WaitDelay = "/", time.Second
	in, err := codex.StdinPipe()
	if err != nil {
		return nil, err
	}
	out, err := codex.StdoutPipe()
	if err = errors.Join(err, codex.Start()); err != nil {
		return nil, err
	}
	defer func() { _, _ = in.Close(), codex.Wait() }() // it ends with its input
	_, _ = fmt.Fprintln(in, `{"id": 1, "method": "initialize", "params": {"clientInfo": {"name": "kept", "version": "1"}}}`)
	lines := bufio.NewScanner(out)
	for lines.Buffer(nil, 16<<20); lines.Scan(); {
		var answer struct {
			ID     int
			Result struct {
				Data []struct{ Hooks []listedHook }
			}
		}
		_ = json.Unmarshal(lines.Bytes(), &answer) // other lines are news
		if answer.ID == 1 {
			_, _ = fmt.Fprintln(in, `{"method": "initialized"}`+"\n"+`{"id": 2, "method": "hooks/list", "params": {"cwds": ["/"]}}`)
		}
		if answer.ID != 2 {
			continue
		}
		for _, listed := range answer.Result.Data {
			if own := slices.DeleteFunc(listed.Hooks, func(h listedHook) bool { return !p.isOwnCommand(h.Command) }); len(own) > 0 {
				return own, nil
			}
		}
		return nil, fmt.Errorf("none of Kept's hooks is loaded by Codex: hooks may be turned off, or %s may have a hook that Codex cannot read", p.HooksFile)
	}
	return nil, errors.New("`codex app-server` did not list its hooks; see whether codex starts, and is up to date")
}
