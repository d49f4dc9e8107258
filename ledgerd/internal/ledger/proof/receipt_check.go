package proof

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/ledger/entry"
)

// receipt is a receipt as it was read.
type receipt struct {
	format, commitment, key, checkpoint string
	entries, tools                      []proved
}

// readReceipt takes the members in any order, and never holds the file's text.
func readReceipt(file io.Reader) (r receipt, err error) {
	unread := map[any]any{
		"format":     &r.format,
		"commitment": &r.commitment,
		"key":        &r.key,
		"checkpoint": &r.checkpoint,
		"entries":    &r.entries,
		"tools":      &r.tools,
	}
	dec := json.NewDecoder(file)
	err = within(dec, '{', func() error {
		key, err := dec.Token()
		into := unread[key]
		delete(unread, key)
		switch list, isList := into.(*[]proved); {
		case err != nil:
			return err
		case into == nil:
			return errDoubled(key)
		case isList:
			return within(dec, '[', func() error { return readProved(dec, list) })
		}
		return dec.Decode(into)
	})
	if _, after := dec.Token(); err == nil && !errors.Is(after, io.EOF) {
		err = errors.New("something follows its end")
	}
	return r, err
}

// within reads an object or an array, with each for its members.
func within(dec *json.Decoder, opening json.Delim, each func() error) error {
	if token, err := dec.Token(); token != opening {
		return cmp.Or(err, fmt.Errorf("a %s is missing before byte %d", opening, dec.InputOffset()))
	}
	for dec.More() {
		if err := each(); err != nil {
			return err
		}
	}
	_, err := dec.Token()
	return err
}

func readProved(dec *json.Decoder, list *[]proved) error {
	var raw json.RawMessage
	var p proved
	if err := dec.Decode(&raw); err != nil {
		return err
	}
	if err := decodeExactly(raw, &p); err != nil {
		return fmt.Errorf("item %d: %w", len(*list)+1, err)
	}
	*list = append(*list, p)
	return nil
}

func verifyReceipt(file io.Reader, key string) (Verified, error) {
	r, err := readReceipt(file)
	switch {
	case r.format != "" && r.format != bareFormat && r.format != receiptFormat:
		return Verified{}, errUnknownFormat(r.format)
	case err != nil:
		return Verified{}, fmt.Errorf("the receipt is damaged: %w", err)
	case r.format == "" || (r.format == receiptFormat) != (len(r.tools) > 0):
		return Verified{}, errors.New("the receipt is damaged: it does not hold what its format says")
	}
	head, err := openSigned(r.checkpoint, r.key, key)
	if err != nil {
		return Verified{}, err
	}
	v := Verified{Kind: "receipt", Key: key, Size: head.N, Root: head.Hash, Checkpoints: 1, Commitment: r.commitment}
	var c commitment.Commitment
	var tools []int64
	for i, p := range slices.Concat(r.entries, r.tools) {
		e, err := v.addStep(p, head, i+1)
		switch {
		case err != nil:
			return Verified{}, err
		case i >= len(r.entries):
			tools = append(tools, e.Seq)
		case e.Commitment != r.commitment || e.Prev != c.Last:
			return Verified{}, fmt.Errorf("entry %d is not the next of this commitment: one was left out, moved or put in", e.Seq)
		default:
			c = c.Apply(e)
		}
	}
	if extension(r.checkpoint) != seal(r.commitment, c.Last, tools) {
		return Verified{}, errors.New(
			"the receipt does not hold what its checkpoint says: some tool calls or its last entries were left out",
		)
	}
	slices.SortFunc(v.Steps, func(a, b Step) int { return cmp.Compare(a.Seq, b.Seq) })
	v.State = string(c.State())
	return v, nil
}

// addStep checks that an item is in the signed ledger, with its text.
func (v *Verified) addStep(p proved, head tlog.Tree, item int) (*entry.Entry, error) {
	included := func(leaf tlog.Hash, e *entry.Entry) bool {
		return tlog.CheckRecord(p.Proof, head.N, head.Hash, e.Seq-1, leaf) == nil
	}
	leaf, e, err := leafOf(p.Entry, included)
	if err != nil || !included(leaf, e) {
		return nil, fmt.Errorf(
			"item %d of the receipt is not in the signed ledger: the entry or its proof was altered%s",
			item,
			resavedHint(p.Entry),
		)
	}
	if err := errors.Join(checkVersion(e), p.Text.check(e)); err != nil {
		return nil, err
	}
	step := Step{Entry: *e}
	if p.Text != nil {
		step.Content = p.Text.Words
	} else if e.Text != "" {
		v.Absent++
	}
	v.Steps = append(v.Steps, step)
	return e, nil
}
