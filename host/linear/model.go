package linear

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/anishathalye/porcupine"
)

// The acts. All but expire, which is the watchdog's, are tool calls.
const (
	promise    = "commit"
	post       = "create_workitem"
	claim      = "claim"
	done       = "done"
	reject     = "reject"
	checkpoint = "checkpoint"
	delegate   = "delegate"
	status     = "status"
	expire     = "expire"
)

const (
	ok    = "ok"
	late  = "late"
	queue = "queue:general"
)

// call is one act on one commitment.
type call struct{ id, act, agent, to string }

// standing is a commitment as the contract describes it. It is written apart from the daemon's own rules.
type standing struct {
	state, holder string
	former        string // each name between brackets
	asked         bool   // another gave it to its holder, who acknowledges it by reporting progress
}

func (s standing) live() bool {
	return s.state == "OPEN" || s.state == "ACKNOWLEDGED"
}

// step returns the one right answer to c, and what c leaves.
func (s standing) step(c call) (string, standing) {
	switch {
	case s.state == "" && c.act == promise:
		return ok, standing{state: "OPEN", holder: c.agent}
	case s.state == "" && c.act == post:
		return ok, standing{state: "OPEN", holder: queue, asked: true}
	case s.state == "":
		return "COMMITMENT_NOT_FOUND", s
	case c.act == status:
		return s.state + " " + s.holder, s
	case c.act == expire && s.live():
		s.state = "EXPIRED"
		return ok, s
	case c.act == claim && s.live() && s.holder == queue:
		s.state, s.holder = "ACKNOWLEDGED", c.agent
		return ok, s
	case c.act == expire || c.act == claim:
		return "COMMAND_NOT_FOUND", s
	case c.agent == s.holder:
		return s.holderActs(c)
	case strings.Contains(s.former, "["+c.agent+"]"):
		return "COMMITMENT_ALREADY_CLOSED", s
	}
	return "COMMITMENT_UNAUTHORIZED", s
}

func (s standing) holderActs(c call) (string, standing) {
	switch {
	case c.act == done && s.state == "EXPIRED":
		return late, s
	case !s.live():
		return "COMMITMENT_ALREADY_CLOSED", s
	case c.act == done:
		s.state = "FULFILLED"
	case c.act == reject:
		s.state = "DECLINED"
	case c.act == checkpoint && s.asked:
		s.state = "ACKNOWLEDGED"
	case c.act == delegate:
		s = standing{"OPEN", c.to, s.former + "[" + c.agent + "]", true}
	}
	return ok, s
}

var model = porcupine.Model{
	Init: func() any { return standing{} },
	Step: func(state, input, output any) (bool, any) {
		answer, next := state.(standing).step(input.(call))
		return answer == output, next
	},
}

// check returns the history of a commitment whose calls have no legal order, if there is one.
func check(history []porcupine.Operation) error {
	byID := map[string][]porcupine.Operation{}
	for _, op := range history {
		id := op.Input.(call).id
		byID[id] = append(byID[id], op)
	}
	for _, id := range slices.Sorted(maps.Keys(byID)) {
		if porcupine.CheckOperations(model, byID[id]) {
			continue
		}
		var story strings.Builder
		for _, op := range byID[id] {
			c := op.Input.(call)
			fmt.Fprintf(&story, "\n%12d to %12d ns: %s %s %s: %v", op.Call, op.Return, c.agent, c.act, c.to, op.Output)
		}
		return fmt.Errorf("no order of these calls on %s explains their answers:%s", id, &story)
	}
	return nil
}
