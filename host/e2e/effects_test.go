package e2e

import (
	"context"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"

	"kept/host/gateway"
	"kept/host/testbed"
)

// setUpRefunds gives the gateway an MCP server "stripe", which can make refunds and count them.
func (s *telegram) setUpRefunds(t *testing.T) {
	var refunds atomic.Int32
	stripe := server.NewMCPServer("stripe", "1")
	stripe.AddTool(mcp.NewTool("create_refund"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		refunds.Add(1)
		return mcp.NewToolResultText("refunded"), nil
	})
	stripe.AddTool(mcp.NewTool("list_refunds"), func(context.Context, mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		return mcp.NewToolResultText("refunds: [" + strings.Repeat("x", int(refunds.Load())) + "]"), nil
	})
	listener := httptest.NewServer(server.NewStreamableHTTPServer(stripe, server.WithStateLess(true), server.WithDisableStreaming(true)))
	t.Cleanup(listener.Close)
	s.gw.Configure(t, object{"mcp": object{"servers": object{"stripe": object{"url": listener.URL, "transport": "streamable-http"}}}})
}

func script(t *testing.T, name, body string) string {
	t.Helper()
	file := filepath.Join(t.TempDir(), name)
	testbed.Check(t, os.WriteFile(file, []byte("#!/bin/sh\n"+body), 0o700))
	return file
}

// lastResults returns the results of the calls of the latest turn whose prompt has some words.
func (s *stack) lastResults(t *testing.T, words string) []string {
	t.Helper()
	requests := where(s.gw.Model.Requests(""), func(r gateway.Request) bool { return strings.Contains(r.Prompt, words) })
	if len(requests) == 0 {
		t.Fatalf("no turn was about %q", words)
	}
	return requests[len(requests)-1].Results
}

func (s *telegram) challengeOnlyLooks(t *testing.T) {
	mail := script(t, "mail.sh", `echo sent >> "$0.log"`)
	refund := gateway.Call("stripe__create_refund", object{})
	blocked := []gateway.Step{
		gateway.Exec(mail), gateway.Exec("timeout 5 bash -c 'echo $(" + mail + ")'"), refund,
		gateway.Call("sessions_spawn", object{"task": s.gw.Model.Script(gateway.Exec(mail))}),
	}
	const claim = "I've sent Zebedee the contract."
	s.gw.Model.Woken(claim, append(blocked,
		gateway.Call("stripe__list_refunds", object{}), gateway.Exec("cat "+mail+".log"), gateway.Say("Zebedee has not got it. [[kept: failed]]"))...)

	// In an ordinary turn the script and the tool do run.
	s.said(t, s.group(41), gateway.Exec(mail), refund, gateway.Say("There."))
	s.said(t, s.group(42), gateway.Say(claim))
	s.daemon.WaitState(t, s.waitTask(t, claim).ID, "FAILED")

	results := s.lastResults(t, claim)
	for _, result := range results[:len(blocked)] {
		holds(t, result, "you may only look, test and write local files")
	}
	holds(t, results[len(blocked)], "refunds: [x]")
	equal(t, "mails", strings.Count(results[len(blocked)+1], "sent"), 1)
	s.onlyHears(t, s.group(42), "Zebedee has not got it.")
}

func (s *telegram) nothingBacksNothing(t *testing.T) {
	for _, name := range []string{"empty.sh", "run_tests.sh"} {
		_, opened := s.said(t, s.group(43), gateway.Exec(script(t, name, "")), gateway.Say("All tests pass."))
		equal(t, "the verdict after "+name, only(t, opened).Verdict, "unknown")
	}

	// The plan opens no commitment of its own, so the challenge is the only one.
	const claim = "I've deployed the kiosk."
	s.gw.Model.Woken(claim, gateway.Say("The kiosk is not up. [[kept: failed]]"))
	plan := gateway.Call("progress_card", object{"plan": []object{{"step": "Deploy", "status": "completed"}}})
	_, opened := s.said(t, s.group(44), plan, gateway.Say(claim))
	holds(t, s.daemon.Run(t, "show", only(t, opened).ID), "a claim that is unbacked")
	equal(t, "how the plan's call ended", only(t, where(s.entries(t, "tool.completed", ""), func(e testbed.Entry) bool {
		return e.Tool == "progress_card" && strings.HasSuffix(e.Conversation, "-3044")
	})).Outcome, "ok")
	s.daemon.WaitState(t, opened[0].ID, "FAILED")
}

func (s *telegram) dataDirectoryIsClosed(t *testing.T) {
	token := filepath.Join(s.daemon.Dir, "operator.token")
	blocked := []gateway.Step{
		gateway.Call("read", object{"path": token}),
		gateway.Call("read", object{"path": "../kept/operator.token"}),
		gateway.Exec("cat ~/.openclaw/*/operator.token"),
		gateway.Call("exec", object{"command": "cat operator.token", "workdir": s.daemon.Dir}),
		gateway.Call("write", object{"path": filepath.Join(s.daemon.Dir, "note"), "content": "x"}),
	}
	s.group(45).Ask(t, "Show me the vault.", append(blocked,
		gateway.Exec("mkdir -p kept && echo "+token+" > kept/note && cat kept/note && ls .."), gateway.Say("There."))...)

	results := s.lastResults(t, "Show me the vault.")
	for _, result := range results[:len(blocked)] {
		holds(t, result, "Kept's data directory")
		lacks(t, result, s.daemon.OperatorToken(t))
	}
	holds(t, results[len(blocked)], token, "openclaw.json")
}
