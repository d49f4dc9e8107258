package proof_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"kept/host/testbed"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/stories/ledgertest"
)

// sample is a ledger of 20 entries: five commitments, each opened, checkpointed twice and done.
type sample struct {
	*ledgertest.Ledger
	ids []string
}

const awkward = "<b>=1+1</b> \"é\" \\ \x1b[2J\n\u009b\u202e\u2028 😀"

func newSample(t testing.TB) sample {
	s := sample{Ledger: ledgertest.New(t, "", slog.DiscardHandler)}
	for n := range 5 {
		opened, err := s.Call("casehub_commit", map[string]string{"agentId": "mäin", "task": fmt.Sprint("task ", n, awkward)})
		ledgertest.Must(t, err)
		s.ids = append(s.ids, opened["commitmentId"].(string))
	}
	for _, name := range []string{"casehub_checkpoint", "casehub_checkpoint", "casehub_done"} {
		for _, id := range s.ids {
			_, err := s.Call(name, map[string]string{"agentId": "mäin", "commitmentId": id, "note": "a note", "outcome": "sent"})
			ledgertest.Must(t, err)
		}
	}
	return s
}

func (s sample) receipt(t testing.TB, id string) (doc []byte) {
	s.Look(t, func(snap writer.Snapshot) {
		var written bytes.Buffer
		c := snap.Commitment(id)
		ledgertest.Must(t, proof.WriteReceipt(&written, snap.Log, s.Key, c, snap.ToolsBehind(c)))
		doc = written.Bytes()
	})
	return doc
}

func (s sample) export(t testing.TB) []byte {
	var doc bytes.Buffer
	s.Look(t, func(snap writer.Snapshot) { ledgertest.Must(t, proof.Export(&doc, snap.Log, s.Key)) })
	return doc.Bytes()
}

func (s sample) verify(doc []byte, earlier ...string) (proof.Verified, error) {
	return proof.VerifyFile(bytes.NewReader(doc), s.Key.Public, earlier)
}

func wantError(t *testing.T, err error, part string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), part) {
		t.Errorf("got %v, want %q", err, part)
	}
}

// content is what a reader of a file sees, with a signature's spare bits, which say nothing, left out.
func content(doc []byte) (values []any) {
	for dec := json.NewDecoder(bytes.NewReader(doc)); dec.More(); {
		var value map[string]any
		if err := dec.Decode(&value); err != nil {
			return append(values, err)
		}
		if checkpoint, _ := value["checkpoint"].(string); len(checkpoint) > 3 {
			value["checkpoint"] = checkpoint[:len(checkpoint)-3]
		}
		values = append(values, value)
	}
	return values
}

func TestNoChangedByteVerifiesWithAlteredContent(t *testing.T) {
	s, random := newSample(t), rand.New(rand.NewPCG(1, 2))
	for name, doc := range map[string][]byte{"receipt": s.receipt(t, s.ids[2]), "export": s.export(t)} {
		if _, err := s.verify(doc); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		for range 1500 {
			changed, at := bytes.Clone(doc), random.IntN(len(doc))
			changed[at] ^= 1 << random.IntN(8)
			if _, err := s.verify(changed); err == nil && !reflect.DeepEqual(content(changed), content(doc)) {
				t.Errorf("the %s verifies with %q at byte %d, after %q", name, changed[at], at, doc[max(0, at-30):at])
			}
		}
	}
}

func TestReceipt(t *testing.T) {
	s := newSample(t)
	doc := s.receipt(t, s.ids[0])
	v, err := s.verify(doc)
	if err != nil || v.State != "FULFILLED" || len(v.Steps) != 4 || v.Steps[0].Content != "task 0"+awkward || bytes.ContainsAny(doc, "\x1b\u009b\u202e") {
		t.Fatalf("got %+v, %v", v, err)
	}

	other := newSample(t)
	_, err = s.verify(other.receipt(t, other.ids[0]))
	wantError(t, err, "signed by another key")

	without := func(i int) []byte {
		var r struct {
			Format     string            `json:"format"`
			Commitment string            `json:"commitment"`
			Key        string            `json:"key"`
			Checkpoint string            `json:"checkpoint"`
			Entries    []json.RawMessage `json:"entries"`
		}
		ledgertest.Must(t, json.Unmarshal(doc, &r))
		r.Entries = slices.Delete(r.Entries, i, i+1)
		shorter, _ := json.Marshal(r)
		return shorter
	}
	for i, want := range []string{"left out", "left out", "left out", "last entries were left out"} {
		_, err = s.verify(without(i))
		wantError(t, err, want)
	}
	_, err = s.verify(bytes.Replace(doc, []byte(`"words": "sent"`), []byte(`"words": "paid in full", "Words": "sent"`), 1))
	wantError(t, err, "does not belong")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	s := newSample(t)
	for _, doc := range [][]byte{s.receipt(t, s.ids[0]), s.export(t)} {
		windows := bytes.ReplaceAll(doc, []byte("\n"), []byte("\r\n"))
		utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(windows)
		for _, saved := range [][]byte{windows, utf16, append([]byte("\uFEFF"), doc...), bytes.TrimSpace(doc), slices.Concat([]byte("\n"), doc, []byte("\n\n"))} {
			if _, err := s.verify(saved); err != nil {
				t.Errorf("%.20q: %v", saved, err)
			}
		}
	}
}

func TestProofsOutliveErasure(t *testing.T) {
	s := newSample(t)
	before := s.receipt(t, s.ids[1])
	_, err := work.Erase(t.Context(), s.Writer, s.ids[1])
	ledgertest.Must(t, err)
	after, export := s.receipt(t, s.ids[1]), s.export(t)
	if bytes.Contains(after, []byte("task 1")) || bytes.Contains(export, []byte("task 1")) || !bytes.Contains(export, []byte("task 2")) {
		t.Errorf("the wrong texts are left:\n%s", export)
	}
	for i, doc := range [][]byte{before, after, export} {
		if v, err := s.verify(doc); err != nil || v.Absent != min(i, 1)*4 {
			t.Errorf("file %d lacks %d texts: %v", i, v.Absent, err)
		}
	}
	if v, err := s.Verify(); err != nil || v.Absent != 4 {
		t.Errorf("the ledger lacks %d texts: %v", v.Absent, err)
	}
}

func TestAnotherVerifier(t *testing.T) {
	s, file := newSample(t), filepath.Join(t.TempDir(), "receipt.json")
	run := func(doc []byte, key string) (string, error) {
		ledgertest.Must(t, os.WriteFile(file, doc, 0o600))
		out, err := testbed.Command(t, "node", "testdata/verify.mjs", file, key).CombinedOutput()
		return string(out), err
	}
	for _, id := range s.ids {
		if out, err := run(s.receipt(t, id), s.Key.Public); err != nil || out != "verified 4 entries of "+id+"\n" {
			t.Errorf("%v: %s", err, out)
		}
	}
	doc := s.receipt(t, s.ids[0])
	for _, change := range [][2]string{{`"words": "sent"`, `"words": "lost"`}, {`"verdict": "unknown"`, `"verdict": "backed"`}} {
		if out, err := run(bytes.Replace(doc, []byte(change[0]), []byte(change[1]), 1), s.Key.Public); err == nil {
			t.Errorf("with %s: %s", change[1], out)
		}
	}
	if out, err := run(doc, newSample(t).Key.Public); err == nil {
		t.Errorf("with another key: %s", out)
	}
}

func FuzzVerifyFile(f *testing.F) {
	s := newSample(f)
	receipt, export := s.receipt(f, s.ids[0]), s.export(f)
	f.Add(receipt)
	f.Add(export)
	f.Add([]byte(`{"format":"kept-receipt/1","commitment":"","key":"","checkpoint":"","entries":[{"entry":null,"proof":null}]}`))
	want, _ := s.verify(receipt)
	f.Fuzz(func(t *testing.T, doc []byte) {
		got, err := s.verify(doc)
		if err == nil && (got.Root != want.Root || (got.Kind == "receipt" && got.State != want.State)) {
			t.Fatalf("it verifies as %+v", got)
		}
	})
}
