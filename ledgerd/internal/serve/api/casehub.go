package api

import (
	"cmp"
	"net/http"
	"regexp"
	"strings"
	"time"

	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/serve/tool"
)

// The routes of this file are those of CaseHub's OpenClaw integration. They read a body as a tool reads
// its arguments.

func (s *server) commit(r *http.Request) (any, error) {
	return s.callTool(r, "casehub_commit")
}

func (s *server) done(r *http.Request) (any, error) {
	return s.callTool(r, "casehub_done")
}

func (s *server) callTool(r *http.Request, name string) (any, error) {
	return s.tools.CallByRoute(r.Context(), site(r), tool.Named(name), body(r))
}

// program is the caller of a route whose path names an agent.
func program(r *http.Request) (work.Caller, error) {
	by, err := tool.Claim(r.PathValue("agent"), site(r))
	by.Program = true
	return by, err
}

func (s *server) owed(r *http.Request) (tool.Owed, error) {
	by, err := program(r)
	if err != nil {
		return tool.Owed{}, err
	}
	return s.tools.Commitments(r.Context(), by)
}

func (s *server) channels(r *http.Request) (report.ChannelContext, error) {
	q := query{Values: r.URL.Query()}
	since := q.number("since")
	by, err := program(r)
	if err = cmp.Or(q.err, err); err != nil {
		return report.ChannelContext{}, err
	}
	return s.tools.Channels(r.Context(), by, since)
}

var output = tool.Param{Name: "output", About: "the answer", Required: true, Prose: true}

func arguments(r *http.Request, params ...tool.Param) (tool.Args, error) {
	args, err := tool.ReadArgs(params, body(r))
	if err != nil {
		return nil, err
	}
	return args, args.Need(params)
}

func (s *server) deliver(r *http.Request) (work.Delivered, error) {
	args, err := arguments(r, tool.Param{Name: "agentId", About: "the agent that answers", Required: true},
		output, tool.Param{Name: "commitmentId", About: "the commitment that it answers"})
	if err != nil {
		return work.Delivered{}, err
	}
	by, err := tool.Claim(args["agentId"], site(r))
	if err != nil {
		return work.Delivered{}, err
	}
	return writer.Do(r.Context(), s.Writer, func(tx *writer.Tx) (work.Delivered, error) {
		roster.Called(tx.State, by.Agent, time.Time{})
		return work.Deliver(tx, by, r.PathValue("channel"), args["commitmentId"], args["output"])
	})
}

// decision wants the word to stand alone: "approved?" and "approved-ish" decide nothing.
var decision = regexp.MustCompile(`(?is)^(approved|rejected)(?:[.,:;!]*(?:\s+(?:[-–—:]\s+)?(.*))?|[.,:;!]+(.*))$`)

func (s *server) decide(r *http.Request) (report.Commitment, error) {
	args, err := arguments(r, output)
	if err != nil {
		return report.Commitment{}, err
	}
	said := decision.FindStringSubmatch(args["output"])
	if said == nil {
		return report.Commitment{}, refusal.New(refusal.InvalidArgument, `output must begin with "approved" or "rejected", then any reason; nothing was decided`)
	}
	act := "deny"
	if strings.EqualFold(said[1], "approved") {
		act = "approve"
	}
	return s.act(r, act, r.PathValue("gate"), work.Order{Text: said[2] + said[3]})
}
