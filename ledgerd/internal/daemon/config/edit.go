package config

import (
	"bytes"
	"errors"
	"os"
	"slices"

	"github.com/google/renameio/v2"
	"github.com/pelletier/go-toml/v2/unstable"

	"kept/ledgerd/internal/text/display"
)

// AddAlert puts a receiver first in the alert list of a valid file. All else stays, comments included.
func AddAlert(path, url string) error {
	doc, err := Read(path)
	if err != nil {
		return err
	}
	quoted, err := display.JSON(url) // a JSON string is a TOML string
	if err != nil {
		return err
	}
	if at := alertList(doc); at > 0 {
		doc = slices.Concat(doc[:at], quoted, []byte(", "), doc[at:])
	} else {
		doc = slices.Concat([]byte("alert = ["), quoted, []byte("]\n"), doc)
	}
	return renameio.WriteFile(path, doc, 0o600)
}

// SetStore names a database in a valid file, which becomes private since a URL may hold a password.
func SetStore(path, url string) error {
	doc, err := Read(path)
	if err != nil {
		return err
	}
	quoted, err := display.JSON(url)
	if err != nil {
		return err
	}
	edited := slices.Concat([]byte("store = "), quoted, []byte("\n"), doc)
	var p unstable.Parser
	for p.Reset(doc); p.NextExpression() && p.Expression().Kind == unstable.KeyValue; {
		if keys := p.Expression().Key(); keys.Next() && bytes.EqualFold(keys.Node().Data, []byte("store")) {
			old := p.Expression().Value().Raw
			edited = slices.Concat(doc[:old.Offset], quoted, doc[old.Offset+old.Length:])
		}
	}
	return errors.Join(renameio.WriteFile(path, edited, 0o600), os.Chmod(path, 0o600))
}

// alertList returns the offset just inside the alert list's bracket, or 0.
func alertList(doc []byte) int {
	var p unstable.Parser
	for p.Reset(doc); p.NextExpression() && p.Expression().Kind == unstable.KeyValue; {
		if keys := p.Expression().Key(); keys.Next() && bytes.EqualFold(keys.Node().Data, []byte("alert")) {
			key := int(keys.Node().Raw.Offset)
			return key + bytes.IndexByte(doc[key:], '[') + 1
		}
	}
	return 0
}
