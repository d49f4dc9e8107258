// Package service runs the daemon as a service of the user's, under systemd or launchd. A daemon that the gateway
// starts is in the gateway's unit, and systemd ends it with that unit, so it could not tell anyone that the gateway is gone.
//
// Each data directory has a service of its own. A service runs a copy of ledgerd in that directory, since the program
// that installed it may be in a clone or in npx's cache, which do not last.
package service

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"os"
	"path/filepath"
	"regexp"

	"github.com/google/renameio/v2"

	"kept/ledgerd/internal/daemon/datadir"
)

// folder is in the data directory, and holds the service's program and environment.
const folder = "service"

// stamp is in each definition that this package writes. A file without it is the user's own, and is left alone.
const stamp = "Written by ledgerd connect, and again by ledgerd start."

// Service is the service of one data directory.
type Service struct {
	Name    string
	Manager Manager
	dir     datadir.Dir
	file    string // the unit, or the property list
}

func newService(manager Manager, dir datadir.Dir) (*Service, error) {
	home, err := os.UserHomeDir()
	name := nameOf(dir, filepath.Join(home, ".openclaw", "kept"))
	return &Service{Name: name, Manager: manager, dir: dir, file: filepath.Join(home, manager.file(name))}, err
}

var notInName = regexp.MustCompile(`[^a-zA-Z0-9]+`)

// nameOf is kept for the usual directory, and for example kept-openclaw-work-1a2b3c4d for ~/.openclaw-work/kept.
func nameOf(dir datadir.Dir, usual string) string {
	path := resolve(string(dir))
	if path == resolve(usual) {
		return "kept"
	}
	name := fmt.Sprintf("kept-%.40s-%08x", filepath.Base(filepath.Dir(path)), crc32.ChecksumIEEE([]byte(path)))
	return notInName.ReplaceAllString(name, "-")
}

// resolve gives a directory one name, by whichever link it is reached.
func resolve(path string) string {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		return resolved
	}
	return path
}

// Installed returns the directory's service, or nil. It asks no manager.
func Installed(dir datadir.Dir) *Service {
	for _, manager := range managers {
		if s, err := newService(manager, dir); err == nil && s.isKepts() {
			return s
		}
	}
	return nil
}

func (s *Service) isKepts() bool {
	definition, _ := os.ReadFile(s.file)
	return bytes.Contains(definition, []byte(stamp))
}

// Install makes the service, or brings it up to date, and does not start it. It runs this program, with those
// variables of environment that the daemon uses. changed says that a daemon which runs needs a restart.
func Install(ctx context.Context, manager Manager, dir datadir.Dir, environment []string) (s *Service, changed bool, err error) {
	if s, err = newService(manager, dir); err != nil {
		return nil, false, err
	}
	_, missing := os.Lstat(s.file)
	if missing == nil && !s.isKepts() {
		return nil, false, fmt.Errorf("%s is your own; delete it if you want the one that Kept keeps up to date", s.file)
	}
	if err = errors.Join(s.copyProgram(), s.saveEnvironment(environment)); err == nil {
		changed, err = s.define(ctx)
	}
	if err == nil {
		err = manager.enable(ctx, s)
	}
	if err != nil && missing != nil {
		_ = s.Remove(ctx) // the first error is the one to tell
	}
	return s, changed, err
}

// Start starts the service, unless it runs. If its program is older than version, this program takes its place first.
func (s *Service) Start(ctx context.Context, version string) error {
	if s.isOlderThan(ctx, version) {
		if err := s.copyProgram(); err != nil {
			return err
		}
	}
	if _, err := s.define(ctx); err != nil {
		return err
	}
	return s.Manager.start(ctx, s)
}

// define writes the definition, unless it is as it should be.
func (s *Service) define(ctx context.Context) (changed bool, err error) {
	environment, err := s.environment()
	if err != nil {
		return false, err
	}
	command := []string{s.program(), "serve", "--managed", "--data", string(s.dir)}
	definition := s.Manager.definition(s.Name, command, environment)
	if old, _ := os.ReadFile(s.file); string(old) == definition {
		return false, nil
	}
	if err := writeFile(s.file, []byte(definition), 0o600); err != nil { // the environment may hold a password
		return false, err
	}
	return true, s.Manager.reread(ctx, s)
}

// PID returns the id of the service's process, or 0.
func (s *Service) PID(ctx context.Context) int {
	return s.Manager.pid(ctx, s)
}

// Stop ends the service's process, and the manager's attempts to start one. A manager that cannot be reached from
// here, or has not loaded the service, is no error: the caller has ended the daemon itself.
func (s *Service) Stop(ctx context.Context) {
	_ = s.Manager.stop(ctx, s)
}

// Remove deletes a service that is stopped. It needs no manager.
func (s *Service) Remove(ctx context.Context) error {
	s.Manager.disable(ctx, s)
	err := errors.Join(os.RemoveAll(s.file), os.RemoveAll(s.dir.Path(folder)))
	_ = s.Manager.reread(ctx, s) // one that does not run now will not find the file later
	return err
}

func writeFile(path string, content []byte, mode os.FileMode) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, content, mode, renameio.WithTempDir(filepath.Dir(path)))
}
