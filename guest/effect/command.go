package effect

import (
	"cmp"
	"slices"
	"strings"

	"kept/guest/shell"
)

// MaxCommand is the longest command that is classed, in bytes.
const MaxCommand = 4 << 10

// OfCommand classes a shell command by all the programs that it runs. It is harmless only if each of them is.
func OfCommand(text string) Class {
	if text == "" || len(text) >= MaxCommand {
		return unknown
	}
	commands, whole := shell.Parse(text, nil)
	if !whole {
		return unknown
	}
	all := look
	for _, command := range commands {
		class := ofProgram(command)
		switch {
		case slices.ContainsFunc(command.Files, isConnection):
			class = unknown
		case class.Effect == Looks && command.Program != "" && isFile(command.Output):
			class.Effect = Writes
		}
		if !command.Counts && class.Effect != Looks {
			class.Status = Hidden
		}
		all = Class{Effect: both(all.Effect, class.Effect), Harmless: all.Harmless && class.Harmless, Status: max(all.Status, class.Status)}
	}
	// The output of a group or a wrapper: `{ date; ls; } > log`.
	if all.Effect == Looks && slices.ContainsFunc(commands, func(c shell.Command) bool { return isFile(c.Output) }) {
		all.Effect = Writes
	}
	if all.Effect == lints {
		all.Effect = Unknown
	}
	return all
}

// both gives the one word for a command with two effects. `git commit && git push` is a push. No word says both
// halves of `touch a && npm test`.
func both(a, b Effect) Effect {
	switch {
	case a == Looks, a == lints && b == Tests:
		return b
	case b == Looks, a == b, a == Tests && b == lints:
		return a
	case a != Unknown && b != Unknown && (a == Other || b == Other):
		return Other
	}
	return Unknown
}

func isFile(name string) bool {
	return name != "" && !strings.HasPrefix(name, "/dev/")
}

func isConnection(name string) bool {
	return strings.HasPrefix(name, "/dev/tcp/") || strings.HasPrefix(name, "/dev/udp/")
}

// ofProgram classes one run of one program.
func ofProgram(command shell.Command) Class {
	name, args := shell.Name(command.Program), command.Args
	switch {
	case command.Program == "":
		return look
	case command.Program == "./gradlew" || command.Program == "./mvnw":
		return ofTargets(args)
	case name == "" || strings.Contains(name, shell.Unknown):
		return ofScript(command.Program, args)
	case shell.IsInterpreter(name):
		return ofInterpreter(name, args)
	case strings.Contains(name, "."):
		return ofScript(name, args)
	case len(args) == 1 && (args[0] == "--help" || args[0] == "--version") && programs[name] != Class{}:
		return look
	}
	class := cmp.Or(ofOptions(name, args), programs[name])
	if class == (Class{}) {
		class = ofSubcommand(name, args)
	}
	if class.Effect != Looks && hasPrefix(args, "--dry-run", "--help", "--version") { // it backs nothing, but the program may ignore the option
		class.Effect = Looks
	}
	return class
}
