package setup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"unicode/utf8"

	"github.com/google/renameio/v2"
)

const byteOrderMark = "\uFEFF"

// file is one of the person's files, as it was when it was read.
type file struct {
	path    string
	missing bool
	mark    string // the byte order mark, if it has one
	text    string // after that
	newline string
}

func readFile(path string) (*file, error) {
	content, err := os.ReadFile(path)
	f := &file{path: path, missing: errors.Is(err, fs.ErrNotExist), newline: "\n"}
	switch {
	case err != nil && !f.missing:
		return nil, err
	case !utf8.Valid(content):
		return nil, fmt.Errorf("%s is not UTF-8; save it as that, and run this again. Nothing was changed", path)
	}
	f.text = strings.TrimPrefix(string(content), byteOrderMark)
	f.mark = string(content[:len(content)-len(f.text)])
	if strings.Contains(f.text, "\r\n") {
		f.newline = "\r\n"
	}
	return f, nil
}

// write replaces the text, or with nil removes the file. A link, as into a repository of dotfiles, stays a link.
func (f *file) write(text *string) error {
	switch {
	case text == nil && f.missing, text != nil && *text == f.text:
		return nil
	case text == nil:
		return os.Remove(f.path)
	}
	path := f.path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return renameio.WriteFile(path, []byte(f.mark+*text), 0o600, renameio.WithTempDir(filepath.Dir(path))) // it keeps an existing mode
}
