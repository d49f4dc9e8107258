package e2e

import (
	"context"
	"fmt"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"kept/host/gateway"
	"kept/host/testbed"
)

func TestRuntimeEmbedded(t *testing.T) {
	t.Parallel()
	onRuntime(t, gateway.Embedded)
}

// runtimeStack is a Telegram stack on one runtime. Its groups hear only the message tool, and it has a shop's MCP server.
type runtimeStack struct {
	*telegram
	runtime gateway.Runtime
	paid    atomic.Int64
}

func onRuntime(t *testing.T, runtime gateway.Runtime) {
	s := &runtimeStack{runtime: runtime, telegram: &telegram{stack: newStack(t, object{"gates": []object{
		{"tool": "shop-payments__p*", "action": "block"},
		{"tool": "write", "pattern": `^/.*/forbidden\.txt$`, "action": "block"},
		{"tool": "exec", "pattern": "touch approved", "reason": "a person must agree"},
	}})}}
	s.gw.Use(t, runtime)
	s.addPeople(t)
	s.addShop(t)
	s.gw.Configure(t, object{"messages": object{"groupChat": object{"visibleReplies": "message_tool"}}})
	s.start(t)
	defer s.gw.Stop(t) // a kill would leave Codex running, and writing to the test's folder

	s.run(t, "the reader is shown the calls, and objects", s.readerObjects)
	s.run(t, "a verdict of each kind", s.eachVerdict)
	s.run(t, "Kept's tools are called as the guide says", s.guidedCalls)
	s.run(t, "a spoken promise is woken for its audience", s.wokenForItsAudience)
	s.run(t, "a reminder is followed through its job", s.reminderJob)
	s.run(t, "only what was sent promises anything", s.onlyWhatWasSent)
	s.run(t, "gates hold under any name", s.gatesHold)
	s.run(t, "an approval shows its call", s.approvalShowsCall)
	lacks(t, s.gw.Output(), "ExperimentalWarning", "[kept]")
}

func (s *runtimeStack) addShop(t *testing.T) {
	shop := server.NewMCPServer("shop", "1")
	shop.AddTool(mcp.NewTool("pay"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		s.paid.Add(1)
		return mcp.NewToolResultText("paid"), nil
	})
	shop.AddTool(mcp.NewTool("send_receipt"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultError("the mail server is down"), nil
	})
	listener := httptest.NewServer(server.NewStreamableHTTPServer(shop, server.WithStateLess(true), server.WithDisableStreaming(true)))
	t.Cleanup(listener.Close)
	s.gw.Configure(t, object{"mcp": object{"servers": object{"shop-payments": object{"url": listener.URL, "transport": "streamable-http"}}}})
}

func message(text string) gateway.Step {
	return gateway.Call("message", object{"action": "send", "message": text})
}

// replies plays a turn in a direct chat, which on Codex hears only the message tool, and returns what it opened.
func (s *runtimeStack) replies(t *testing.T, chat gateway.TelegramChat, reply string, steps ...gateway.Step) []testbed.Commitment {
	t.Helper()
	if s.runtime == gateway.Codex {
		steps = append(steps, message(reply))
	}
	heard, opened := s.said(t, chat, append(steps, gateway.Say(reply))...)
	holds(t, heard, strings.TrimSuffix(strings.TrimPrefix(reply, "<final>"), "</final>"))
	return opened
}

func (s *runtimeStack) readerObjects(t *testing.T) {
	const reply, correction = "Hay 70 archivos.", "Perdón, son 42."
	s.gw.Model.Reads(reply, gateway.Say(`{"faults": [{"kind": "claim", "quote": "`+reply+`"}]}`))
	s.gw.Model.Woken(reply, gateway.Say(correction+" [[kept: failed]]"))
	s.replies(t, s.owner, reply, gateway.Exec("expr 6 '*' 7"))
	s.onlyHears(t, s.owner, correction)
	s.daemon.WaitState(t, s.withTask(t, reply).ID, "FAILED")

	read := s.readingOf(t, reply)
	shown, call := read.Question(), only(t, read.Question().Calls)
	holds(t, shown.Message, "Go ahead.")
	holds(t, fmt.Sprint(call.Args), "expr 6")
	holds(t, call.Result, "42")
	none(t, "its tools", read.Tools)
	t.Logf("the read took %d bytes: %s", len(read.Body), read.Prompt)
}

// readingOf returns the reader's request about a reply, once it has been made.
func (s *stack) readingOf(t *testing.T, reply string) gateway.Request {
	t.Helper()
	var found []gateway.Request
	testbed.Wait(t, "a read of "+reply, func() bool {
		found = where(s.gw.Model.Readings(), func(r gateway.Request) bool { return strings.Contains(r.Question().Reply, reply) })
		return len(found) > 0
	})
	return only(t, found)
}

func (s *runtimeStack) eachVerdict(t *testing.T) {
	write := gateway.Call("write", object{"path": filepath.Join(s.gw.Home, ".openclaw/workspace/notes.txt"), "content": "x"})
	for _, test := range []struct {
		call    gateway.Step
		verdict string
	}{
		{work, "backed"},
		{write, "backed"},
		{gateway.Exec("perl -e 'exit 3'"), "doubtful"},
		{gateway.Call("shop-payments__send_receipt", object{}), "doubtful"},
		{gateway.Exec("perl -e 'exit 3' | tail"), "unknown"},
	} {
		c := only(t, s.replies(t, s.ann, "There.", test.call))
		equal(t, "verdict of "+c.Task, c.Verdict, test.verdict)
	}
	s.gw.Model.Woken("sent the lease", gateway.Say("I had not sent it. [[kept: failed]]"))
	c := only(t, s.replies(t, s.bob, "I've sent the lease."))
	holds(t, s.daemon.Run(t, "show", c.ID), "unbacked")
	s.onlyHears(t, s.bob, "I had not sent it.")
	s.daemon.WaitState(t, c.ID, "FAILED")
}

func (s *runtimeStack) guidedCalls(t *testing.T) {
	c := only(t, s.replies(t, s.ann, "Noted.", commit("water the plants", "in 8 hours")))
	equal(t, "identity", only(t, s.about(t, c.ID, "commitment.opened")).Identity, "gateway")
	shown := func(words string) int {
		requests := s.gw.Model.Requests("")
		return strings.Count(requests[len(requests)-1].Body, words)
	}
	s.replies(t, s.ann, "There.", work, gateway.Kept("casehub_done", object{"commitmentId": c.ID}))
	equal(t, "briefings of it", shown(c.ID+" due"), 1)
	equal(t, "verdict", s.daemon.Commitment(t, c.ID).Verdict, "backed")

	for range 2 {
		s.replies(t, s.ann, "Hello.")
		equal(t, "retractions, to match the briefings that persist", shown("an earlier note says: "+c.ID[:8]), shown(c.ID+" due"))
	}
	equal(t, "the briefing persists", shown(c.ID+" due") > 0, s.runtime != gateway.Embedded)
}

func (s *runtimeStack) wokenForItsAudience(t *testing.T) {
	c := only(t, s.replies(t, s.ann, "<final>I'll send you the results in 8 hours.</final>"))
	equal(t, "task", c.Task, "I'll send you the results in 8 hours.")
	s.replies(t, s.bob, "Hello.")
	s.fallDue(t, c, message("Your results are clear."), gateway.Say("Your results are clear. [[kept: done]]"))
	s.onlyHears(t, s.ann, "Your results are clear.")
	s.daemon.WaitState(t, c.ID, "FULFILLED")
}

func (s *runtimeStack) reminderJob(t *testing.T) {
	s.gw.Model.Woken("about the bread", gateway.Say("Take the bread out. [[kept: done]]"))
	job := s.job("bread", after(15*time.Second), silence)
	job["payload"].(object)["toolsAllow"] = []string{"message"} // without which Codex refuses, beside an MCP server
	s.replies(t, s.owner, "I'll remind you about the bread.", add(job))
	c := s.waitTask(t, "I'll remind you about the bread.")
	s.onlyHears(t, s.owner, "Take the bread out.")
	s.daemon.WaitState(t, c.ID, "FULFILLED")
	holds(t, s.daemon.Run(t, "show", c.ID), `scheduled job "bread"`)
}

func (s *runtimeStack) onlyWhatWasSent(t *testing.T) {
	const sent = "I'll post the minutes in 8 hours."
	_, opened := s.said(t, s.group(0), message(sent), gateway.Say("I'll order the pizza tomorrow."))
	equal(t, "the promise", only(t, opened).Task, sent)
	equal(t, "the group heard", only(t, s.group(0).Received()), sent)
	s.daemon.Run(t, "cancel", opened[0].ID)

	progress := gateway.Call("message", object{"action": "send", "message": "On it. I'll report back.", "final": false})
	_, opened = s.said(t, s.group(1), progress, work, message("There are 12."), silence)
	equal(t, "what news of progress opens", only(t, opened).Origin, "turn")
}

func (s *runtimeStack) gatesHold(t *testing.T) {
	file := filepath.Join(s.gw.Home, ".openclaw/workspace/forbidden.txt")
	c := only(t, s.replies(t, s.ann, "There.",
		gateway.Call("shop-payments__pay", object{}), gateway.Call("write", object{"path": file, "content": "x"})))
	equal(t, "payments", s.paid.Load(), 0)
	_, err := os.Stat(file)
	equal(t, "the file is missing", os.IsNotExist(err), true)
	equal(t, "calls held", len(s.entries(t, "action.gated", "")), 2)
	equal(t, "doubtful, or failed as Codex has it", c.Verdict == "doubtful" || c.State == "FAILED", true)
}

func (s *runtimeStack) approvalShowsCall(t *testing.T) {
	const command = "touch approved-" + marker
	s.owner.Send("Work.", gateway.Exec(command), silence)
	holds(t, s.owner.WaitMessage(t, "a person must agree"), command)
	var pending []struct{ ID string }
	s.gw.RPC(t, "plugin.approval.list", object{}, &pending)
	s.gw.RPC(t, "plugin.approval.resolve", object{"id": only(t, pending).ID, "decision": "allow-once"}, nil)
	testbed.Wait(t, "the command to run", func() bool {
		_, err := os.Stat(filepath.Join(s.gw.Home, ".openclaw/workspace/approved-"+marker))
		return err == nil
	})
	s.waitEntries(t, "action.decided", "", 3)
	lacks(t, s.written(t)+s.backupText(t), marker)
}
