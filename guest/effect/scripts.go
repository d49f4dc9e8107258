package effect

import (
	"path"
	"slices"
	"strings"

	"kept/guest/shell"
)

// This file classes what runs a project's own code: scripts, interpreters, make and npm. A script may do more than its
// name says, or nothing, so only tests, linters and builds are told apart.

func ofInterpreter(name string, args []string) Class {
	named := operands(args)
	switch {
	case len(args) == 1 && args[0] == "--version", len(args) == 1 && strings.HasSuffix(args[0], "/bin/activate"):
		return look
	case len(args) > 1 && args[0] == "-m" && programs[args[1]] == lint:
		return lint
	case len(args) > 1 && args[0] == "-m" && programs[args[1]] == test, name == "node" && len(args) > 0 && args[0] == "--test":
		return test
	case len(named) == 0 || shell.HasFlag(args[:slices.Index(args, named[0])], "cemprE"): // code in an argument
		return unknown
	}
	return ofScript(named[0], named[1:])
}

// ofScript goes by a file's name, and by the argument of `manage.py test`.
func ofScript(file string, args []string) Class {
	name := path.Base(file)
	class := ofScriptName(strings.TrimSuffix(name, path.Ext(name)))
	if class == test || hasAny([]string{name}, "manage.py", "artisan", "rails") && len(args) > 0 && args[0] == "test" {
		return Class{Effect: Tests, Harmless: true, Status: FailureShown}
	}
	return class
}

// ofScriptName gives test for run_tests and lint-and-test, lint for test:lint, and unknown for send_test_mail.
func ofScriptName(name string) Class {
	words := split(name)
	doesMore := func(word string) bool {
		return verbs[word].Effect.IsDeed() || slices.Contains(deals, word) || hasAny([]string{word}, "mail", "email", "smtp", "sms", "message", "alert", "webhook", "release")
	}
	namesTests, namesLinter := hasAny(words, "test", "tests", "runtests"), hasAny(words, "lint", "vet", "typecheck")
	switch {
	case slices.ContainsFunc(words, doesMore):
	case namesTests && (!namesLinter || hasAny(words, "and")):
		return test
	case namesLinter:
		return lint
	}
	return unknown
}

// ofRunner classes a program that runs a project's scripts by name, and reports whether it is one.
func ofRunner(name string, args []string) (class Class, isRunner bool) {
	switch name {
	case "make", "just", "task", "rake", "gradle", "mvn":
		return ofTargets(args), true
	case "npm", "pnpm", "yarn", "bun", "deno", "go", "cargo", "dotnet", "swift", "mix", "composer", "flutter", "playwright":
	default:
		return Class{}, false
	}
	named := targets(args)
	switch {
	case len(named) == 0:
		return unknown, true
	case hasAny(named[:1], "list", "ls", "view", "info", "version", "outdated"):
		return look, true
	case named[0] == "check" && (name == "cargo" || name == "deno"): // unlike `make check`, it runs no tests
		return lint, true
	case len(named) > 1 && named[0] == "run" && name != "go" && name != "cargo":
		named = named[1:]
	}
	return ofTargets(named[:1]), true
}

// ofTargets classes `make clean test` by all that it names.
func ofTargets(args []string) Class {
	class := unknown
	for _, target := range targets(args) {
		switch named := ofScriptName(target); {
		case programs[target] == test || named == test || target == "check" || target == "verify":
			class = test
		case programs[target] == lint || named == lint:
			if class != test {
				class = lint
			}
		case !hasAny([]string{target}, "build", "compile", "clean"):
			return unknown
		case class == unknown:
			class = chore
		}
	}
	return class
}

// targets leaves out the options, and the values of those that name a directory, a file or a number of jobs.
func targets(args []string) (named []string) {
	for i := 0; i < len(args); i++ {
		if hasAny(args[i:i+1], "-C", "-f", "--prefix", "--filter", "--cwd", "--workspace") {
			i++
		} else if strings.Trim(args[i], "0123456789") != "" {
			named = append(named, operands(args[i:i+1])...)
		}
	}
	return named
}
