package cli

import (
	"errors"
	"fmt"
	"slices"

	"kept/ledgerd/internal/coder/setup"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/service"
)

// The words that connect takes, beside the names of the coding agents.
const (
	wordOpenClaw = "openclaw"
	wordAll      = "all"
)

// coders returns the coding agents that pass a test.
func (a *app) coders(wanted func(setup.Program) bool) (programs []setup.Program) {
	for _, name := range setup.Names {
		if p, err := setup.Find(name, a.dir); err == nil && wanted(p) {
			programs = append(programs, p)
		}
	}
	return programs
}

func isInstalled(p setup.Program) bool {
	return p.Path != ""
}

// connectAll offers each program that is on PATH. One that fails keeps no other from being connected.
func (c *connectCmd) connectAll(a *app, settings *config.Config) error {
	var failures []error
	programs := a.coders(isInstalled)
	if _, found := a.openClaw(); found || programs == nil {
		failures = append(failures, c.connectOpenClaw(a, settings))
	}
	for _, p := range programs {
		a.note("")
		failures = append(failures, c.connectCoder(a, p))
	}
	return errors.Join(failures...)
}

func (c *connectCmd) connectCoder(a *app, p setup.Program) error {
	settings, err := a.config()
	if err != nil {
		return err
	}
	if !isInstalled(p) {
		return fmt.Errorf("%s is not on PATH; install %s, and run this as the user who runs it", p.Command, p.Title)
	}
	programs, err := setup.OwnPrograms()
	if err != nil {
		return err
	}
	manager := service.Find(a.ctx)
	a.listChanges(p, settings, manager)
	if !a.confirm("Go ahead?") {
		return a.result(connected{}, func() {
			a.say("%s was not changed. To connect it without being asked: ledgerd connect %s --yes", p.Title, p.Name)
		})
	}
	wiring, err := c.prepareDaemon(a, settings, manager)
	if err != nil {
		return err
	}
	hook, err := programs.CopyTo(a.dir)
	if err != nil {
		return err
	}
	a.note("Writing %s's settings…", p.Title)
	if err := p.Connect(setup.Wiring{Hook: hook, URL: wiring.URL}); err != nil {
		return err
	}
	if p.NeedsTrust() {
		if err := a.offerTrust(p); err != nil {
			return err
		}
	}
	return a.result(connected{true, wiring.URL}, func() {
		a.say("Connected. Start a new session of %s and ask for something, then: ledgerd list --all", p.Title)
		a.say("If no turn shows there: ledgerd doctor")
	})
}

func (a *app) listChanges(p setup.Program, settings *config.Config, manager service.Manager) {
	a.note("To connect Kept to the %s at %s, this will:", p.Title, p.Path)
	a.note("  - start the daemon, with its ledger in %s", a.dir)
	if manager != nil {
		a.note("  - run the daemon as your %s service, which starts by itself", manager)
	}
	for _, change := range p.Changes() {
		a.note("  - %s", change)
	}
	if settings.Coding.Reader {
		a.note("  - have each turn in an open window read by the model that wrote it, on your own login")
		a.note("    That is one more request a turn, of 1,000 to 3,500 tokens. Past 30 a day it stops at a tenth of what %s uses.", p.Title)
		a.note("    To turn it off, set reader = false under [coding] in %s.", a.dir.Path(datadir.Settings))
	}
}

// offerTrust asks a question of its own, because Codex runs a trusted hook outside its sandbox.
func (a *app) offerTrust(p setup.Program) error {
	if state := p.Inspect(a.ctx); state.Err != nil || state.Untrusted == 0 {
		return state.Err
	}
	a.note("Codex skips a hook until you trust it. A trusted hook runs outside its sandbox.")
	if a.mark == "" && a.confirm("Trust Kept's hooks?") { // an agent cannot consent for its person
		return p.Trust(a.ctx)
	}
	a.note("Until you trust them, Kept sees nothing. Codex asks at its next start: \"Hooks need review\".")
	return nil
}

func (a *app) disconnectCoder(name string) error {
	p, err := setup.Find(name, a.dir)
	if err != nil {
		return err
	}
	switch state := p.InspectHooks(); {
	case state.Elsewhere:
		return fmt.Errorf("%s is connected to another ledger than %s; give that one with --data, as it stands in %s", p.Title, a.dir, p.HooksFile)
	case state.Err == nil && state.Hooks == 0 && !p.Connected():
		return a.result(connected{}, func() { a.say("%s is not connected, so nothing was changed.", p.Title) })
	}
	others := a.coders(func(other setup.Program) bool { return other.Name != name && other.Connected() })
	stillUsed := others != nil || a.dir.Has(datadir.GatewayID)
	question := fmt.Sprintf("Remove Kept's hooks and tools from %s and %s", p.HooksFile, p.ToolsFile)
	if !stillUsed {
		question += ", stop the daemon, and remove its service if it has one"
	}
	if !a.confirm(question + "? The ledger stays.") {
		return errDeclined
	}
	if err := p.Disconnect(); err != nil {
		return err
	}
	return a.finishDisconnect(stillUsed)
}

// inspectCoders returns how Kept stands in the coding agents that have it, and in the one that was named.
func (a *app) inspectCoders(named string) (states []setup.State) {
	for _, p := range a.coders(func(p setup.Program) bool {
		hooks := p.InspectHooks()
		return p.Name == named || p.Connected() || hooks.Hooks > 0 && !hooks.Elsewhere
	}) {
		states = append(states, p.Inspect(a.ctx))
	}
	return states
}

// leadsElsewhere reports whether connect would turn a coding agent from another ledger to this one.
func (c *connectCmd) leadsElsewhere(a *app) bool {
	return a.coders(func(p setup.Program) bool {
		return slices.Contains([]string{p.Name, wordAll}, c.Program) && p.InspectHooks().Elsewhere
	}) != nil
}
