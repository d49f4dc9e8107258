package service

import (
	"context"
	"fmt"
	"os/exec"
	"strings"
	"time"
)

// Manager is systemd or launchd, and prints as that name.
type Manager interface {
	fmt.Stringer
	// Linger has the user's services go on after the user logs out, where the manager can.
	Linger(ctx context.Context) error
	// EndsAtLogout reports whether [Manager.Linger] has yet to succeed.
	EndsAtLogout(ctx context.Context) bool

	answers(ctx context.Context) bool
	// file is where a service is defined, from the home directory.
	file(name string) string
	definition(name string, command []string, environment map[string]string) string
	// reread tells the manager that the definition has changed.
	reread(ctx context.Context, s *Service) error
	enable(ctx context.Context, s *Service) error
	disable(ctx context.Context, s *Service)
	start(ctx context.Context, s *Service) error
	stop(ctx context.Context, s *Service) error
	pid(ctx context.Context, s *Service) int
}

var managers = []Manager{systemd{}, launchd{}}

// Find returns the manager that runs this user's services, or nil, as in a container.
func Find(ctx context.Context) Manager {
	for _, manager := range managers {
		if manager.answers(ctx) {
			return manager
		}
	}
	return nil
}

// patience is longer than a manager waits for the daemon to stop.
const patience = 2 * time.Minute

// run returns what the program printed on standard output.
func run(ctx context.Context, program string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var stderr strings.Builder
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		return "", fmt.Errorf("`%s %s` failed (%w): %s", program, strings.Join(args, " "), err, strings.TrimSpace(stderr.String()))
	}
	return strings.TrimSpace(string(out)), nil
}
