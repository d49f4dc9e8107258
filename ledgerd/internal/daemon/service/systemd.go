package service

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

type systemd struct{}

func (systemd) String() string { return "systemd" }

func (systemd) file(name string) string { return ".config/systemd/user/" + name + ".service" }

// The shell is there because systemd refuses a program whose path holds a quote or a backslash. It reads no argument as code.
const unit = `# %s
[Unit]
Description=Kept, the ledger of what agents owe
StartLimitIntervalSec=0

[Service]
ExecStart=/bin/sh -c 'exec "$$@"' kept %s
WorkingDirectory=/
%sRestart=on-failure
RestartSec=5

[Install]
WantedBy=default.target
`

func (systemd) definition(_ string, command []string, environment map[string]string) string {
	var words []string
	for _, word := range command {
		words = append(words, quoteForUnit(strings.ReplaceAll(word, "$", "$$"))) // only a command has variables
	}
	var variables strings.Builder
	for _, name := range slices.Sorted(maps.Keys(environment)) {
		fmt.Fprintf(&variables, "Environment=%s\n", quoteForUnit(name+"="+environment[name]))
	}
	return fmt.Sprintf(unit, stamp, strings.Join(words, " "), &variables)
}

// quoteForUnit relies on systemd reading C's escapes, as Go writes them.
func quoteForUnit(text string) string {
	return strconv.Quote(strings.ReplaceAll(text, "%", "%%"))
}

func systemctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "systemctl", append([]string{"--user"}, args...)...)
	return err
}

func (systemd) answers(ctx context.Context) bool {
	return systemctl(ctx, "show-environment") == nil
}

func (systemd) reread(ctx context.Context, _ *Service) error {
	return systemctl(ctx, "daemon-reload")
}

func (systemd) enable(ctx context.Context, s *Service) error {
	return systemctl(ctx, "enable", s.Name+".service")
}

func (systemd) disable(ctx context.Context, s *Service) {
	if systemctl(ctx, "disable", s.Name+".service") != nil { // the manager cannot be reached, and this link is all that enable made
		_ = os.Remove(filepath.Join(filepath.Dir(s.file), "default.target.wants", filepath.Base(s.file)))
	}
}

func (systemd) start(ctx context.Context, s *Service) error {
	return systemctl(ctx, "start", s.Name+".service")
}

func (systemd) stop(ctx context.Context, s *Service) error {
	return systemctl(ctx, "stop", s.Name+".service")
}

func (systemd) pid(ctx context.Context, s *Service) int {
	said, _ := run(ctx, "systemctl", "--user", "show", "--property=MainPID", "--value", s.Name+".service")
	pid, _ := strconv.Atoi(said) // 0 after either failure
	return pid
}

func (m systemd) Linger(ctx context.Context) error {
	if !m.EndsAtLogout(ctx) {
		return nil
	}
	_, err := run(ctx, "loginctl", "--no-ask-password", "enable-linger", strconv.Itoa(os.Getuid()))
	return err
}

func (systemd) EndsAtLogout(ctx context.Context) bool {
	said, _ := run(ctx, "loginctl", "show-user", "--property=Linger", "--value", strconv.Itoa(os.Getuid()))
	return said != "yes"
}
