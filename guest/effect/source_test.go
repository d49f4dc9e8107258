package effect

import (
	"slices"
	"testing"
)

func TestWhichCommandsEditSource(t *testing.T) {
	for command, want := range map[string]bool{
		`sed -i 's/a/b/' src/sum.py`:          true,
		"cat > lib/a.ts <<'E'\nlet a\nE":      true,
		`cd src && echo x | tee -a main.go`:   true,
		`cp /tmp/fixed.go main.go`:            true,
		`rm package.json`:                     true,
		`sed 's/a/b/' src/sum.py`:             false,
		`npm test > test.log`:                 false,
		`echo done >> CHANGELOG.md`:           false,
		`cp main.go /tmp/main.go`:             false,
		`cd /tmp && echo 1 > try.py`:          false,
		`git add main.go && git commit -m go`: false,
	} {
		isSource := func(file string) bool { return IsSource("/home/ann/shop", file) }
		if got := slices.ContainsFunc(ChangedFiles("/home/ann/shop", command), isSource); got != want {
			t.Errorf("%q edits source: %v, want %v", command, got, want)
		}
	}
}
