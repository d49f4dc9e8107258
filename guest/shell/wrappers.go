package shell

import (
	"path"
	"slices"
	"strings"
)

// wrapper is a program that runs the command which follows its own arguments.
type wrapper struct {
	valued   string // its options that take the next word as their value
	operands int    // its other arguments, such as the 60 of `timeout 60 make`
	joins    bool   // the rest is a script, and not one command
	detaches bool   // its status is not the command's
}

// wrappers has each by its name, or by its name and first argument.
var wrappers = map[string]wrapper{
	"sudo": {valued: "-u -g -h -p -C -D -R -T -U --user --group --chdir"}, "doas": {valued: "-u -C"},
	"env":     {valued: "-u -C --unset --chdir"},
	"timeout": {valued: "-s -k --signal --kill-after", operands: 1}, "flock": {valued: "-w -E --timeout", operands: 1},
	"nice": {valued: "-n --adjustment"}, "ionice": {valued: "-c -n"}, "stdbuf": {valued: "-i -o -e"}, "time": {valued: "-f -o"},
	"xargs": {valued: "-a -d -E -I -L -n -P -s --arg-file --delimiter --max-args --max-procs"},
	"exec":  {valued: "-a"}, "command": {}, "builtin": {}, "nohup": {}, "busybox": {}, "setsid": {detaches: true},
	"eval": {joins: true}, "watch": {valued: "-n --interval", joins: true, detaches: true},
	"npx": {valued: "-p --package"}, "bunx": {}, "uvx": {valued: "--from --with"}, "npm exec": {}, "pnpm exec": {}, "yarn exec": {},
	"uv run": {valued: "--with --python --project --extra --group"}, "poetry run": {}, "pipenv run": {}, "bundle exec": {},
}

var shells = []string{"sh", "bash", "zsh", "dash", "ksh"}

// IsInterpreter reports whether a program runs the code that it is given or that a file holds, as python3.12 does.
func IsInterpreter(name string) bool {
	bare := strings.TrimRight(name, "0123456789.")
	return name == "." || slices.Contains(shells, name) || slices.Contains([]string{"python", "node", "ruby", "perl", "php", "source"}, bare)
}

// Name returns the name of an installed program, such as "ls" for /bin/ls. It returns "" for any other file, such as
// ./ls, whose name says nothing of what it does.
func Name(program string) string {
	dir, name := path.Split(program)
	installed := []string{"/usr/bin/", "/usr/sbin/", "/usr/local/bin/", "/opt/homebrew/bin/", "/go/bin/", "venv/bin/", "vendor/bin/", "node_modules/.bin/"}
	if dir == "" || dir == "/bin/" || dir == "/sbin/" || slices.ContainsFunc(installed, func(end string) bool { return strings.HasSuffix(dir, end) }) {
		return name
	}
	return ""
}

// unwrap adds what a wrapper runs, and reports whether command was one.
func (s *scope) unwrap(command Command) bool {
	name, args := Name(command.Program), command.Args
	w, wraps := wrappers[name]
	if !wraps && len(args) > 0 {
		w, wraps = wrappers[name+" "+args[0]]
		args = args[1:]
	}
	switch {
	case slices.Contains(shells, name):
		return s.unwrapShell(command)
	case name == "find":
		return s.unwrapFind(command)
	case !wraps, name == "command" && len(args) > 0 && HasFlag(args[:1], "vV"), name == "env" && len(args) > 0 && HasFlag(args[:1], "S"):
		return false
	}
	inner := args[w.own(args):]
	if len(inner) == 0 {
		return false
	}
	command.Counts = command.Counts && !w.detaches
	s.addWrapper(command, args[:len(args)-len(inner)])
	switch {
	case w.joins:
		s.script(strings.Join(inner, " "), command.Counts)
	case name == "xargs": // which adds arguments
		s.run(append(slices.Clip(inner), Unknown), command)
	default:
		s.run(inner, command)
	}
	return true
}

// own counts the arguments that belong to the wrapper.
func (w wrapper) own(args []string) int {
	n, operands := 0, w.operands
	for ; n < len(args); n++ {
		switch arg := args[n]; {
		case slices.Contains(strings.Fields(w.valued), arg):
			n++
		case strings.HasPrefix(arg, "-"), strings.Contains(arg, "=") && !w.joins:
		case operands > 0:
			operands--
		default:
			return n
		}
	}
	return len(args)
}

func (s *scope) addWrapper(command Command, args []string) {
	command.Program, command.Args = "", args
	s.commands = append(s.commands, command)
}

// unwrapShell takes `sh -c SCRIPT`, and a shell that reads a here-document.
func (s *scope) unwrapShell(command Command) bool {
	n := 0
	for ; n < len(command.Args) && strings.HasPrefix(command.Args[n], "-"); n++ {
		if strings.HasSuffix(command.Args[n], "o") { // -euo pipefail
			n++
		}
	}
	n = min(n, len(command.Args))
	options, rest := command.Args[:n], command.Args[n:]
	script := command.Input
	switch {
	case HasFlag(options, "c") && len(rest) > 0:
		script, rest = rest[0], rest[1:]
	case len(rest) > 0 || script == "":
		return false
	}
	s.addWrapper(command, rest)
	inner := s.child()
	inner.stopsOnError, inner.failsWithPipe = false, false
	inner.setOptions(options)
	inner.script(script, command.Counts)
	return true
}

// unwrapFind parts `find . -exec rm {} +` into `find .` and `rm {}`.
func (s *scope) unwrapFind(command Command) bool {
	args := command.Args
	start := slices.IndexFunc(args, func(arg string) bool { return slices.Contains([]string{"-exec", "-execdir", "-ok", "-okdir"}, arg) })
	if start < 0 {
		return false
	}
	end := start + 1
	for end < len(args) && args[end] != ";" && args[end] != "+" {
		end++
	}
	s.run(slices.Concat([]string{"find"}, args[:start], args[min(end+1, len(args)):]), command)
	s.run(args[start+1:end], Command{Dir: command.Dir})
	return true
}
