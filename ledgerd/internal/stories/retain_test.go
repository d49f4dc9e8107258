package stories

import (
	"context"
	"strings"
	"testing"
	"time"

	"kept/ledgerd/internal/core/prune"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/stories/ledgertest"
)

// withOldTurns returns a world whose turns are older than its retain.
func withOldTurns(t *testing.T, turns int) (*world, *prune.Retainer) {
	w := newWorld(t, `retain = "1h"`)
	w.play("terse\ngateway start main")
	w.chores("ann", turns)
	w.Move(2 * time.Hour)
	return w, &prune.Retainer{Writer: w.Writer}
}

func (w *world) setRetain(retain time.Duration) {
	changed := *w.Config()
	changed.Retain = retain
	w.Configure(&changed)
}

func (w *world) turnsLeft() (n int) {
	w.Look(w.t, func(s writer.Snapshot) { n = s.Len(view.All) })
	return n
}

func (w *world) stepRetain(r *prune.Retainer) {
	ledgertest.Must(w.t, r.Step(w.t.Context(), func(float64) {}))
}

func (w *world) rewrites() int {
	return strings.Count(w.log.String(), "gave back the room")
}

func TestCorrectingRetainEndsItsPass(t *testing.T) {
	t.Parallel()
	const turns = 120
	w, r := withOldTurns(t, turns)
	ledgertest.Must(t, r.Step(t.Context(), func(float64) { w.setRetain(10 * time.Hour) }))
	w.stepRetain(r)
	if left := w.turnsLeft(); left == 0 || left == turns {
		t.Errorf("%d of %d turns are left, though retain was corrected after the first batch", left, turns)
	}
}

func TestRetainGivesTheRoomBackAfterAnInterruption(t *testing.T) {
	t.Parallel()
	for _, restarted := range []bool{false, true} {
		w, r := withOldTurns(t, 3)
		ctx, interrupt := context.WithCancel(t.Context())
		err := r.Step(ctx, func(float64) { interrupt() })
		interrupt()
		if err == nil || w.turnsLeft() != 0 || w.rewrites() != 0 {
			t.Fatalf("the pass should end between the removal and the rewriting: %v", err)
		}
		if restarted {
			r = &prune.Retainer{Writer: w.Writer}
		}
		w.stepRetain(r)
		w.Move(time.Hour)
		w.stepRetain(r)
		if w.rewrites() != 1 {
			t.Errorf("the store was written anew %d times; restarted: %v", w.rewrites(), restarted)
		}
	}
}

func TestRetainRewritesTheStoreOnceAFifthHasGone(t *testing.T) {
	t.Parallel()
	w, r := withOldTurns(t, 0)
	for _, name := range []string{"bob", "cyd"} {
		w.chores(name, 3)
		w.Move(20 * time.Minute)
	}
	w.chores("dee", 15)
	for rewrites := range 2 {
		w.Move(21 * time.Minute)
		w.stepRetain(r)
		if w.turnsLeft() != 18-3*rewrites || w.rewrites() != rewrites {
			t.Errorf("with %d of 21 turns left, the store was written anew %d times", w.turnsLeft(), w.rewrites())
		}
	}
}

func TestRetainPrunesAtOnceWhenItIsTurnedOnAgain(t *testing.T) {
	t.Parallel()
	w, r := withOldTurns(t, 1)
	w.stepRetain(r)
	w.setRetain(0)
	w.stepRetain(r)
	w.chores("bob", 1)
	w.Move(30 * 24 * time.Hour)
	w.setRetain(time.Hour)
	w.stepRetain(r)
	if w.turnsLeft() != 0 {
		t.Error("the time in which retain was off was taken for a leap of the clock")
	}
}
