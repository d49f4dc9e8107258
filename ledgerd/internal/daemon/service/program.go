package service

import (
	"context"
	"os"
	"path/filepath"
	"strings"

	"golang.org/x/mod/semver"
)

func (s *Service) program() string {
	return filepath.Join(s.dir.Path(folder), "ledgerd")
}

// copyProgram makes the running program the service's.
func (s *Service) copyProgram() error {
	path, err := os.Executable()
	if err != nil {
		return err
	}
	content, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return writeFile(s.program(), content, 0o700)
}

// isOlderThan is true also of a program that is missing or does not run.
func (s *Service) isOlderThan(ctx context.Context, version string) bool {
	said, err := run(ctx, s.program(), "--version")
	return err != nil || semver.Compare("v"+strings.TrimPrefix(said, "ledgerd "), "v"+version) < 0
}
