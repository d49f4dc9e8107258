package service

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"kept/ledgerd/internal/daemon/datadir"
)

// used matches the variables that the daemon and a gate's checks use, and that a manager does not set as the user's
// shell does: programs, language, time zone, certificates, proxies, PostgreSQL and Go's runtime. So no token is saved,
// and no mark of an agent's shell.
var used = regexp.MustCompile(`^(PATH|LANG|LC_ALL|TZ|ZONEINFO|SSL_CERT_(FILE|DIR)|(?i:(HTTPS?|NO)_PROXY)|PG[A-Z_]+|GOGC|GOMEMLIMIT)=.*$`)

var variableName = regexp.MustCompile(`^[a-zA-Z_]\w*$`)

// environmentFile has a line NAME=value for each of the service's variables. The user may edit it.
func (s *Service) environmentFile() string {
	return filepath.Join(s.dir.Path(folder), "environment")
}

// saveEnvironment keeps what an earlier install saved and this shell lacks, such as PGPASSWORD.
func (s *Service) saveEnvironment(shell []string) error {
	saved, err := s.environment()
	if err != nil {
		return err
	}
	for _, variable := range shell {
		if name, value, _ := strings.Cut(variable, "="); used.MatchString(variable) {
			saved[name] = value
		}
	}
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(saved)) {
		value := saved[name]
		if value != unquote(strings.TrimSpace(value)) {
			value = `"` + value + `"`
		}
		fmt.Fprintf(&text, "%s=%s\n", name, value)
	}
	return writeFile(s.environmentFile(), []byte(text.String()), 0o600)
}

func (s *Service) environment() (map[string]string, error) {
	text, err := datadir.ReadText(s.environmentFile())
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	variables := map[string]string{}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		name, value, found := strings.Cut(strings.TrimPrefix(line, "export "), "=")
		if name = strings.TrimSpace(name); !found || !variableName.MatchString(name) { // the line may be a password, so it is not shown
			return nil, fmt.Errorf("%s has a line that is not NAME=value", s.environmentFile())
		}
		variables[name] = unquote(strings.TrimSpace(value))
	}
	return variables, nil
}

// unquote takes one pair of quotes from around a value. Nothing else in a value has a meaning.
func unquote(value string) string {
	if last := len(value) - 1; last > 0 && value[0] == value[last] && (value[0] == '"' || value[0] == '\'') {
		return value[1:last]
	}
	return value
}
