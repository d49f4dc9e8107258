package linear

import (
	"cmp"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/anishathalye/porcupine"

	"kept/host/testbed"
)

func (c call) tool() (string, testbed.Object) {
	args := testbed.Object{"agentId": c.agent, "commitmentId": c.id, "toAgent": c.to, "task": "t", "description": "d", "reason": "r", "note": "n"}
	switch c.act {
	case claim:
		args["channelId"] = "work/general"
		return "casehub_commit", args
	case post:
		args["deadline"] = "1s"
	}
	return "casehub_" + c.act, args
}

// do makes a call and adds it to the history. It returns the answer in the model's words, and in full.
func (r *run) do(client int, c call) (string, testbed.Object) {
	tool, args := c.tool()
	began := time.Since(r.began)
	result, err := r.mcp[client].Try(r.t.Context(), tool, args)
	ended := time.Since(r.began)

	r.mu.Lock()
	defer r.mu.Unlock()
	answer := ok
	switch refused, isRefusal := errors.AsType[testbed.ToolError](err); {
	case isRefusal:
		answer, _, _ = strings.Cut(string(refused), ":")
	case err != nil:
		r.failure = fmt.Errorf("%s: %w", tool, err)
	case c.act == status:
		answer = fmt.Sprint(result["state"], " ", result["obligor"])
	case result["resolvedLate"] == true:
		answer = late
	case c.act == promise || c.act == post || c.act == claim:
		c.id = fmt.Sprint(cmp.Or(result["commitmentId"], result["workitemId"]))
	}
	// A claim that found nothing says that the queue was empty, and so that c.id was not in it.
	r.history = append(r.history, porcupine.Operation{ClientId: client, Input: c, Output: answer, Call: int64(began), Return: int64(ended)})
	return answer, result
}

func (r *run) open(client int, c call) opening {
	answer, result := r.do(client, c)
	due, err := time.Parse(time.RFC3339, fmt.Sprint(cmp.Or(result["watchdogDeadline"], result["deadline"])))
	if err != nil {
		r.t.Fatalf("%s answered %s %v", c.act, answer, result)
	}
	o := opening{fmt.Sprint(cmp.Or(result["commitmentId"], result["workitemId"])), due}
	r.opened[o.id] = o
	return o
}
