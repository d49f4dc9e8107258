package stories

import (
	"cmp"
	"encoding/json"

	"kept/guest/wire"
	"kept/ledgerd/internal/serve/tool"
	"kept/ledgerd/internal/stories/ledgertest"
)

// call calls a tool. A caller that is an AGENT is a program on a plain route or, with via=mcp, an MCP client. A running TURN
// announces its call, in which the model gives typed=NAME for its agentId.
//
// With late=yes the daemon is slow: the announcement comes only after the call, and the news that the call is over only
// at the next catch-up. With late=end only the second is so, and with late=lost no announcement ever comes.
func (w *world) call(name, caller string, args map[string]string) (err error) {
	if tool.Named(name) == nil {
		w.t.Fatalf("%s is no command and no tool", name)
	}
	if id, given := args["id"]; given {
		args["commitmentId"] = id
	}
	args["agentId"] = caller
	call := w.Tools.CallByRoute
	if args["via"] == "mcp" {
		call = w.Tools.Call
	}
	if t := w.turns[caller]; t != nil && t.gateway == w.gateway && !t.ended {
		call, args["agentId"] = w.Tools.Call, cmp.Or(args["typed"], "whoever")
		after := t.announce(name, args)
		defer func() { after(err) }()
	}
	raw, err := json.Marshal(args)
	ledgertest.Must(w.t, err)
	answer, err := call(w.t.Context(), "", tool.Named(name), raw)
	if err != nil || w.terse {
		return err
	}
	var result object
	raw, err = json.Marshal(answer)
	ledgertest.Must(w.t, cmp.Or(err, json.Unmarshal(raw, &result)))
	delete(result, "evidence")
	delete(result, "ledgerSeq")
	w.sayJSON(result)
	return nil
}

// announce does what the plugin does before a call of Kept's, and returns what it does after.
func (t *turn) announce(name string, args map[string]string) (after func(error)) {
	l, late := t.gateway, args["late"]
	announcement, complete := t.beforeTool("kept__"+name, object{"commitmentId": args["id"], "outcome": args["outcome"]})
	announcement.Args, _ = json.Marshal(args)
	send := func() { l.send(wire.Batch{Announcements: []wire.Announcement{*announcement}}) }
	if late == "" || late == "end" {
		send()
	}
	return func(err error) {
		end := func() { complete(object{"isError": err != nil}) }
		if late == "yes" {
			send()
		}
		if late == "" || late == "lost" {
			end()
		} else {
			l.delayed = append(l.delayed, end)
		}
	}
}

func (w *world) catchUp() {
	for _, arrive := range w.delayed {
		arrive()
	}
	w.delayed = nil
}
