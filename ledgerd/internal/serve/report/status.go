package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/watch/alert"
	"kept/ledgerd/internal/wording"
)

// Status is the daemon's health.
type Status struct {
	Daemon
	// Healthy says that the store takes writes. Problems may still need a person.
	Healthy   bool      `json:"healthy"`
	Now       time.Time `json:"now"`
	Entries   int64     `json:"entries"`
	Live      int       `json:"live"`
	Attention int       `json:"attention"` // gated, escalated or overdue
	Review    int       `json:"review"`    // expired or doubtful, and not dealt with
	// Rebuilding is how far a rebuild of the views is, from 0 to 1. While it is set, nothing is counted.
	Rebuilding *float64 `json:"rebuilding,omitempty"`
	// PausedUntil is zero outside a pause.
	PausedUntil time.Time `json:"pausedUntil,omitzero"`
	// Routines counts the recurring scheduled jobs, and Incidents those that are in trouble.
	Routines  int `json:"routines"`
	Incidents int `json:"incidents"`
	// Closed and Verdicts count all that the ledger holds.
	Closed   map[commitment.State]int `json:"closed"`
	Verdicts map[entry.Verdict]int    `json:"verdicts"`
	// KeptAfterWake counts the promises that were kept only once Kept had woken their agent.
	KeptAfterWake int `json:"keptAfterWake"`

	// Spent is all that each agent has used, and Held names those whose budget holds their routines.
	Spent map[string]entry.Usage `json:"spent"`
	Held  []string               `json:"held,omitempty"`

	Producers []Producer   `json:"producers"`
	Outbox    alert.Status `json:"outbox"`
	Problems  []Problem    `json:"problems"`
	// Checkpoint is the signed head of the ledger, which Key verifies.
	Checkpoint string `json:"checkpoint"`
}

// Daemon is what does not change while a daemon runs.
type Daemon struct {
	Version   string    `json:"version"`
	URL       string    `json:"url"`
	Store     string    `json:"store"` // badger or postgres
	StartedAt time.Time `json:"startedAt"`
	Key       string    `json:"key"`
}

// Producer is one gateway.
type Producer struct {
	Name               string    `json:"name"` // openclaw, claude-code or codex
	Gateway            string    `json:"gateway"`
	Site               string    `json:"site,omitempty"`
	State              string    `json:"state"` // connected, stopped, silent, or idle for a host that does not ping
	Version            string    `json:"version"`
	OpenClaw           string    `json:"openclaw"`
	Agents             []string  `json:"agents"`
	LastContact        time.Time `json:"lastContact"`
	LastHook           time.Time `json:"lastHook,omitzero"`
	Backlog            int       `json:"backlog"`
	Gaps               int       `json:"gaps"`
	Lost               int       `json:"lost"` // events in those gaps
	Skipped            int       `json:"skipped"`
	ConversationAccess bool      `json:"conversationAccess"`
	// LoadedByRequest says that its channels hold the authority of a client that may have left.
	LoadedByRequest bool `json:"loadedByRequest,omitempty"`
	// Mismatched says that its plugin speaks another protocol than the daemon, and Lacks what the host cannot do.
	Mismatched bool              `json:"mismatched,omitempty"`
	Lacks      []wire.Capability `json:"lacks,omitempty"`
	// NeedsReader says that most of its latest replies were not in English, and the reader is off.
	NeedsReader bool `json:"needsReader,omitempty"`
}

// Problem is something that a person should mend.
type Problem struct {
	Topic string `json:"topic"` // store, gateway, channels, permission, version, protocol, hooks, reader, budget, alerts, heartbeat or settings
	What  string `json:"what"`
	Cure  string `json:"cure"`
}

// Health reports on the daemon. storeErr is what would keep a write from succeeding.
func Health(s writer.Snapshot, d Daemon, outbox alert.Status, storeErr error) Status {
	st := Status{
		Daemon: d, Healthy: storeErr == nil, Now: s.Now, Outbox: outbox, Producers: []Producer{}, Problems: []Problem{},
		Entries: s.Tree().Size, Live: s.Len(view.Live), Attention: s.Len(view.Attention), KeptAfterWake: s.KeptAfterWake(),
		Review: s.Len(view.Review), Routines: s.Len(view.Routines), Incidents: s.Len(view.Incidents),
		Closed: map[commitment.State]int{}, Verdicts: map[entry.Verdict]int{},
	}
	st.Spent, st.Held = map[string]entry.Usage{}, work.Held(s)
	for _, agent := range s.Spenders() {
		st.Spent[agent] = s.SpentInAll(agent)
	}
	for _, agent := range st.Held {
		st.problem("budget", agent+" has spent its budget, so its routines and heartbeats are held",
			"wait for the period's end, or run ledgerd spend allow "+agent)
	}
	if p := s.Pause(); p != nil && p.Until.After(s.Now) {
		st.PausedUntil = p.Until
	}
	for _, name := range closedStates {
		state := commitment.State(strings.ToUpper(name))
		st.Closed[state] = s.Total(view.ClosedAs(state))
	}
	for _, name := range verdicts {
		st.Verdicts[entry.Verdict(name)] = s.Total(view.Judged(entry.Verdict(name)))
	}
	if storeErr != nil {
		st.problem("store", "the ledger cannot be written: "+storeErr.Error(), "mend that, and the daemon resumes by itself")
	}
	if damage := s.KnownDamage(); damage != "" {
		st.problem("store", damage, "run ledgerd rebuild, then ledgerd verify")
	}
	var lastHook time.Time
	for _, p := range roster.Producers(s.State) {
		st.addProducer(p, s.Gateway(p.Gateway))
		if p.LastHook.After(lastHook) {
			lastHook = p.LastHook
		}
	}
	for _, caller := range roster.Callers(s.State) {
		if caller.LastClaimed.After(lastHook) && s.Now.Sub(caller.LastClaimed) < time.Hour { // it may have been any MCP client
			st.problem("hooks", fmt.Sprintf("hooks are not arriving: %s called Kept's tools %s with none around the call, so its verdicts are unknown",
				caller.Agent, display.Relative(caller.LastClaimed, s.Now)), "if that was an OpenClaw agent, run ledgerd connect and restart the gateway")
			break
		}
	}
	st.checkOutbox()
	return st
}

// WhileRebuilding is all that can be reported without the views.
func WhileRebuilding(d Daemon, now time.Time, rebuilding view.RebuildingError) Status {
	st := Status{Daemon: d, Now: now, Rebuilding: &rebuilding.Part, Producers: []Producer{}}
	st.problem("store", rebuilding.Error(), "wait; gateways keep their events, and after ledgerd stop the next start goes on from there")
	return st
}

// Inbox counts all that needs a person.
func (st Status) Inbox() int {
	return st.Attention + st.Review
}

// Connected reports whether some gateway is pinging.
func (st Status) Connected() bool {
	return slices.ContainsFunc(st.Producers, func(p Producer) bool { return p.State == "connected" })
}

func (st *Status) problem(topic, what, cure string) {
	st.Problems = append(st.Problems, Problem{Topic: topic, What: what, Cure: cure})
}

func (st *Status) addProducer(p roster.Producer, g view.Gateway) {
	state, name := "connected", "gateway "+cmp.Or(p.Site, display.ShortID(p.Gateway))
	switch pinged := p.Version != ""; {
	case p.Mismatched():
		if !p.Connected(st.Now) { // its goodbye may be in its spool
			state = "stopped"
		}
		st.problem("protocol", fmt.Sprintf("the plugin of %s (%s) and the daemon (%s) speak different protocols, so its events wait in its spool, "+
			"and its agents are not woken and nothing of theirs falls overdue", name, p.Version, st.Version),
			"run the newer one's ledgerd connect; if that gateway is gone for good: ledgerd forget "+display.ShortID(p.Gateway))
	case p.Goodbye:
		state = "stopped"
	case !p.Can(wire.Pings):
		state = "idle"
	case !p.Connected(st.Now):
		state = "silent"
		st.problem("gateway", name+" was last heard from "+display.Relative(p.LastContact, st.Now),
			"check that it is running, with openclaw gateway status; if it is gone for good: ledgerd forget "+display.ShortID(p.Gateway))
	case p.LoadedByRequest:
		st.problem("channels", name+` loaded the plugin for an openclaw command, so its chats cannot schedule jobs ("Gateway client authority closed")`,
			"run ledgerd connect, which has it load the plugin again")
	case pinged && !p.ConversationAccess:
		st.problem("permission", name+" does not set plugins.entries.kept.hooks.allowConversationAccess, so prompts carry no commitments",
			"run ledgerd connect, or set it to true")
	case pinged && p.Version != st.Version:
		st.problem("version", fmt.Sprintf("the plugin of %s is version %s and the daemon %s", name, p.Version, st.Version), "upgrade the older one, then restart it")
	}
	if p.Reads.Failing(st.Now) {
		what, cure := wording.ReaderFailing(p.Reads)
		st.problem("reader", "the "+what, cure)
	}
	st.Producers = append(st.Producers, Producer{
		Name: cmp.Or(p.Program, "openclaw"), Gateway: p.Gateway, Site: p.Site, State: state, Version: p.Version, OpenClaw: p.OpenClaw, Agents: p.Agents,
		LastContact: p.LastContact, LastHook: p.LastHook, Backlog: p.Backlog, Gaps: g.Gaps, Lost: g.Lost, Skipped: p.Skipped,
		ConversationAccess: p.ConversationAccess, LoadedByRequest: p.LoadedByRequest, NeedsReader: p.NeedsReader(),
		Mismatched: p.Mismatched(), Lacks: slices.DeleteFunc(slices.Clone(wire.AllCapabilities), p.Can),
	})
}

// CheckHeartbeat adds the problem of a monitor that refused the latest post, if refused is not nil.
func (st *Status) CheckHeartbeat(refused error) {
	if refused != nil {
		st.problem("heartbeat", "the heartbeat does not reach its monitor: "+refused.Error(),
			"check the URL of heartbeat in ledgerd.toml, and the monitor itself; the daemon keeps trying")
	}
}

func (st *Status) checkOutbox() {
	const addReceiver = `add alert = ["ntfy://ntfy.sh/your-topic"] to ledgerd.toml`
	switch st.Outbox.Reach {
	case alert.ReachNobody:
		st.problem("alerts", "alerts reach nobody", addReceiver+"; with OpenClaw, an owner in commands.ownerAllowFrom also gets them")
	case alert.ReachGateway:
		st.problem("alerts", "alerts depend on the gateway, so nobody hears if it dies", addReceiver)
	}
	for _, r := range st.Outbox.Receivers {
		switch {
		case r.LastError == "":
		case r.Pending == 0:
			st.problem("alerts", fmt.Sprintf("%s did not take its last message: %s", r.Name, r.LastError),
				"check that receiver; the daemon keeps trying")
		default:
			st.problem("alerts", fmt.Sprintf("%s undelivered to %s: %s", display.Count(r.Pending, "alert"), r.Name, r.LastError),
				"check that receiver; the daemon keeps trying")
		}
	}
}
