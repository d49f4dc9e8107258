// Package fence tells whether a tool call names a path inside one directory.
//
// It goes by the call's words alone. So it stops an agent that means well, and not one that hides the path in a link,
// a script or a search of a parent directory.
package fence

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"kept/guest/shell"
)

// Refusal tells an agent why its call was blocked at the fence around Kept's data directory.
const Refusal = "it names a path in Kept's data directory, which is for the operator alone. For what is owed or was done, call " +
	"casehub_status or casehub_recall. For anything else there, such as a setting or a token, ask the operator to do it in their own terminal."

// Fence is a directory, seen from where an agent works.
type Fence struct {
	Dir string
	// Workspace is where relative paths start. If it lies inside Dir, it is left open.
	Workspace string
	// Home stands for ~ and $HOME, and StateDir for $OPENCLAW_STATE_DIR.
	Home, StateDir string
}

// Suspect returns a regular expression, for Go and JavaScript, that matches some text of each call that may cross the
// fence around dir. Such a text has dir's last name, perhaps with quotes in it, or a pattern, or a step upwards.
func Suspect(dir string) string {
	var letters []string
	for _, letter := range path.Base(dir) {
		letters = append(letters, regexp.QuoteMeta(string(letter)))
	}
	return strings.Join(letters, `["'\\]*`) + `|[*?]|[[{][^\s"]|(^|[^.])\.\.($|[^.])`
}

// Path reports whether a tool's argument is a path inside the fence. from is the call's own directory, or "".
func (f Fence) Path(from, name string) bool {
	name = strings.TrimPrefix(strings.TrimSpace(name), "@") // OpenClaw's file tools take @notes.md for notes.md
	return name != "" && f.holds(f.resolve(f.resolve(f.Workspace, from), name))
}

// resolve reads a path as a tool would, and as it was meant where a tool would not fill in $HOME.
func (f Fence) resolve(dir, name string) string {
	name = strings.TrimPrefix(name, "file://")
	if strings.HasPrefix(name, "$") {
		name = strings.NewReplacer("$HOME", f.Home, "${HOME}", f.Home, "$OPENCLAW_STATE_DIR", f.StateDir, "${OPENCLAW_STATE_DIR}", f.StateDir).Replace(name)
	}
	return shell.Resolve(dir, shell.WithHome(name, f.Home))
}

// Command reports whether a shell command works on a path inside the fence. from is as for [Fence.Path].
func (f Fence) Command(from, text string) bool {
	variables := map[string]string{"HOME": f.Home, "OPENCLAW_STATE_DIR": f.StateDir, "PWD": f.resolve(f.Workspace, from)}
	commands, whole := shell.Parse(text, variables)
	if !whole { // it may have been cut in a long here-document, whose first line names the file
		first, _, _ := strings.Cut(text, "\n")
		more, _ := shell.Parse(strings.ReplaceAll(first, "<<", "<<<"), variables)
		commands = append(commands, more...)
	}
	printsForXargs := strings.Contains(text, "xargs")
	for _, command := range commands {
		inside := func(name string) bool { return name != "" && f.holds(shell.Resolve(command.Dir, name)) }
		if slices.ContainsFunc(command.Files, inside) || slices.ContainsFunc(f.paths(command, printsForXargs), inside) {
			return true
		}
	}
	return false
}

// paths returns the words of a command that may be paths, and leaves out those that are only text.
func (f Fence) paths(command shell.Command, printsForXargs bool) (paths []string) {
	name, args := shell.Name(command.Program), command.Args
	switch {
	case (name == "echo" || name == "printf") && !printsForXargs:
		return nil
	case path.Base(command.Program) == "ledgerd": // which knows an agent's rights, and shows it nothing private
		return nil
	case slices.Contains([]string{"grep", "egrep", "rg", "sed", "awk"}, name) && !shell.HasFlag(args, "f") && !slices.Contains(args, "--files"):
		if pattern := slices.IndexFunc(args, func(arg string) bool { return !strings.HasPrefix(arg, "-") }); pattern >= 0 {
			args = slices.Delete(slices.Clone(args), pattern, pattern+1)
		}
	case shell.IsInterpreter(name):
		for _, code := range append(slices.Clip(args), command.Input) {
			for _, literal := range quoted.FindAllStringSubmatch(code, -1) {
				paths = append(paths, f.resolve(command.Dir, literal[1]))
			}
		}
	}
	for i, arg := range args {
		if name == "git" && i > 0 && shell.HasFlag(args[i-1:i], "m") { // a commit's message
			continue
		}
		if option, value, found := strings.Cut(arg, "="); found && !strings.Contains(option, " ") { // --file=PATH, if=PATH
			paths = append(paths, f.resolve(command.Dir, strings.TrimPrefix(value, "@")))
		}
		paths = append(paths, strings.TrimPrefix(strings.TrimPrefix(arg, "@"), "file://"))
	}
	if name == "" {
		paths = append(paths, command.Program)
	}
	return paths
}

// quoted finds a path in code: open('/etc/hosts').
var quoted = regexp.MustCompile(`["']([^"'\n]*/[^"'\n]*)["']`)

// holds reports whether a clean path, which may be a pattern, is the directory or inside it.
func (f Fence) holds(name string) bool {
	inOpenWorkspace := within(f.Dir, f.Workspace) && within(f.Workspace, name)
	if f.Dir == "" || inOpenWorkspace {
		return false
	}
	wanted, given := strings.Split(f.Dir, "/"), strings.Split(name, "/")
	// `du ~/.openclaw/*` is about the parent directory.
	if len(given) < len(wanted) || len(given) == len(wanted) && given[len(given)-1] == "*" {
		return false
	}
	if !slices.EqualFunc(given[:len(wanted)], wanted, matches) {
		return false
	}
	// `ls ~/.openclaw/*/skills` is about the directories beside this one.
	own, rest := given[len(wanted)-1], given[len(wanted):]
	return !strings.ContainsAny(own, "*?") || len(rest) == 0 || matchesContents(rest, own == "**")
}

// contents is what Kept's data directory has. One numbered file of the store stands for all of its kind.
var contents = strings.Fields(`ledgerd.toml ledgerd.json ledgerd.log signing.key checkpoint agent.token operator.token receivers
	start-failed format start.lock gateway.id digest.key spool.jsonl plugin-memory.json sessions.json service service/ledgerd service/environment
	store store/MANIFEST store/KEYREGISTRY store/000001.sst store/000001.vlog store/00001.mem`)

// matchesContents reports whether the steps of a path can stand for something in the directory. anyDepth is for steps after **.
func matchesContents(steps []string, anyDepth bool) bool {
	mayMatch := func(step, name string) bool { return matches(strings.ReplaceAll(step, shell.Unknown, "*"), name) }
	return slices.Contains(contents, steps[0]) || slices.ContainsFunc(contents, func(name string) bool {
		return slices.EqualFunc(steps, strings.Split(name, "/"), mayMatch) ||
			(anyDepth || slices.Contains(steps, "**")) && mayMatch(steps[len(steps)-1], path.Base(name))
	})
}

func within(dir, name string) bool {
	return strings.HasPrefix(name+"/", dir+"/")
}

// matches reports whether one step of a path, such as ke* or {kept,logs}, can stand for a name.
func matches(pattern, name string) bool {
	if pattern == name {
		return true
	}
	before, rest, _ := strings.Cut(pattern, "{")
	choices, after, _ := strings.Cut(rest, "}")
	if between, _, more := strings.Cut(after, "{"); more { // further choices are not tried one by one
		after = between + "*"
	}
	for choice := range strings.SplitSeq(choices, ",") {
		pattern := strings.ReplaceAll(before+choice+after, "[!", "[^")
		hidden := strings.HasPrefix(name, ".") && !strings.HasPrefix(pattern, ".") // as in a shell, * leaves these out
		if matched, _ := path.Match(pattern, name); matched && !hidden {
			return true
		}
	}
	return false
}
