package setup

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
)

// tomlFile is Codex's config.toml, to whose end whole tables are added.
type tomlFile struct {
	*file
	edited  string
	empties empties
}

// codexConfig is the parts of that file which Kept reads.
type codexConfig struct {
	Servers map[string]server `toml:"mcp_servers"`
	Hooks   struct {
		State map[string]struct {
			Hash string `toml:"trusted_hash"`
		}
	}
}

func openTOML(path string, was empties) (*tomlFile, codexConfig, error) {
	read, err := readFile(path)
	if err != nil {
		return nil, codexConfig{}, err
	}
	var config codexConfig
	if bad, ok := errors.AsType[*toml.DecodeError](toml.Unmarshal([]byte(read.text), &config)); ok {
		line, _ := bad.Position()
		return nil, config, fmt.Errorf("%s line %d: %w; mend it, and run this again. Nothing was changed", path, line, bad)
	}
	return &tomlFile{file: read, edited: read.text, empties: was}, config, nil
}

// span returns where the first table with a wanted key stands: from the start of its header's line to the end of the line
// of its last value.
func (f *tomlFile) span(wanted func(key []string) bool) (start, end int, found bool) {
	var p unstable.Parser
	end = len(f.edited)
	for p.Reset([]byte(f.edited)); p.NextExpression(); {
		if p.Expression().Kind == unstable.KeyValue {
			continue
		}
		var header []string
		var line int
		for keys := p.Expression().Key(); keys.Next(); {
			header, line = append(header, string(keys.Node().Data)), strings.LastIndexByte(f.edited[:keys.Node().Raw.Offset], '\n')+1
		}
		if found {
			end = line
			break
		}
		start, found = line, wanted(header)
	}
	for _, line := range slices.Backward(slices.Collect(strings.Lines(f.edited[start:end]))) {
		if bare := strings.TrimSpace(line); bare != "" && bare[0] != '#' {
			break
		}
		end -= len(line)
	}
	return start, end, found
}

// put replaces a table, or adds it after one line break. The last part of its key is quoted if it needs to be.
func (f *tomlFile) put(body string, key ...string) error {
	last := key[len(key)-1]
	if last != serverName {
		last = tomlString(last)
	}
	header := strings.Join(append(slices.Clone(key[:len(key)-1]), last), ".")
	table := strings.ReplaceAll("["+header+"]\n"+body, "\n", f.newline)
	if f.missing {
		f.empties[""] = nil
	}
	if start, end, found := f.span(is(key)); found {
		f.edited = f.edited[:start] + table + f.edited[end:]
	} else {
		f.edited += f.newline + table
	}
	if !f.valid() {
		return fmt.Errorf("[%s] cannot be added to %s; write %s there as [tables], and not between { and }", header, f.path, key[0])
	}
	return nil
}

func (f *tomlFile) valid() bool {
	return toml.Unmarshal([]byte(f.edited), new(map[string]any)) == nil
}

func is(key []string) func([]string) bool {
	return func(other []string) bool { return slices.Equal(key, other) }
}

// replaceIn replaces a text within one table.
func (f *tomlFile) replaceIn(old, with string, key ...string) {
	if start, end, found := f.span(is(key)); found {
		f.edited = f.edited[:start] + strings.Replace(f.edited[start:end], old, with, 1) + f.edited[end:]
	}
}

// remove undoes [tomlFile.put], and removes the tables under that one too.
func (f *tomlFile) remove(key ...string) {
	under := func(other []string) bool { return len(other) >= len(key) && slices.Equal(key, other[:len(key)]) }
	for start, end, found := f.span(under); found; start, end, found = f.span(under) {
		f.cut(start, end)
	}
}

func (f *tomlFile) cut(start, end int) {
	before, after := strings.TrimSuffix(strings.TrimSuffix(f.edited[:start], "\n"), "\r"), f.edited[end:]
	joinsLines := before != "" && !strings.HasSuffix(before, "\n") && after != "" && !strings.HasPrefix(after, f.newline)
	if joinsLines {
		before = f.edited[:start]
	}
	f.edited = before + after
}

// tomlString quotes a text. A string of JSON is one of TOML too.
func tomlString(text string) string {
	quoted, _ := json.Marshal(text) // a string always encodes
	return string(quoted)
}

func (f *tomlFile) save() error {
	if _, wasMissing := f.empties[""]; wasMissing && f.edited == "" {
		return f.write(nil)
	}
	return f.write(&f.edited)
}
