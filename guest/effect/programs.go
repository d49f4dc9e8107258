package effect

import (
	"slices"
	"strings"
)

var programs = table(map[Effect]string{
	Looks: `ls cat head tail grep egrep fgrep rg ag fd find wc stat file du df pwd cd echo printf date cal which whereis type command whoami id uname
		hostname uptime free ps pgrep top lsof ss netstat ping dig nslookup host printenv env tree less more sort uniq cut tr awk sed jq yq diff cmp
		basename dirname realpath readlink sleep true : test [ export source . bc expr seq nl column xxd od md5sum sha256sum journalctl dmesg man
		nproc lsblk lscpu nvidia-smi sensors pdftotext strings wait read`,
	Writes:    `cp mv rm rmdir mkdir touch tee ln chmod chown patch truncate unlink shred tar zip unzip gzip gunzip dd`,
	Sends:     `mail mailx sendmail msmtp mutt swaks notify-send ntfy apprise`,
	Tests:     `pytest jest vitest mocha rspec phpunit tox ctest bats eslint tsc mypy ruff flake8 golangci-lint shellcheck unittest`,
	Schedules: `at crontab systemd-run`,
})

// interpreters run what their arguments name, and those are no subcommands.
var interpreters = strings.Fields(`python python3 node ruby perl bash sh zsh php deno ssh`)

// maxSubcommands is how many words after a program's name may say what it does: "gog gmail send".
const maxSubcommands = 3

func ofProgram(name string, args []string) Class {
	has := func(prefixes ...string) bool {
		return slices.ContainsFunc(args, func(arg string) bool {
			return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
		})
	}
	effect := programs[name]
	switch {
	case has("--help", "--version", "--dry-run"), name == "crontab" && has("-l"):
		effect = Looks
	case name == "sed" && has("-i", "--in-place"), name == "find" && has("-delete"):
		effect = Writes
	case name == "find" && has("-exec"):
		effect = Other
	case name == "curl" || name == "wget":
		effect = Looks
		if has("-d", "--data", "--json", "-F", "--form", "-T", "-X", "--request", "--post", "-o", "-O", "--output") || name == "wget" && !has("-qO-") {
			effect = Other
		}
	case effect == "":
		return ofSubcommand(name, args)
	}
	return Class{Effect: effect, Final: effect == Sends || slices.Contains(finalVerbs, name)}
}

// ofSubcommand classes a program that is not known by the verbs in its name and its first arguments.
func ofSubcommand(name string, args []string) Class {
	var named []string
	for _, arg := range args {
		if len(named) < maxSubcommands && !isOption(arg) && !strings.ContainsAny(arg, " \n") && arg != "run" {
			named = append(named, arg)
		}
	}
	words := split(name + " " + strings.Join(named, " "))
	switch {
	case len(named) > 0 && programs[named[0]] == Tests, name == "make" && slices.Contains(named, "check"):
		return Class{Effect: Tests}
	case slices.Contains(interpreters, name) || strings.Contains(name, "."): // a script may do more than its name says
		if slices.Contains(words, "test") || slices.Contains(words, "tests") {
			return Class{Effect: Tests}
		}
		return Class{Effect: Other}
	case name == "git" && len(named) > 0 && slices.Contains([]string{"branch", "remote", "rev-parse", "ls-files"}, named[0]) && len(named) == 1:
		return Class{Effect: Looks}
	}
	class := ofWords(words)
	if class.Effect != Looks && (slices.Contains(named, "cron") || slices.Contains(named, "automations")) {
		return Class{Effect: Schedules}
	}
	if verbs[name] == "" && !slices.ContainsFunc(words, func(word string) bool { return verbs[word] != "" }) {
		class.Effect = Other // a noun alone says too little of a program
	}
	return class
}
