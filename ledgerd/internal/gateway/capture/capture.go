// Package capture turns the plugin's capture log into fixtures.
//
// It writes all of them or none, never replaces a file, and lets no value through but the four that
// capture mode keeps. Its errors name the line and never quote a value.
package capture

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxLine is far above the largest row that the plugin writes.
const maxLine = 8 << 20

type fixture struct {
	Source   source          `json:"source"`
	Hook     string          `json:"hook"`
	Skeleton json.RawMessage `json:"skeleton"`

	line int
}

type source struct {
	Kind            string `json:"kind"`
	OpenClawVersion string `json:"openclaw_version"`
	CapturedAt      string `json:"captured_at"`
	Input           string `json:"input"`
}

// Run writes the first capture of each hook in the file input to outputDir, and returns the files' paths.
func Run(input, outputDir, openclawVersion string) (written []string, err error) {
	if strings.TrimSpace(openclawVersion) == "" {
		return nil, errors.New("the OpenClaw version is empty; give the one that `openclaw --version` prints")
	}
	log, err := os.Open(input)
	if err != nil {
		return nil, fmt.Errorf("read the capture: %w", err)
	}
	defer log.Close()
	fixtures, err := read(log)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", input, err)
	}
	if err := os.MkdirAll(outputDir, 0o750); err != nil {
		return nil, fmt.Errorf("make the output directory: %w", err)
	}
	for _, f := range fixtures {
		// The input's directory would say where its owner keeps things.
		f.Source.Kind, f.Source.OpenClawVersion, f.Source.Input = "native_capture", openclawVersion, filepath.Base(input)
		path := filepath.Join(outputDir, strings.ReplaceAll(f.Hook, "_", "-")+".json")
		if err := create(path, f); err != nil {
			for _, earlier := range written {
				err = errors.Join(err, os.Remove(earlier))
			}
			return nil, fmt.Errorf("%s: line %d: %w", input, f.line, err)
		}
		written = append(written, path)
	}
	return written, nil
}

// read checks every row, and keeps the first capture of each hook.
func read(log io.Reader) ([]fixture, error) {
	lines := bufio.NewScanner(transform.NewReader(log, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxLine)
	var fixtures []fixture
	number := 1
	for ; lines.Scan(); number++ {
		if len(bytes.TrimSpace(lines.Bytes())) == 0 {
			continue
		}
		f, err := parseRow(lines.Bytes())
		if err != nil {
			return nil, fmt.Errorf("line %d: %w; remove the line or capture again", number, err)
		}
		if f != nil && !slices.ContainsFunc(fixtures, func(seen fixture) bool { return seen.Hook == f.Hook }) {
			f.line = number
			fixtures = append(fixtures, *f)
		}
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("line %d: %w", number, err)
	}
	if len(fixtures) == 0 {
		return nil, errors.New(`it holds no capture; set the plugin's mode to "capture", run a turn, and give its debug.jsonl`)
	}
	return fixtures, nil
}

func create(path string, f fixture) error {
	text, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return err
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; remove it or choose another directory", path)
	} else if err != nil {
		return err
	}
	_, err = file.Write(append(text, '\n'))
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
