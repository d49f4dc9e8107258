package effect

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/shell"
)

var programs = table(map[Class]string{
	look: `ls cat head tail grep egrep fgrep rg ag fd find wc stat file du df pwd cd pushd popd echo printf date cal which whereis type command whoami
		id uname hostname uptime free ps pgrep top lsof ss netstat ping dig nslookup host printenv env tree less more sort uniq cut tr awk gawk sed
		jq yq diff cmp comm paste tac rev fold basename dirname realpath readlink sleep true : test [ set unset break continue bc expr
		seq nl column xxd od hexdump base64 md5sum sha1sum sha256sum shasum zcat zgrep journalctl dmesg man nproc lsblk lscpu nvidia-smi sensors
		pdftotext strings wait read mailq atq curl wget`,
	localWrite: `cp mv mkdir mktemp touch tee ln chmod chown patch tar zip unzip gzip gunzip`,
	change:     `rm rmdir unlink shred truncate dd`,
	send:       `mail mailx sendmail msmtp mutt swaks notify-send ntfy apprise`,
	test:       `pytest jest vitest mocha rspec phpunit tox ctest bats unittest`,
	lint:       `eslint tsc mypy ruff flake8 golangci-lint shellcheck clippy`,
	schedule:   `at crontab systemd-run`,
	chore:      `false exit`,
	unknown:    `ssh scp rsync nc osascript trap alias parallel su`,
})

var (
	// awkRuns finds system(), and a pipe to or from a command.
	awkRuns = regexp.MustCompile(`system\s*\(|\|&?\s*getline|print("[^"]*"|[^;}"|])*\|`)
	// sedRuns finds the command e, and the flag e of a substitution.
	sedRuns = regexp.MustCompile(`(^|[;{\n0-9$/])\s*e(\s|$)|^s\W.*\W[gipI0-9]*e[gipI0-9]*$`)
)

// ofOptions classes a program whose arguments make it do more than its name says, or less. It returns the zero Class
// if they do not.
func ofOptions(name string, args []string) Class {
	switch name {
	case "curl", "wget":
		return ofRequest(name, args)
	case "awk", "gawk":
		return when(shell.HasFlag(args, "f") || slices.ContainsFunc(args, awkRuns.MatchString), unknown)
	case "sed", "yq":
		if name == "sed" && (shell.HasFlag(args, "f") || slices.ContainsFunc(args, sedRuns.MatchString)) {
			return unknown
		}
		return when(shell.HasFlag(args, "i") || hasPrefix(args, "--in-place", "--inplace"), localWrite)
	case "find":
		return when(hasAny(args, "-delete"), change)
	case "fd":
		return when(shell.HasFlag(args, "xX") || hasPrefix(args, "--exec"), unknown)
	case "env":
		return when(len(args) > 0, unknown)
	case "rg", "sort", "tar", "zip", "journalctl", "date":
		return when(hasPrefix(args, "--pre=", "--compress-program", "--use-compress-program", "--to-command", "--checkpoint-action",
			"--remove-files", "--vacuum", "--set") || hasAny(args, "--pre"), unknown)
	case "crontab":
		return when(hasAny(args, "-l"), look)
	}
	return Class{}
}

func when(holds bool, class Class) Class {
	if holds {
		return class
	}
	return Class{}
}

// ofRequest classes curl and wget. Only a plain GET looks, and not one whose address says that it acts.
func ofRequest(name string, args []string) Class {
	line := strings.Join(args, " ")
	args = strings.Fields(strings.NewReplacer("-X GET", "-G", "-XGET", "-G", "--request GET", "-G", "-o /dev/null", "-s", "O- ", "q ", "O - ", "q ").Replace(line + " "))
	sendsData, saves := "dFTXKQ", shell.HasFlag(args, "oO") || hasPrefix(args, "--output", "--remote-name")
	if name == "wget" {
		sendsData, saves = "ei", !strings.Contains(line+" ", "O- ") && !strings.Contains(line+" ", "O - ") && !hasAny(args, "--spider")
	}
	acts := func(arg string) bool {
		return strings.Contains(arg, "/") && hasAny(split(arg), "send", "publish", "trigger", "hook", "hooks", "webhook", "webhooks", "unsubscribe", "smtp", "smtps")
	}
	switch {
	case shell.HasFlag(args, sendsData), slices.ContainsFunc(args, acts),
		hasPrefix(args, "--data", "--json", "--form", "--upload", "--request", "--config", "--mail", "--post", "--method", "--body"):
		return unknown
	case saves:
		return localWrite
	}
	return look
}

var gitCommands = table(map[Class]string{
	look:       "status log diff show blame grep fetch describe shortlog rev-parse rev-list ls-files ls-tree ls-remote cat-file merge-base show-ref",
	localWrite: "add commit mv apply init switch",
	change:     "rm clean reset restore checkout",
	deed:       "push merge",
})

func ofGit(args []string) Class {
	for len(args) > 1 && (args[0] == "-C" || args[0] == "-c") {
		args = args[2:]
	}
	named := operands(args)
	lists := func(arg string) bool {
		return hasAny([]string{arg}, "-a", "-r", "-v", "-vv", "--all", "--show-current", "list", "show")
	}
	switch {
	case len(named) == 0:
		return look
	case hasAny(named[:1], "branch", "remote", "tag", "reflog") && len(args) == 1,
		hasAny(args[:1], "branch", "remote", "stash") && len(args) == 2 && lists(args[1]),
		hasAny(named[:1], "branch", "tag", "config") && hasAny(args, "--list", "--get", "--contains"):
		return look
	}
	if class, listed := gitCommands[named[0]]; listed {
		return class
	}
	return unknown
}

// maxSubcommands is how many words after a program's name may say what it does: "gog gmail send".
const maxSubcommands = 3

// ofSubcommand classes a program that is not listed by the verbs in its name and its first arguments.
func ofSubcommand(name string, args []string) Class {
	if name == "git" {
		return ofGit(args)
	}
	if class, runsScripts := ofRunner(name, args); runsScripts {
		return class
	}
	named := operands(args)
	named = named[:min(len(named), maxSubcommands)]
	// A word with a space, a dot or a slash is a text, an address or a file. The subcommands come before it.
	if end := slices.IndexFunc(named, func(arg string) bool { return strings.ContainsAny(arg, " \n./@"+shell.Unknown) }); end >= 0 {
		named = named[:end]
	}
	if class := ofWords(split(name)); class.Effect.IsDeed() {
		return class
	}
	for i, word := range named {
		switch class := ofWords(split(word)); {
		case class == look:
			return ofLook(split(strings.Join(named[i:], " ")))
		case name == "gh" && word == "run": // a noun here: `gh run list`
		case class != unknown || verbs[word] == unknown:
			return ofWords(split(strings.Join(named[:i+1], " ")))
		}
	}
	return unknown
}

// operands is the arguments that are no options.
func operands(args []string) []string {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return strings.HasPrefix(arg, "-") || strings.Contains(arg, "=") })
}

func hasPrefix(args []string, prefixes ...string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(arg, prefix) })
	})
}
