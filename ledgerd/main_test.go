package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"kept/host/testbed"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"ledgerd": main, "systemctl": systemctl, "loginctl": loginctl, "launchctl": launchctl})
}

// TestCLI runs testdata/*.txt. Each has a home directory of its own, whose daemon listens on a free port.
func TestCLI(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			data := filepath.Join(env.WorkDir, ".openclaw/kept")
			env.Setenv("HOME", env.WorkDir)
			env.Setenv("DATA", data)
			env.Setenv("BIN", filepath.SplitList(env.Getenv("PATH"))[0]) // a PATH with the programs above, and no openclaw
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			env.Defer(func() { _ = exec.Command("ledgerd", "stop", "--data", data).Run() })
			env.Defer(func() { endServices(env.WorkDir) })
			settings, _ := os.ReadFile(filepath.Join(env.WorkDir, "settings.toml")) // most scripts have none
			if err := os.MkdirAll(data, 0o700); err != nil {
				return err
			}
			return os.WriteFile(filepath.Join(data, "ledgerd.toml"), append([]byte("listen = '127.0.0.1:0'\n"), settings...), 0o600)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			// capture NAME PATTERN sets a variable to the pattern's first group in the last output.
			"capture": func(ts *testscript.TestScript, _ bool, args []string) {
				m := regexp.MustCompile("(?m)" + args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
				if m == nil {
					ts.Fatalf("no %s in the output", args[1])
				}
				ts.Setenv(args[0], m[1])
			},
			// until PATTERN ARGS runs ledgerd until its output matches.
			"until": func(ts *testscript.TestScript, _ bool, args []string) {
				testbed.Wait(t, args[0], func() bool {
					return ts.Exec("ledgerd", args[1:]...) == nil && regexp.MustCompile(args[0]).MatchString(ts.ReadFile("stdout"))
				})
			},
			// untilfile PATTERN FILE waits for a file to match.
			"untilfile": func(ts *testscript.TestScript, _ bool, args []string) {
				testbed.Wait(t, args[0], func() bool {
					text, _ := os.ReadFile(ts.MkAbs(args[1])) // it may not be there yet
					return regexp.MustCompile(args[0]).Match(text)
				})
			},
		},
	})
}
