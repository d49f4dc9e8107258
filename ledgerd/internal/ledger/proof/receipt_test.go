package proof_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"mime/quotedprintable"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"kept/guest/observed"
	"kept/guest/wire"
	"kept/host/testbed"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/stories/ledgertest"
)

var nonASCII = regexp.MustCompile(`[\x{80}-\x{ffff}]`)

// resave sorts a file's keys, as jq -S does, and escapes its letters, as Python does.
func resave(t *testing.T, doc []byte) (saved []byte) {
	for dec := json.NewDecoder(bytes.NewReader(doc)); dec.More(); {
		var value any
		dec.UseNumber()
		ledgertest.Must(t, dec.Decode(&value))
		line, err := json.Marshal(value)
		ledgertest.Must(t, err)
		saved = append(append(saved, line...), '\n')
	}
	return nonASCII.ReplaceAllFunc(saved, func(letter []byte) []byte { return fmt.Appendf(nil, `\u%04x`, bytes.Runes(letter)[0]) })
}

func TestAFileThatWasSavedAgainVerifies(t *testing.T) {
	s := newSample(t)
	for _, doc := range [][]byte{s.receipt(t, s.ids[0]), s.export(t)} {
		saved := resave(t, doc)
		if _, err := s.verify(saved); err != nil {
			t.Errorf("%.60s: %v", saved, err)
		}
		for _, change := range []string{`"verdict":"backed"`, `"verdict":"backed","verdict":"unknown"`, `"Verdict":"unknown"`, `"paid":1,"verdict":"unknown"`} {
			if _, err := s.verify(bytes.Replace(saved, []byte(`"verdict":"unknown"`), []byte(change), 1)); err == nil {
				t.Errorf("it verifies with %s", change)
			}
		}
	}
}

func TestAWrappedCheckpointIsFound(t *testing.T) {
	s := newSample(t)
	var checkpoint string
	s.Look(t, func(snap writer.Snapshot) { checkpoint = s.Key.Sign(snap.Tree().Head()) })
	var source strings.Builder
	mail := quotedprintable.NewWriter(&source)
	_, err := io.WriteString(mail, checkpoint)
	ledgertest.Must(t, err)
	ledgertest.Must(t, mail.Close())
	for _, pasted := range []string{
		regexp.MustCompile(`.{76}`).ReplaceAllString(checkpoint, "$0\r\n"),
		regexp.MustCompile(`.{30}`).ReplaceAllString(checkpoint, "$0\n> "),
		source.String(),
	} {
		found := ledger.FindCheckpoints("Kept: daily digest\n" + pasted + "Sent from my phone")
		if !slices.Equal(found, []string{checkpoint}) {
			t.Errorf("in %q, found %q", pasted, found)
		}
	}
}

func TestATurnsReceiptHoldsItsToolCalls(t *testing.T) {
	s := newSample(t)
	events := []wire.Event{
		{Kind: wire.TurnStarted},
		{Kind: wire.ToolRequested, Opens: true, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true}},
		{Kind: wire.ToolCompleted, Seen: wire.Seen{Tool: "exec", Call: "1", Work: true, Outcome: observed.Failed}},
		{Kind: wire.ToolCompleted, Seen: wire.Seen{Tool: "write", Call: "2", Work: true, Outcome: observed.OK}},
		{Kind: wire.TurnCompleted, Seen: wire.Seen{Outcome: observed.OK}},
	}
	const turn = "0badc0de-0000-4000-8000-000000000000"
	for i := range events {
		events[i].Seq, events[i].Agent, events[i].Turn = uint64(i+1), "main", turn
	}
	ledgertest.Must(t, s.Take(&wire.Batch{Gateway: "g", Boot: "b", Protocol: wire.Protocol, Events: events}))
	doc := s.receipt(t, turn)
	v, err := s.verify(doc)
	ledgertest.Must(t, err)
	calls := slices.DeleteFunc(v.Steps, func(step proof.Step) bool { return step.Kind != entry.ToolCompleted })
	if len(calls) != 2 || calls[0].Outcome != observed.Failed || !bytes.Contains(doc, []byte("kept-receipt/2")) {
		t.Fatalf("got %+v in\n%s", calls, doc)
	}
	file := filepath.Join(t.TempDir(), "receipt.json")
	ledgertest.Must(t, os.WriteFile(file, doc, 0o600))
	testbed.Output(t, testbed.Command(t, "node", "testdata/verify.mjs", file, s.Key.Public))

	var members map[string]any
	ledgertest.Must(t, json.Unmarshal(doc, &members))
	members["tools"] = members["tools"].([]any)[1:]
	flattered, _ := json.Marshal(members)
	_, err = s.verify(flattered)
	wantError(t, err, "tool calls or its last entries were left out")
	delete(members, "tools")
	members["format"] = "kept-receipt/1"
	flattered, _ = json.Marshal(members)
	_, err = s.verify(flattered)
	wantError(t, err, "tool calls or its last entries were left out")
}

// largestWrite passes a stream on, and measures it.
type largestWrite struct {
	io.Writer
	largest, total int
}

func (w *largestWrite) Write(p []byte) (int, error) {
	w.largest, w.total = max(w.largest, len(p)), w.total+len(p)
	return w.Writer.Write(p)
}

func TestAReceiptOf45000EntriesIsStreamed(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	s := newSample(t)
	for range 45_000 / 150 {
		ledgertest.Must(t, s.Do(t.Context(), func(tx *writer.Tx) error {
			about := view.Subject{Commitment: tx.Commitment(s.ids[0])}
			for range 150 {
				tx.AppendTo(
					about,
					&entry.Entry{Kind: entry.Status, Commitment: s.ids[0], Text: tx.StoreText(strings.Repeat("still at it. ", 20))},
				)
			}
			return nil
		}))
	}
	file, pipe := io.Pipe()
	stream := &largestWrite{Writer: pipe}
	go func() {
		_, err := writer.Read(t.Context(), s.Writer, func(snap writer.Snapshot) (bool, error) {
			return true, proof.WriteReceipt(stream, snap.Log, s.Key, snap.Commitment(s.ids[0]), nil)
		})
		pipe.CloseWithError(err)
	}()
	defer file.Close()
	v, err := proof.VerifyFile(file, s.Key.Public, nil)
	if err != nil || len(v.Steps) != 45_004 || stream.total < 64<<20 || stream.largest > 4096 {
		t.Errorf("%d steps in %d bytes, at most %d at once: %v", len(v.Steps), stream.total, stream.largest, err)
	}
}
