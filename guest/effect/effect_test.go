package effect_test

import (
	"strings"
	"testing"

	"kept/guest/effect"
)

var (
	look       = effect.Class{Effect: effect.Looks, Harmless: true}
	test       = effect.Class{Effect: effect.Tests, Harmless: true}
	localWrite = effect.Class{Effect: effect.Writes, Harmless: true}
	change     = effect.Class{Effect: effect.Writes}
	send       = effect.Class{Effect: effect.Sends}
	deed       = effect.Class{Effect: effect.Other}
	unknown    = effect.Class{Effect: effect.Unknown}
)

func TestTools(t *testing.T) {
	for want, calls := range map[effect.Class][]string{
		look: {
			"read", "web_search", "think", "send__listDrafts", "message read", "automations list", "cron list", "browser navigate", "process poll",
			"openclaw__browser snapshot", "git__git_status", "shop__get_order", "shop__check_stock", "playwright__browser_navigate", "mail__inbox list",
		},
		localWrite:                 {"write", "apply_patch", "multi_edit"},
		change:                     {"drive__delete_file", "drive__create_file", "gmail__mark_as_read", "message delete", "files__write"},
		send:                       {"gmail__sendEmail", "message poll", "message", "conversations_turn", "gmail__send_mail list"},
		deed:                       {"bank__pay", "stripe__create_refund", "book_reservation", "stripe__refund create"},
		{Effect: effect.Schedules}: {"automations add", "phone__set_reminder"},

		{Effect: effect.Plans, Harmless: true}: {"progress_card", "ask_user", "get_goal", "update_plan", "todo_write", "sessions_yield"},
		{Effect: effect.Plans}:                 {"create_goal", "update_goal"},
		{}:                                     {"tool_call", "casehub_done"},
		unknown: {
			"frobnicate", "sessions_spawn", "spawn_agent", "browser act", "browser of-a-later-release", "automations run", "process write", "code_execution",
			"air__check_in", "docs__find_and_replace", "shop__toggle_status", "db__run_query", "money__log_expense", "gmail__flag_as_read", "lab__test",
		},
	} {
		for _, call := range calls {
			name, action, _ := strings.Cut(call, " ")
			if got := effect.OfTool(name, action); got != want {
				t.Errorf("%s: got %+v, want %+v", call, got, want)
			}
		}
	}
}

func TestCommands(t *testing.T) {
	for want, commands := range map[effect.Class][]string{
		look: {
			"ls -la", "grep -r TODO . | head", "cd /srv && git status 2>/dev/null", `echo "rm -rf /; sendmail a"`, "curl -s https://example.com",
			"curl -sI -X GET -o /dev/null example.com", "wget -qO- example.com", `awk '$1 > 5 || $2 {print $1 "|" $2}' f`, "sed -n 1,5p f", "git -C app log -3",
			`find . -name '*.go' -exec grep -l x {} \;`, "ls | xargs -n 1 wc", "sudo -u ann /bin/cat f", "command -v sendmail", "env", "gh pr view 3",
			"gh run list", "gh pr checks",
			"gog gmail search invoice", "systemctl status nginx", "for f in *; do cat $f; done", "[[ -f a ]] && echo $(date)", "sendmail --help",
		},
		localWrite: {"echo hi > notes.md", "cat <<EOF >> log\nsendmail\nEOF", "sed -i s/a/b/ f", "git commit -am fix", "{ date; ls; } > f",
			"sh -c date > f", "curl -so f example.com"},
		change: {"sudo rm -rf build", "find . -delete", "ls | xargs rm", "git reset --hard", "gh issue create"},
		send:   {"cat body | sendmail ann@example.com", "gog gmail send --to ann"},
		deed:   {"git push", "git commit -am fix && git push", "systemctl restart nginx", "fly deploy"},
		test: {
			"npm test", "cd app && go test ./...", "CI=1 timeout 60 pytest -x", "set -o pipefail; npm test | tail", "npm test || exit 1", `bash -lc 'npm test'`,
			"python3 -m pytest", "source .venv/bin/activate && pytest", "uv run pytest", "npm run test:unit", "make -C app -j 4 clean test", "npx jest",
			"sudo npm test > log", "{ npm test; } > log", "./gradlew test",
			"npm test && npm run lint", "go vet ./... && go test ./...", "make test lint", "make check", "npm run lint-and-test",
		},
		{Effect: effect.Tests, Harmless: true, Status: effect.Hidden}: {
			"npm test 2>&1 | tail -20", "pytest || true", "npm test; echo done", "npm test &", "true || npm test", "echo $(npm test)",
		},
		{Effect: effect.Tests, Harmless: true, Status: effect.FailureShown}: {"./run_tests.sh", "bash test.sh", "python tests/test_cart.py", "python manage.py test"},

		{Effect: effect.Unknown, Harmless: true}: {
			"npm test && git commit -am fix", "go build ./...",
			"npm run lint", "tsc", "go vet ./...", "npx eslint . && tsc", "python -m mypy .", "cargo clippy", "cargo check", "./lint.sh", "npm run test:lint",
		},
		{Effect: effect.Looks}: {"git push --dry-run"},
		unknown: {
			"./deploy.sh", "sh empty.sh", "./send_test_mail.sh", "./mail.sh test", "./mail.sh --dry-run", "./ls", "bin/list", "python3 -c 'print(1)'", "mailer test",
			"npm run deploy", "make test deploy", "make", "npm install", "ssh host ls", "docker exec app ls", "$CMD", "curl -sd x example.com",
			"curl -X POST example.com", "curl example.com/bot/sendMessage?text=hi", "echo hi > /dev/tcp/example.com/25",
			"if then (", strings.Repeat("ls;", effect.MaxCommand),
		},
	} {
		for _, command := range commands {
			if got := effect.OfCommand(command); got != want {
				t.Errorf("%.60q: got %+v, want %+v", command, got, want)
			}
		}
	}
}

func TestAWrapperIsJudgedByWhatItRuns(t *testing.T) {
	for _, wrapper := range []string{
		`bash -c 'CMD'`, `sh -euo pipefail -c "CMD"`, "env A=1 CMD", "env -u A CMD", "ls | xargs -I {} CMD", "sudo -u ann CMD", "timeout -s KILL 5s CMD",
		"nohup nice -n 5 CMD &", "echo $(CMD)", "echo `CMD`", `echo "${A:-$(CMD)}"`, "A=$(CMD)", "export A=$(CMD)", "A=($(CMD))", "cat <(CMD)", "cat <<EOF\n$(CMD)\nEOF",
		`find . -exec CMD {} \;`, `find . -exec ls {} + -execdir CMD \;`, "eval 'CMD'", "command CMD", "time CMD", "bash <<EOF\nCMD\nEOF", "ls > $(CMD)",
		"if CMD; then ls; fi", "for f in $(CMD); do ls; done", "case $(CMD) in a) ls;; esac", "[[ -n $(CMD) ]]", "echo $(( $(CMD) ))", "flock /tmp/l CMD",
	} {
		for inner, harmless := range map[string]bool{"cat notes": true, "sendmail ann": false, "./mail.sh": false} {
			command := strings.Replace(wrapper, "CMD", inner, 1)
			if got := effect.OfCommand(command); got.Harmless != harmless {
				t.Errorf("%q: got %+v", command, got)
			}
		}
	}
}

func TestCodeThatCannotBeReadIsNotHarmless(t *testing.T) {
	for _, command := range []string{
		"source mail.sh", ". ./mail.sh", "cat mail.sh | bash", "bash < mail.sh", `awk 'BEGIN { system("./mail.sh") }'`, `awk '{ print | "sendmail ann" }' f`,
		`awk 'BEGIN { "./mail.sh" | getline }'`, "awk -f mail.awk", "sed '1e ./mail.sh' f", "sed s/a/b/e f", "fd -x ./mail.sh", "rg --pre ./mail.sh a",
		"env -S './mail.sh ann'", "trap ./mail.sh EXIT", `bash -c "$1"`, "flock /tmp/l -c ./mail.sh", "npx -c ./mail.sh", "f() { ./mail.sh; }; f",
	} {
		if got := effect.OfCommand(command); got.Harmless || got.Effect != effect.Unknown {
			t.Errorf("%q: got %+v", command, got)
		}
	}
}

func FuzzCommand(f *testing.F) {
	f.Add(`set -e; for f in *; do sh -c "rm $f" > x; done | tail || true`)
	f.Add(`a='eval $a'; eval "$a"; find . -exec sudo -u ann env git -C a stash list \; ; python3 -m x ~/"${b:-$(pwd)}" <<< c`)
	f.Fuzz(func(t *testing.T, command string) {
		if class := effect.OfCommand(command); !class.Effect.Known() {
			t.Errorf("%q has the effect %q", command, class.Effect)
		}
	})
}
