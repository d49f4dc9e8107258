// Package tool is Kept's tools apart from any transport: their arguments, their results, and who is calling.
//
// A call that matches one turn's announcement is that turn's, whatever agentId the model typed.
package tool

import (
	"cmp"
	"context"
	"slices"
	"time"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/gateway/announce"
	"kept/ledgerd/internal/ledger/entry"
)

// Tool is one tool. It has either change or read.
type Tool struct {
	Name, Title, About string
	Params             []Param
	// Result is a value of the type that a success has.
	Result any

	change func(*writer.Tx, work.Caller, Args) (any, error)
	read   func(writer.Snapshot, work.Caller, Args) (any, error)
}

// ReadOnly reports whether the tool leaves the ledger as it is.
func (t *Tool) ReadOnly() bool {
	return t.read != nil
}

// Named returns a tool, or nil.
func Named(name string) *Tool {
	if i := slices.IndexFunc(All, func(t *Tool) bool { return t.Name == name }); i >= 0 {
		return All[i]
	}
	return nil
}

// Toolset runs tools against a ledger.
type Toolset struct {
	Writer *writer.Writer
	// Secret keys the fingerprints of announcements. Daemons that share a store share it.
	Secret []byte
}

// Call runs a tool for an MCP client that holds site's token.
func (tools *Toolset) Call(ctx context.Context, site string, t *Tool, raw []byte) (any, error) {
	return tools.call(ctx, request{site: site, tool: t}, raw)
}

// CallByRoute is [Toolset.Call] for a program that uses a plain route, which no gateway announces.
func (tools *Toolset) CallByRoute(ctx context.Context, site string, t *Tool, raw []byte) (any, error) {
	return tools.call(ctx, request{site: site, tool: t, program: true}, raw)
}

// request is one call of a tool.
type request struct {
	site    string
	tool    *Tool
	args    Args
	program bool
}

func (tools *Toolset) call(ctx context.Context, r request, raw []byte) (result any, err error) {
	if r.args, err = ReadArgs(r.tool.Params, raw); err != nil {
		return nil, err
	}
	if r.tool.ReadOnly() {
		return tools.look(ctx, r)
	}
	var refused error
	err = tools.Writer.Do(ctx, func(tx *writer.Tx) error {
		announced := tools.announced(tx, r)
		refused = tx.Tx.Try(func() error { // a call that is refused has still used its announcement
			by, err := r.identify(announced)
			if err != nil {
				return err
			}
			introduce(tx, by)
			result, err = r.tool.change(tx, by, r.args)
			return err
		})
		return nil
	})
	return result, cmp.Or(err, refused)
}

// look runs a tool that only reads. While the store refuses writes it still works, but is tied to no turn.
func (tools *Toolset) look(ctx context.Context, r request) (any, error) {
	announced, err := writer.Do(ctx, tools.Writer, func(tx *writer.Tx) ([]announce.Call, error) {
		announced := tools.announced(tx, r)
		if by, err := r.identify(announced); err == nil && !roster.HasCalled(tx.State, by.Agent) {
			introduce(tx, by)
		}
		return announced, nil
	})
	if err != nil {
		announced = nil
	}
	by, err := r.identify(announced)
	if err != nil {
		return nil, err
	}
	return writer.Read(ctx, tools.Writer, func(s writer.Snapshot) (any, error) { return r.tool.read(s, by, r.args) })
}

func (tools *Toolset) announced(tx *writer.Tx, r request) []announce.Call {
	if r.program {
		return nil
	}
	return announce.Use(tx, r.site, tools.fingerprint(r.tool.Name, r.args))
}

func introduce(tx *writer.Tx, by work.Caller) {
	var claimed time.Time
	if by.Identity == entry.Claimed && !by.Contested {
		claimed = tx.Now
	}
	roster.Called(tx.State, by.Agent, claimed)
}

// anonymous is who opens a case without saying who they are.
const anonymous = "anonymous"

// identify returns the caller: the one turn that announced the call, or else whoever it says that it is.
func (r request) identify(announced []announce.Call) (work.Caller, error) {
	if len(announced) == 1 && !announced[0].Doubted {
		return announced[0].By, r.args.Need(r.tool.Params[1:]) // each tool's first is agentId
	}
	if err := r.args.Need(r.tool.Params); err != nil {
		return work.Caller{}, err
	}
	by, err := Claim(cmp.Or(r.args["agentId"], anonymous), r.site)
	by.Contested, by.Program = len(announced) > 0, r.program
	return by, err
}

// withheld tells a caller that cannot be tied to its turn why words are missing, so that it does not take them for none.
func withheld(s writer.Snapshot, by work.Caller) string {
	if !by.TurnUnknown(s) {
		return ""
	}
	return "Kept could not tell which chat this call is from, so it left out private words. Do not conclude that there are none. " +
		"In OpenClaw, call again; any other client needs a token of its own (ledgerd token create)."
}

// Claim is a caller who is taken at its word.
func Claim(agentID, site string) (work.Caller, error) {
	agent, err := party.Own(agentID, site)
	return work.Caller{Actor: commitment.Actor{Agent: agent, Identity: entry.Claimed}}, err
}
