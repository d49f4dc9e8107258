package linear

import (
	"testing"

	"github.com/anishathalye/porcupine"
)

// The check must be able to fail: each history here is one that a daemon with a race could give.
func TestCheckTellsRightFromWrong(t *testing.T) {
	op := func(from, to int64, agent, act, answer string) porcupine.Operation {
		return porcupine.Operation{Input: call{"c", act, agent, "cy"}, Output: answer, Call: from, Return: to}
	}
	promised, posted := op(0, 1, "ann", promise, ok), op(0, 1, "ann", post, ok)
	for name, c := range map[string]struct {
		legal   bool
		history []porcupine.Operation
	}{
		"the watchdog wins":      {true, []porcupine.Operation{promised, op(2, 5, "ann", done, late), op(3, 9, "", expire, ok)}},
		"both win":               {false, []porcupine.Operation{promised, op(2, 5, "ann", done, ok), op(3, 9, "", expire, ok)}},
		"late before it was due": {false, []porcupine.Operation{promised, op(2, 3, "ann", done, late), op(4, 9, "", expire, ok)}},
		"done twice":             {false, []porcupine.Operation{promised, op(2, 5, "ann", done, ok), op(2, 5, "ann", done, ok)}},
		"claimed twice":          {false, []porcupine.Operation{posted, op(2, 5, "ann", claim, ok), op(2, 5, "bob", claim, ok)}},
		"a stale read":           {false, []porcupine.Operation{promised, op(2, 3, "ann", delegate, ok), op(4, 5, "bob", status, "OPEN ann")}},
	} {
		if err := check(c.history); (err == nil) != c.legal {
			t.Errorf("%s: %v", name, err)
		}
	}
}
