// Package tool is Kept's tools apart from any transport: their arguments, their results, and who is calling.
//
// A call that matches one turn's announcement is that turn's, whatever agentId the model typed.
package tool

import (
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

// Call runs a tool for a client that holds site's token.
func (tools *Toolset) Call(ctx context.Context, site string, t *Tool, raw []byte) (any, error) {
	args, err := ReadArgs(t.Params, raw)
	if err != nil {
		return nil, err
	}
	fingerprint := tools.fingerprint(t.Name, args)
	if t.ReadOnly() {
		return tools.look(ctx, site, t, args, fingerprint)
	}
	return writer.Do(ctx, tools.Writer, func(tx *writer.Tx) (any, error) {
		by, call, err := t.identify(tx.Snapshot, site, args, fingerprint)
		if err != nil {
			return nil, err
		}
		if by.Turn != "" {
			announce.Retire(tx, site, by.Turn, call)
		}
		introduce(tx, by)
		return t.change(tx, by, args)
	})
}

// look runs a tool that only reads. It works while the store refuses writes.
func (tools *Toolset) look(ctx context.Context, site string, t *Tool, args Args, fingerprint string) (any, error) {
	var stranger *work.Caller
	result, err := writer.Read(ctx, tools.Writer, func(s writer.Snapshot) (any, error) {
		by, _, err := t.identify(s, site, args, fingerprint)
		if err != nil {
			return nil, err
		}
		if !roster.HasCalled(s.State, by.Agent) {
			stranger = &by
		}
		return t.read(s, by, args)
	})
	if err == nil && stranger != nil {
		_ = tools.Writer.Do(ctx, func(tx *writer.Tx) error { // the answer stands; its next call introduces it
			introduce(tx, *stranger)
			return nil
		})
	}
	return result, err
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

// identify returns the caller and, if a turn announced the call, the call's id in that turn.
func (t *Tool) identify(s writer.Snapshot, site string, args Args, fingerprint string) (work.Caller, string, error) {
	matches := announce.Matching(s, site, fingerprint)
	if len(matches) == 1 {
		return matches[0].By, matches[0].ID, args.Need(t.Params[1:]) // each tool's first is agentId
	}
	if err := args.Need(t.Params); err != nil {
		return work.Caller{}, "", err
	}
	name := args["agentId"]
	if name == "" {
		name = anonymous
	}
	by, err := Claim(name, site)
	by.Contested = slices.ContainsFunc(matches, func(a announce.Call) bool { return !a.By.Viewer(s).SeesAll() })
	return by, "", err
}

// Claim is a caller who is taken at its word.
func Claim(agentID, site string) (work.Caller, error) {
	agent, err := party.Own(agentID, site)
	return work.Caller{Actor: commitment.Actor{Agent: agent, Identity: entry.Claimed}}, err
}
