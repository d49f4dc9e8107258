package work

import (
	"context"
	"slices"
	"strings"
	"time"

	"kept/guest/observed"
	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// Forgotten is the gateway or the agent that was retired.
type Forgotten struct {
	Gateway string `json:"gateway,omitempty"`
	Agent   string `json:"agent,omitempty"`
}

// Forget retires an agent, or a gateway, which is named by its site or the beginning of its id. Their history stays.
func Forget(ctx context.Context, w *writer.Writer, name string) (f Forgotten, err error) {
	name = party.Fold(strings.TrimSpace(name))
	for whole := false; !whole && err == nil; { // a gateway's routines may take several transactions
		err = w.Do(ctx, func(tx *writer.Tx) error {
			named := gatewaysNamed(tx.Snapshot, name)
			gone := slices.DeleteFunc(slices.Clone(named), func(p roster.Producer) bool { return p.Connected(tx.Now) })
			switch {
			case len(gone) == 1:
				f.Gateway, whole = gone[0].Gateway, ForgetGateway(tx, Operator, gone[0].Gateway)
				return nil
			case len(gone) > 1:
				return refusal.New(
					refusal.InvalidArgument,
					"%d gateways go by %s; give an id from ledgerd status",
					len(gone),
					display.Quote(name, 80),
				)
			case len(named) > 0:
				return refusal.New(refusal.InvalidArgument, "that gateway is connected, and would be back at once; stop it first")
			}
			f.Agent, whole = name, true
			return forgetAgent(tx, name)
		})
	}
	return f, err
}

func gatewaysNamed(s writer.Snapshot, name string) []roster.Producer {
	return slices.DeleteFunc(roster.Producers(s.State), func(p roster.Producer) bool {
		id := strings.ToLower(p.Gateway)
		return name == "" || name != p.Site && name != id && (len(name) < view.MinPrefix || !strings.HasPrefix(id, name))
	})
}

// ForgetGateway retires a gateway and its jobs, and reports whether the transaction had room for all of them. Its agents still
// owe their work. They are woken through any other gateway of the site that runs them.
func ForgetGateway(tx *writer.Tx, by Caller, gateway string) bool {
	for j := range tx.Jobs(view.JobsIn(gateway)) {
		if tx.Full() {
			return false
		}
		dropJob(tx, j)
	}
	e := by.Entry(entry.GatewayForgotten, "")
	e.Gateway = gateway
	tx.Append(e)
	roster.Forget(tx.State, gateway)
	return true
}

func dropJob(tx *writer.Tx, j *job.Job) {
	e := routineEntry(j, entry.JobChanged)
	e.Job.State, e.Job.Next = observed.JobRemoved, time.Time{}
	tx.AppendTo(view.Subject{Job: j}, e)
	if j.Incident.Cause != "" {
		tx.AppendTo(view.Subject{Job: j}, routineEntry(j, entry.RoutineRecovered))
	}
}

func forgetAgent(tx *writer.Tx, agent string) error {
	if !roster.IsKnownAgent(tx.State, agent) {
		return refusal.New(
			refusal.AgentNotFound,
			"no gateway or agent is named %s; ledgerd status lists them",
			display.Quote(agent, 80),
		)
	}
	if owed := tx.Len(view.OwedBy(agent)); owed > 0 {
		return refusal.New(refusal.InvalidArgument, "%s still owes %s; assign or cancel what ledgerd list --agent %[1]s shows",
			agent, display.Count(owed, "commitment"))
	}
	for _, p := range roster.Producers(tx.State) {
		if p.Connected(tx.Now) && slices.Contains(p.Agents, agent) {
			return refusal.New(refusal.InvalidArgument, "a connected gateway still has %s; remove it from OpenClaw first", agent)
		}
	}
	roster.ForgetAgent(tx.State, agent)
	return nil
}
