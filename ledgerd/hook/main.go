// Kept-hook is what Claude Code and Codex run for each of Kept's hooks. It gives the hook's input to the daemon, and
// prints the daemon's answer. PROCESS is the id of the program that has run it. With headers, it prints the header with which they call Kept's tools.
//
// Usage: kept-hook claude-code|codex DATA_DIRECTORY PROCESS|headers
//
// Both programs take the exit status 2 as an order to block, and Go exits with 2 on a panic. So this program recovers
// from any panic and exits with 0. The hook's command line turns a fatal error into the status 1. It reads its token from the data directory.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/coder/hookcall"
	"kept/ledgerd/internal/daemon/datadir"
)

const (
	// patience is how long a hook waits for the daemon, also for one that it has had to start.
	patience = 4 * time.Second
	// For a while after one hook has waited in vain, the others hardly wait, and do not start the daemon again.
	troubleLasts      = time.Minute
	patienceInTrouble = 300 * time.Millisecond
)

func main() {
	defer func() { _ = recover() }()
	switch args := os.Args[1:]; {
	case len(args) == 3 && args[2] == "headers":
		printHeaders(datadir.Dir(args[1]))
	case len(args) == 3 && !runByOpenClaw():
		process, _ := strconv.Atoi(args[2]) // 0, which is not known, from a shell that has no PPID
		runHook(args[0], datadir.Dir(args[1]), process)
	}
}

// runByOpenClaw reports whether the program is one of a gateway's runtimes, whose turns the plugin records already.
func runByOpenClaw() bool {
	return os.Getenv("OPENCLAW_CLI") != "" && os.Getenv("OPENCLAW_SHELL") == ""
}

func runHook(program string, dir datadir.Dir, process int) {
	input, err := io.ReadAll(os.Stdin)
	if err != nil {
		return
	}
	request := hookcall.Request{Program: program, Parent: process, Environment: os.Environ()}
	request.Payload, request.Cut = shortened(input)

	missed, wait := dir.Path(hookcall.MissedFile(program)), patience
	info, err := os.Stat(missed)
	inTrouble := err == nil && time.Since(info.ModTime()).Abs() < troubleLasts
	if inTrouble {
		wait = patienceInTrouble
	}
	ctx, cancel := context.WithTimeout(context.Background(), wait)
	defer cancel()
	answer, err := call(ctx, dir, request)
	if err != nil && !inTrouble {
		start(ctx, dir) // which also replaces an older daemon
		answer, err = call(ctx, dir, request)
	}
	if err == nil {
		_, _ = os.Stdout.Write(answer) // the program has gone
	} else if _, statErr := os.Stat(missed); !inTrouble || statErr != nil {
		_ = os.WriteFile(missed, []byte(err.Error()+"\n"), 0o600) // there is nowhere else to say it
	}
}

// printHeaders keeps the token out of the person's settings. It also starts the daemon, since a program that cannot
// reach an MCP server at its own start goes without those tools for the whole session.
func printHeaders(dir datadir.Dir) {
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	defer cancel()
	if _, err := client.New(client.Target{Dir: dir}); err != nil {
		start(ctx, dir)
	}
	token, _ := dir.Read(datadir.AgentToken) // without one, the daemon's refusal says what to do
	_ = json.NewEncoder(os.Stdout).Encode(map[string]string{"Authorization": "Bearer " + token})
}

func call(ctx context.Context, dir datadir.Dir, request hookcall.Request) ([]byte, error) {
	daemon, err := client.New(client.Target{Dir: dir})
	if err != nil {
		return nil, err
	}
	body, err := daemon.Open(ctx, http.MethodPost, hookcall.Path, request)
	if err != nil {
		return nil, err
	}
	answer, err := io.ReadAll(body)
	return answer, errors.Join(err, body.Close())
}

// start runs `ledgerd start`, and waits for it until ctx ends. The start goes on after that, and outlives this process.
// A data directory that has been deleted is not made again.
func start(ctx context.Context, dir datadir.Dir) {
	self, err := os.Executable()
	if err != nil || ctx.Err() != nil || !dir.Has(".") {
		return
	}
	ledgerd := exec.Command(filepath.Join(filepath.Dir(self), "ledgerd"), "start", "--data", string(dir))
	ledgerd.Dir, ledgerd.SysProcAttr = "/", &syscall.SysProcAttr{Setsid: true}
	ended := make(chan error, 1)
	go func() { ended <- ledgerd.Run() }()
	select {
	case <-ended:
	case <-ctx.Done():
	}
}
