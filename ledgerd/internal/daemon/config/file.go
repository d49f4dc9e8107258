package config

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"kept/ledgerd/internal/text/textfile"
)

// file is ledgerd.toml.
type file struct {
	Settings
	Queue   []queueTable   `toml:"queue"`
	Plan    []planTable    `toml:"plan"`
	Gate    []gateTable    `toml:"gate"`
	Budget  []budgetTable  `toml:"budget"`
	Routine []routineTable `toml:"routine"`
	Coding  codingTable    `toml:"coding"`
}

// Load returns the defaults, overridden by the file at path if there is one, and then by flags.
func Load(path string, flags Settings) (*Config, error) {
	return load(path, flags, false)
}

// LoadToServe is [Load] for a daemon that is to run here, so the programs and files that the settings name must be here
// too. A command that only reads the ledger has no need of them.
func LoadToServe(path string, flags Settings) (*Config, error) {
	return load(path, flags, true)
}

// ParseToServe is [LoadToServe] for a file that [Read] has read.
func ParseToServe(path string, doc []byte, flags Settings) (*Config, error) {
	return parse(path, doc, flags, true)
}

func load(path string, flags Settings, toServe bool) (*Config, error) {
	doc, err := Read(path)
	if err != nil {
		return nil, err
	}
	return parse(path, doc, flags, toServe)
}

func parse(path string, doc []byte, flags Settings, toServe bool) (*Config, error) {
	var f file
	if err := toml.NewDecoder(bytes.NewReader(doc)).DisallowUnknownFields().Decode(&f); err != nil {
		return nil, explain(path, doc, err)
	}

	c := Default()
	var mistakes []error
	lines := locate(doc)
	inFile := func(key string, err error) {
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("%s line %d: %s: %w", path, lines.of(key), key[strings.LastIndex(key, ".")+1:], err))
		}
	}
	f.applyTo(&c, filepath.Dir(path), inFile)
	f.readQueues(&c, inFile)
	f.readPlans(&c, inFile)
	f.readGates(&c, filepath.Dir(path), inFile)
	f.readBudgets(&c, inFile)
	f.readRoutines(&c, inFile)
	f.readCoding(&c, inFile)
	c.mentions = f.mentions(lines)
	c.inFile, c.flags, c.parts = f.Settings, flags, f.parts(lines)
	if toServe {
		c.needFiles(flags, inFile)
	}
	flags.applyTo(&c, ".", func(key string, err error) {
		if err != nil {
			mistakes = append(mistakes, fmt.Errorf("--%s: %w", strings.ReplaceAll(key, "_", "-"), err))
		}
	})
	return &c, errors.Join(append(mistakes, c.checkExposure())...)
}

// needFiles reports each file that the settings name and this machine lacks, unless a flag replaces it.
func (c *Config) needFiles(flags Settings, report reporter) {
	if c.TLSCert != "" && flags.TLSCert == "" {
		report("tls_cert", needFile(c.TLSCert))
	}
	if c.TLSKey != "" && flags.TLSKey == "" {
		report("tls_key", needFile(c.TLSKey))
	}
	for i, gate := range c.gates {
		if gate.Check != nil {
			report(fmt.Sprintf("gate.%d.check", i), needRunnable(gate.Check))
		}
	}
}

// Read returns the file in UTF-8, however it was saved. One that does not exist is empty.
func Read(path string) ([]byte, error) {
	saved, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	return io.ReadAll(textfile.Decode(bytes.NewReader(saved)))
}

// explain puts the decoder's complaint in the terms of the file.
func explain(path string, doc []byte, err error) error {
	if strict, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := strict.Errors[0].Position()
		key := strict.Errors[0].Key()
		return fmt.Errorf("%s line %d: %q is not a setting here; use one of %s (the daemon's own settings go above the first [[table]])",
			path, line, key[len(key)-1], strings.Join(keysUnder(reflect.TypeFor[file](), key[:len(key)-1]), ", "))
	}
	if bad, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := bad.Position()
		written := bytes.Split(doc, []byte("\n"))[line-1]
		key, _, _ := strings.Cut(string(written), "=") // the value may hold a secret
		cure := `write text in straight quotes (ttl = "30m"), lists in brackets (alert = ["…"]) and tables as [[queue]]`
		if strings.Contains(bad.Error(), "escape") {
			cure = `text with a \ goes between single quotes, as in pattern = '\d+'`
		} else if bytes.ContainsRune(written, '\u00a0') {
			cure = "the line has a no-break space, as text from a web page may; type its spaces again"
		}
		return fmt.Errorf("%s line %d: %s: %s; %s", path, line, strings.TrimSpace(key), strings.TrimPrefix(bad.Error(), "toml: "), cure)
	}
	return fmt.Errorf("%s: %w", path, err)
}

// keysUnder lists the keys of the deepest table of t that path leads to.
func keysUnder(t reflect.Type, path []string) []string {
	var keys []string
	for _, field := range reflect.VisibleFields(t) {
		key := field.Tag.Get("toml")
		table := field.Type
		if table.Kind() == reflect.Slice {
			table = table.Elem()
		}
		if len(path) > 0 && key == path[0] && table.Kind() == reflect.Struct {
			return keysUnder(table, path[1:])
		}
		if key != "" {
			keys = append(keys, key)
		}
	}
	return keys
}
