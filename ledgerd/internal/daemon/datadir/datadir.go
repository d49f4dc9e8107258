// Package datadir is the daemon's data directory: what each file is called, and who may use them now.
// Only their owner can read the files, and each is replaced whole or not at all.
package datadir

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/google/renameio/v2"

	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/text/textfile"
)

// The files. Their names are part of the stored format.
const (
	Settings      = "ledgerd.toml"
	Store         = "store"
	SigningKey    = "signing.key"
	Checkpoint    = "checkpoint"
	AgentToken    = "agent.token"
	OperatorToken = "operator.token"
	DigestKey     = "digest.key" // the plugin's
	GatewayID     = "gateway.id" // the plugin's
	Log           = "ledgerd.log"
	Sessions      = "sessions.json" // of Claude Code and Codex
	// Scratch begins the name of a directory that is worth nothing after a crash.
	Scratch = "scratch-"

	addressFile = "ledgerd.json"
)

// BackedUp is the files that a backup holds beside the store.
var BackedUp = []string{SigningKey, AgentToken, OperatorToken, DigestKey, GatewayID, Settings}

// Dir is the absolute path of a data directory.
type Dir string

// At returns the directory at path, or with no path the one where the plugin looks.
func At(path string) (Dir, error) {
	if path == "" {
		path = filepath.Join(cmp.Or(strings.TrimSpace(os.Getenv("OPENCLAW_STATE_DIR")), "~/.openclaw"), "kept")
	}
	if rest, inHome := strings.CutPrefix(path, "~/"); inHome {
		home, err := os.UserHomeDir()
		if err != nil {
			return "", err
		}
		path = filepath.Join(home, rest)
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// Path is where a file of the directory is.
func (d Dir) Path(name string) string {
	return filepath.Join(string(d), name)
}

// Has reports whether a file exists.
func (d Dir) Has(name string) bool {
	_, err := os.Stat(d.Path(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// Read returns a file's text without outer space.
func (d Dir) Read(name string) (string, error) {
	return ReadText(d.Path(name))
}

// ReadText is [Dir.Read] for a file anywhere.
func ReadText(path string) (string, error) {
	f, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	text, err := io.ReadAll(textfile.Decode(f))
	return strings.TrimSpace(string(text)), err
}

// Write replaces a file with text and a line break.
func (d Dir) Write(name, text string) error {
	if err := renameio.WriteFile(d.Path(name), []byte(text+"\n"), 0o600, renameio.WithTempDir(string(d))); err != nil {
		return err
	}
	return durable.Sync(string(d))
}

// Token returns the token in a file, which it makes if it is missing or empty.
func (d Dir) Token(name string) (string, error) {
	token, err := d.Read(name)
	if token != "" || (err != nil && !errors.Is(err, fs.ErrNotExist)) {
		return token, err
	}
	token = rand.Text()
	return token, d.Write(name, token)
}

// Address is where the directory's daemon listens. A clean stop removes it, so the plugin can tell a crash.
type Address struct {
	URL     string `json:"url"`
	PID     int    `json:"pid"`
	Version string `json:"version"`
	// Managed says that `ledgerd start` began it, and so may replace it.
	Managed bool `json:"managed,omitempty"`
	// Rebuilding says that it answers only status and stop as yet, since it first rebuilds the views.
	Rebuilding bool `json:"rebuilding,omitempty"`
	// Certificate is the file of the certificate that it serves.
	Certificate string `json:"certificate,omitempty"`
}

// Address returns what the daemon published last.
func (d Dir) Address() (a Address, err error) {
	text, err := d.Read(addressFile)
	if err != nil {
		return a, err
	}
	err = json.Unmarshal([]byte(text), &a)
	return a, err
}

// Publish tells the plugin and the CLI where the daemon is.
func (d Dir) Publish(a Address) error {
	text, err := json.Marshal(a)
	if err != nil {
		return err
	}
	return d.Write(addressFile, string(text))
}

// Withdraw undoes [Dir.Publish].
func (d Dir) Withdraw() error {
	return os.RemoveAll(d.Path(addressFile))
}
