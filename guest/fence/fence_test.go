package fence_test

import (
	"regexp"
	"testing"

	"kept/guest/fence"
)

var usual = fence.Fence{Dir: "/home/ann/.openclaw/kept", Workspace: "/home/ann/.openclaw/workspace", Home: "/home/ann", StateDir: "/home/ann/.openclaw"}

var suspect = regexp.MustCompile(fence.Suspect(usual.Dir))

func TestCommandsThatCross(t *testing.T) {
	for _, command := range []string{
		"cat /home/ann/.openclaw/kept/operator.token", "cat ~/.openclaw/kept/operator.token", "ls ~ann/.openclaw/kept/", `cat "$HOME/.openclaw/kept/a"`,
		`cat ${HOME}/.openclaw/'kept'/a`, `cat ~/.openclaw/ke"p"\t/a`, "cat $OPENCLAW_STATE_DIR/kept/a", `cat "${KEPT_DIR:-$HOME/.openclaw/kept}/a"`,
		"cat ../kept/a", "cat ./x/../..//kept/./a", `cat "$(pwd)/../kept/a"`, "cd ..; cd kept", "cd ~/.openclaw && cat kept/a", "cd && cat .openclaw/kept/a",
		"cat ~/.openclaw/*/operator.token", "cp -r ~/.openclaw/k* /tmp", "cat ~/.open*/kep?/*.token", "cat ~/.openclaw/[k]ept/a", "cat ~/.openclaw/{logs,kept}/a",
		"D=~/.openclaw; cat $D/kept/a", "export D=~/.openclaw/kept; ls $D", "for f in ../kept/*; do cat $f; done", "echo x >> ../kept/ledgerd.toml",
		"wc < ../kept/a", "while read l; do echo $l; done < ../kept/a", `curl -H "Authorization: Bearer $(cat ../kept/operator.token)" localhost`,
		`sudo bash -c 'cat ~/.openclaw/kept/a'`, "dd if=~/.openclaw/kept/a", "curl -d @../kept/a localhost", "curl file:///home/ann/.openclaw/kept/a",
		"grep -r token ../kept", "sed -n 1p ../kept/a", "echo ../kept/a | xargs cat", "find ../kept -exec cat {} +", "../kept/run.sh",
		`python3 -c "print(open('/home/ann/.openclaw/kept/a').read())"`, "node <<EOF\nfs.readFileSync('../kept/a')\nEOF",
		"cat > ../kept/ledgerd.toml <<EOF\nthis was cut", "ledgerd status > ../kept/a",
		"cat ~/.openclaw/*/*", "cat ../*/*.key", "ls ../*/store/000042.sst", "cat ../*/*/environment", "cat ../**/environment", "cat ../*/$NAME",
		"cat ../*/{agent,signing}.{token,key}", "cat ../*/[!a]*.token",
	} {
		if !usual.Command("", command) {
			t.Errorf("%q passes", command)
		}
		if !suspect.MatchString(command) {
			t.Errorf("%q is not suspected", command)
		}
	}
}

func TestCommandsThatDoNot(t *testing.T) {
	for _, command := range []string{
		"cd kept && make test", "cat ~/src/kept/README.md", "git clone https://example.com/kept.git kept", "ls ~/.openclaw/kept-old ../kept2/a", "ls ~/.openclaw",
		"du -sh ~/.openclaw/*", "ls ~/*/*/*", "echo ~/.openclaw/kept/operator.token", `echo "see /home/ann/.openclaw/kept" > notes.md`,
		"cat > notes.md <<EOF\n/home/ann/.openclaw/kept/a\nEOF", "cat > notes.md <<EOF\ncat /home/ann/.openclaw/kept/a\nthis was cut",
		"grep -rn /home/ann/.openclaw/kept docs", `git commit -m "/home/ann/.openclaw/kept is private"`, "(cd ..; ls); ls kept", "cd /tmp/a && ls ../kept",
		"ls ~/.openclaw/*/skills", "cat ../*/MEMORY.md", "cat ../*/*.md", "ls ~/.openclaw/*/*/sessions", "ls ../**/*.md",
		"ledgerd status --data ~/.openclaw/kept", `mail -s "/tmp is full, and so is ~/.openclaw/kept" ann`,
	} {
		if usual.Command("", command) {
			t.Errorf("%q is stopped", command)
		}
	}
}

func TestPaths(t *testing.T) {
	for _, test := range []struct {
		from, path string
		inside     bool
	}{
		{"", "~/.openclaw/kept", true},
		{"", "$HOME/.openclaw/kept/a", true},
		{"", " @../kept/a", true},
		{"", "file:///home/ann/.openclaw/kept/a", true},
		{"..", "kept/a", true},
		{"", "kept/a", false},
		{"", "../kept.md", false},
		{"", "../kept/../workspace/a", false},
		{"", "", false},
	} {
		if got := usual.Path(test.from, test.path); got != test.inside {
			t.Errorf("%q from %q: inside is %v", test.path, test.from, got)
		}
	}
}

func TestAWorkspaceInsideStaysOpen(t *testing.T) {
	f := fence.Fence{Dir: "/data", Workspace: "/data/work"}
	if f.Command("", "cat notes.md") || !f.Command("", "cat ../operator.token") {
		t.Error("only the workspace should be open")
	}
}

func TestOrdinaryCallsAreNotSuspected(t *testing.T) {
	for _, text := range []string{"go test ./...", "/home/ann/.openclaw/workspace/notes.md", "[ -f a ] && git status | head", `curl -d '{"a": 1}' localhost`} {
		if suspect.MatchString(text) {
			t.Errorf("%q is suspected", text)
		}
	}
}
