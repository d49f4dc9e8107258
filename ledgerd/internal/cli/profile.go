package cli

import (
	"errors"
	"fmt"
	"hash/crc32"
	"net"
	"os"
	"regexp"

	"kept/ledgerd/internal/daemon/datadir"
)

// A profile's daemon takes a port from this range, which follows the default one.
const (
	firstProfilePort = 7734
	profilePorts     = 200
)

var profileName = regexp.MustCompile(`^[\w-]*$`)

// Validate is called by the parser.
func (g globals) Validate() error {
	if !profileName.MatchString(g.Profile) {
		return fmt.Errorf("the profile %q may hold only letters, digits, - and _", g.Profile)
	}
	return nil
}

// profileDir is where the plugin looks in one of OpenClaw's profiles, or empty for the default one.
func profileDir(profile string) string {
	if profile == "" || profile == "default" {
		return ""
	}
	return "~/.openclaw-" + profile + "/kept"
}

// takeOwnPort gives a new data directory that is not the usual one a port, so that two gateways on one machine get a
// daemon each. The search begins at a port of the directory's own, which another's stopped daemon is unlikely to have.
func (a *app) takeOwnPort() error {
	if usual, _ := datadir.At("~/.openclaw/kept"); a.dir == usual || a.dir.Has(datadir.Settings) || a.dir.Has(datadir.Store) {
		return nil
	}
	start := int(crc32.ChecksumIEEE([]byte(a.dir)) % profilePorts)
	for i := range profilePorts {
		address := fmt.Sprint("127.0.0.1:", firstProfilePort+(start+i)%profilePorts)
		listener, err := net.Listen("tcp", address)
		if err != nil {
			continue
		}
		if err := errors.Join(listener.Close(), os.MkdirAll(string(a.dir), 0o700)); err != nil {
			return err
		}
		return os.WriteFile(a.dir.Path(datadir.Settings), fmt.Appendf(nil, "listen = %q\n", address), 0o600)
	}
	return fmt.Errorf("no port from %d on is free; set listen in %s", firstProfilePort, a.dir.Path(datadir.Settings))
}
