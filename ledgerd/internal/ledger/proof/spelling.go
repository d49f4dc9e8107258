package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// A tool that saves JSON again may indent it, sort its keys and escape its letters. None of that changes what it says.

// decodeExactly refuses a document that says anything which v does not hold. Go's decoder lets keys be
// unknown, doubled or in another case, and so a reader could be shown words that nothing had checked.
func decodeExactly(doc []byte, v any) error {
	var again, compact bytes.Buffer
	if err := json.Unmarshal(doc, v); err != nil {
		return err
	}
	if err := errors.Join(encoder(&again).Encode(v), json.Compact(&compact, doc)); err != nil {
		return err
	}
	if bytes.Equal(compact.Bytes(), bytes.TrimSpace(again.Bytes())) {
		return nil
	}
	return sameMeaning(doc, again.Bytes())
}

func sameMeaning(given, held []byte) error {
	says, err := meaning(given)
	if err != nil {
		return err
	}
	holds, err := meaning(held)
	if err == nil && !reflect.DeepEqual(says, holds) {
		err = errors.New("a key is missing, or one does not belong")
	}
	return err
}

func meaning(doc []byte) (any, error) {
	dec := json.NewDecoder(bytes.NewReader(doc))
	dec.UseNumber()
	return readValue(dec)
}

// readValue decodes into maps and slices, and refuses a doubled key.
func readValue(dec *json.Decoder) (any, error) {
	token, err := dec.Token()
	if _, nests := token.(json.Delim); err != nil || !nests {
		return token, err
	}
	members := map[any]any{} // an array's by their index
	for dec.More() {
		var key any = len(members)
		if token == json.Delim('{') {
			if key, err = dec.Token(); err != nil {
				return nil, err
			}
		}
		if _, doubled := members[key]; doubled {
			return nil, errDoubled(key)
		}
		if members[key], err = readValue(dec); err != nil {
			return nil, err
		}
	}
	_, err = dec.Token()
	return []any{token, members}, err
}

func errDoubled(key any) error {
	return fmt.Errorf("the key %s does not belong, or comes twice", display.Quote(fmt.Sprint(key), 40))
}

// leafOf returns an entry and its hash. If fits refuses the hash of the entry as it is spelled, the hash is that of
// Kept's own spelling of the same entry.
func leafOf(raw []byte, fits func(tlog.Hash, *entry.Entry) bool) (tlog.Hash, *entry.Entry, error) {
	var compact bytes.Buffer
	var e entry.Entry
	if err := errors.Join(json.Compact(&compact, raw), json.Unmarshal(raw, &e)); err != nil {
		return tlog.Hash{}, nil, errors.New("it is not an entry")
	}
	leaf := tlog.RecordHash(compact.Bytes())
	if fits(leaf, &e) {
		return leaf, &e, nil
	}
	if own, err := e.Encode(); err == nil && sameMeaning(raw, own) == nil {
		leaf = tlog.RecordHash(own)
	}
	return leaf, &e, nil
}

// resavedHint goes with a mismatch in an entry whose keys a tool has sorted. Kept writes "v" first.
func resavedHint(raw []byte) string {
	if bytes.HasPrefix(bytes.TrimLeft(raw, "{ \t\r\n"), []byte(`"v"`)) {
		return ""
	}
	return ". The file was also saved again by a tool that reorders keys; try it as Kept wrote it"
}
