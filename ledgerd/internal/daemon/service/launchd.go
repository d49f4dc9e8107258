package service

import (
	"context"
	"errors"
	"fmt"
	"html"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

type launchd struct{}

func (launchd) String() string { return "launchd" }

func (launchd) file(name string) string { return "Library/LaunchAgents/" + name + ".plist" }

const propertyList = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- %s -->
<plist version="1.0">
<dict>
  <key>Label</key><string>%s</string>
  <key>ProgramArguments</key>
  <array>
%s  </array>
  <key>EnvironmentVariables</key>
  <dict>
%s  </dict>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><dict><key>SuccessfulExit</key><false/></dict>
  <key>ExitTimeOut</key><integer>90</integer>
</dict>
</plist>
`

func (launchd) definition(name string, command []string, environment map[string]string) string {
	var arguments, variables strings.Builder
	for _, word := range command {
		fmt.Fprintf(&arguments, "    <string>%s</string>\n", html.EscapeString(word))
	}
	for _, name := range slices.Sorted(maps.Keys(environment)) {
		fmt.Fprintf(&variables, "    <key>%s</key><string>%s</string>\n", name, html.EscapeString(environment[name]))
	}
	return fmt.Sprintf(propertyList, stamp, name, &arguments, &variables)
}

// domain holds the agents of the user's login. With only ssh there is none.
func domain() string { return "gui/" + strconv.Itoa(os.Getuid()) }

func target(s *Service) string { return domain() + "/" + s.Name }

func launchctl(ctx context.Context, args ...string) error {
	_, err := run(ctx, "launchctl", args...)
	return err
}

func (launchd) answers(ctx context.Context) bool {
	return launchctl(ctx, "print", domain()) == nil
}

// launchd reads a definition only when it loads the service. One that runs is unloaded by the stop that follows a change.
func (m launchd) reread(ctx context.Context, s *Service) error {
	if m.pid(ctx, s) == 0 {
		s.Stop(ctx)
	}
	return nil
}

func (launchd) enable(ctx context.Context, s *Service) error {
	return launchctl(ctx, "enable", target(s))
}

func (launchd) disable(context.Context, *Service) {} // without its file, it is not loaded again

func (launchd) start(ctx context.Context, s *Service) error {
	notLoaded := launchctl(ctx, "bootstrap", domain(), s.file) // which also fails if it is loaded already
	if err := launchctl(ctx, "kickstart", target(s)); err != nil {
		return errors.Join(notLoaded, err)
	}
	return nil
}

func (launchd) stop(ctx context.Context, s *Service) error {
	return launchctl(ctx, "bootout", target(s))
}

var pidLine = regexp.MustCompile(`(?m)^\s*pid = (\d+)$`)

func (launchd) pid(ctx context.Context, s *Service) (pid int) {
	said, _ := run(ctx, "launchctl", "print", target(s)) // which fails for a service that is not loaded
	if found := pidLine.FindStringSubmatch(said); found != nil {
		pid, _ = strconv.Atoi(found[1])
	}
	return pid
}

// An agent of launchd lasts as long as the login, as the gateway does, and nothing changes that.
func (launchd) Linger(context.Context) error      { return nil }
func (launchd) EndsAtLogout(context.Context) bool { return false }
