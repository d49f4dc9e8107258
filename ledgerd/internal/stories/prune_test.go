package stories

import (
	"bytes"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"golang.org/x/mod/sumdb/tlog"

	"kept/ledgerd/internal/core/prune"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/ledger/store"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/stories/ledgertest"
)

// totals is all that a prune must leave as it is.
func (w *world) totals() (text string) {
	w.Look(w.t, func(s writer.Snapshot) {
		status := report.Health(s, report.Daemon{}, w.outbox.Status(s), nil)
		all := []any{status.Closed, status.Verdicts, status.Spent, status.Live, status.Review, s.Tallies(time.Time{}), s.Digest()}
		for _, by := range []string{"agent", "model", "routine", "day"} {
			rows, err := report.Spending(s, time.Time{}, by)
			ledgertest.Must(w.t, err)
			all = append(all, rows)
		}
		for c := range s.In(view.Promises) {
			story, err := report.Tell(s, c.ID)
			ledgertest.Must(w.t, err)
			all = append(all, story, s.ToolsBehind(c))
		}
		encoded, err := json.Marshal(all)
		ledgertest.Must(w.t, err)
		text = string(encoded)
	})
	return text
}

func (w *world) checkpoint() (signed string) {
	w.Look(w.t, func(s writer.Snapshot) { signed = w.Key.Sign(s.Tree().Head()) })
	return signed
}

func (w *world) prune(before time.Time) prune.Summary {
	removed, err := prune.Prune(w.t.Context(), w.Writer, prune.Scope{Before: before}, func(float64) {})
	ledgertest.Must(w.t, err)
	return removed
}

// pruneAll ends each story: whatever has happened, a prune changes no total and no promise's story, and the views are still
// what the log makes.
func (w *world) pruneAll() {
	totals, checkpoint := w.totals(), w.checkpoint()
	if w.prune(w.Now().AddDate(100, 0, 0)).Turns == 0 {
		return
	}
	if after := w.totals(); after != totals {
		w.t.Errorf("a prune changed\n%s\nto\n%s", totals, after)
	}
	if _, err := w.Verify(checkpoint); err != nil {
		w.t.Errorf("verify, after a prune: %v", err)
	}
}

// chores plays turns that nothing cites, in chats of their own.
func (w *world) chores(name string, n int) {
	w.play(fmt.Sprintf("%dx turn %s$ main from=%[2]s; tool %[2]s$ ok; used %[2]s$ 100 usd=0.01; end %[2]s$ ok reply=Here.", n, name))
}

func (w *world) export() string {
	var file bytes.Buffer
	w.Look(w.t, func(s writer.Snapshot) { ledgertest.Must(w.t, proof.Export(&file, s.Log, w.Key)) })
	return file.String()
}

func (w *world) verifyFile(file string, checkpoints ...string) error {
	_, err := proof.VerifyFile(strings.NewReader(file), w.Key.Public, checkpoints)
	return err
}

func needError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("the error is %v, and should say %q", err, want)
	}
}

func TestEveryProofOutlastsAPrune(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main")
	w.chores("ann", 40)
	w.play("turn kept main from=bob\ncommit kept task=invoice deadline=1d\ntool kept ok\ndone kept\nend kept ok")
	w.chores("cyd", 40)
	w.Move(time.Minute)
	cutoff := w.Now()
	w.chores("dee", 3)

	var checkpoints []string
	var archive bytes.Buffer
	w.Look(t, func(s writer.Snapshot) {
		var tree ledger.Tree
		for leaf := range s.Leaves() {
			tree, _ = tree.Grow(leaf.Hash)
			checkpoints = append(checkpoints, w.Key.Sign(tree.Head()))
		}
		ledgertest.Must(t, proof.Archive(&archive, s.Log, w.Key, prune.Going(s, prune.Scope{Before: cutoff})))
	})
	totals := w.totals()
	removed := w.prune(cutoff)
	if removed.Turns != 80 || removed.Commitments != 80 || removed.Staying != 1 {
		t.Fatalf("the prune removed %+v", removed)
	}
	if archived := int64(strings.Count(archive.String(), `{"entry"`)); archived != removed.Entries {
		t.Errorf("%d entries were archived, and %d removed", archived, removed.Entries)
	}
	w.play("rebuild")
	if w.totals() != totals {
		t.Errorf("a prune and a rebuild changed\n%s\nto\n%s", totals, w.totals())
	}
	_, err := w.Verify(checkpoints...)
	ledgertest.Must(t, err)
	ledgertest.Must(t, w.verifyFile(w.export(), checkpoints...))
	ledgertest.Must(t, w.verifyFile(archive.String(), checkpoints...))

	if strings.Contains(w.export(), `"names"`) {
		t.Error("an export has names")
	}

	w.Look(t, func(s writer.Snapshot) {
		for i := 0; i < len(checkpoints); i += 7 {
			head, err := ledger.OpenCheckpoint(checkpoints[i], w.Key.Public)
			ledgertest.Must(t, err)
			ledgertest.Must(t, s.Extends(head))
		}
		var receipt bytes.Buffer
		promise := s.First(view.Promises.Range())
		ledgertest.Must(t, proof.WriteReceipt(&receipt, s.Log, w.Key, promise, s.ToolsBehind(promise)))
		ledgertest.Must(t, w.verifyFile(receipt.String()))

		var stored strings.Builder
		for row := range s.Tx.Rows(store.Texts, store.Under("")) {
			stored.Write(row.Value)
		}
		if texts := stored.String(); strings.Contains(texts, "cyd") || !strings.Contains(texts, "bob") {
			t.Errorf("the texts should name only the chats that are left: %s", texts)
		}
	})
}

func TestAStolenEntryIsNotTakenForAPrunedOne(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main")
	w.chores("ann", 3)
	w.Move(time.Minute)
	w.prune(w.Now())
	w.chores("bob", 1)
	stolen := w.size() - 1

	lines := strings.Split(strings.TrimSpace(w.export()), "\n")
	_, leaf, _ := strings.Cut(lines[len(lines)-2], `"leaf":`)
	lines[len(lines)-2] = `{"omitted":[` + strings.TrimSuffix(leaf, "}") + `]}`
	needError(t, w.verifyFile(strings.Join(lines, "\n")), fmt.Sprintf("entry %d is missing: only its hash is there", stolen))

	var hash ledger.Leaf
	ledgertest.Must(t, w.Do(t.Context(), func(tx *writer.Tx) error {
		for hash = range tx.Leaves() {
			if hash.Seq == stolen {
				break
			}
		}
		tx.Tx.Delete(store.Entries, store.Number(stolen))
		return nil
	}))
	_, err := w.Verify()
	needError(t, err, fmt.Sprintf("entry %d is missing", stolen))
	needError(t, view.Rebuild(t.Context(), w.Store, func(float64) {}), fmt.Sprintf("entry %d is missing", stolen))

	// A thief who knows the format leaves the hash as a prune would.
	ledgertest.Must(t, store.Update(t.Context(), w.Store, func(tx *store.Tx) error {
		ledger.Log{Tx: tx}.Prune(map[int64]tlog.Hash{stolen: hash.Hash})
		return nil
	}))
	_, err = w.Verify()
	needError(t, err, "no entry says that it was pruned")
}

func TestAnArchiveShowsWhatWasTakenFromIt(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main")
	w.chores("ann", 2)
	w.play("turn t main from=bob chat=-4711; tool t ok; end t ok reply=Here.")
	var archive bytes.Buffer
	w.Look(t, func(s writer.Snapshot) {
		ledgertest.Must(t, proof.Archive(&archive, s.Log, w.Key, prune.Going(s, prune.Scope{Before: s.Now.Add(time.Hour)})))
	})
	whole := archive.String()
	unsealed, seal, _ := strings.Cut(whole, `{"seal"`)
	ledgertest.Must(t, w.verifyFile(strings.ReplaceAll(whole, "\n", "\r\n")))
	names := regexp.MustCompile(`"names":\[.*?\],`)
	if !strings.Contains(names.FindString(whole), "-4711") {
		t.Errorf("the archive should name the chat:\n%s", whole)
	}
	for want, damaged := range map[string]string{
		"a name of entry":        names.ReplaceAllStringFunc(whole, strings.NewReplacer("-4711", "-4712").Replace),
		"some entries, names":    names.ReplaceAllString(whole, ""),
		"it has no seal":         unsealed,
		"was altered":            strings.Replace(whole, `"tokens":100`, `"tokens":1`, 1),
		"what its seal says":     regexp.MustCompile(`\{"entry".*"model.used".*"leaf":(".*")\}`).ReplaceAllString(whole, `{"omitted":[$1]}`),
		"or texts were left out": regexp.MustCompile(`"text":\{.*?\},`).ReplaceAllString(whole, ""),
		"the checkpoint covers":  whole + `{"seal"` + seal,
	} {
		needError(t, w.verifyFile(damaged), want)
	}
}

func TestAPruneTakesNoMoreThanItListed(t *testing.T) {
	t.Parallel()
	w := newWorld(t, "")
	w.play("terse\ngateway start main")
	w.chores("ann", 3)
	plan, err := prune.Plan(t.Context(), w.Writer, prune.Scope{Before: w.Now().Add(time.Hour)}, func(float64) {})
	ledgertest.Must(t, err)
	w.chores("bob", 1)
	w.play("delivered ann3 ok")
	removed, err := prune.Prune(t.Context(), w.Writer, plan.Scope, func(float64) {})
	ledgertest.Must(t, err)
	if plan.Turns != 3 || removed.Turns != 2 {
		t.Errorf("%d turns were listed, and %d removed although some had changed", plan.Turns, removed.Turns)
	}
}

func TestRetainPrunesDailyAndDistrustsALeapOfTheClock(t *testing.T) {
	t.Parallel()
	const day = 24 * time.Hour
	w := newWorld(t, `retain = "10d"`)
	w.play("terse\ngateway start main")
	retainer := prune.Retainer{Writer: w.Writer}
	after := func(days int, step time.Duration, want int) {
		t.Helper()
		for range days {
			w.Move(step)
			ledgertest.Must(t, retainer.Step(t.Context(), func(float64) {}))
		}
		w.Look(t, func(s writer.Snapshot) {
			if s.Len(view.All) != want {
				t.Errorf("on %v, %d turns are left, not %d", s.Now, s.Len(view.All), want)
			}
		})
	}
	w.chores("ann", 2)
	after(9, day, 2)
	w.chores("bob", 1)
	after(2, day, 1)
	after(1, 365*day, 1)
	after(3, day, 1)
	if !strings.Contains(w.log.String(), "retain waits a week") {
		t.Errorf("the wait was not logged:\n%s", w.log)
	}
	after(1, -368*day, 1)
	after(1, 365*day, 1) // this time the daemon really was down
	after(7, day, 0)
}
