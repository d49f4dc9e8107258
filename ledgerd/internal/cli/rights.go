package cli

import (
	"cmp"
	"fmt"
	"reflect"
	"strings"

	"github.com/alecthomas/kong"

	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/text/display"
)

// An agent's shell can read the operator's token, so the CLI itself holds an agent to an agent's rights. It decides
// no gate, erases nothing, gets no token, sees no task's words and does not weaken its own oversight.

// limit returns the part of a command that is the operator's, such as "with --accept-loss", if that part was given.
type limit func(*commands, *app) (part string, err error)

// agentCommands is all that an agent may run. A nil limit allows the whole command.
var agentCommands = map[string]limit{
	"status": nil, "doctor": nil, "verify": nil, "fixtures intake": nil,
	"spend show": limitSpend, "start": limitStart, "serve": limitServe, "connect": limitConnect,
}

// operatorCommands has each other command, with what a person types in their chat to do the same, if they can.
var operatorCommands = map[string]string{
	"report": "/kept today", "list": "/kept", "show": "/kept show", "routines": "/kept routines", "log": "", "open": "",

	"ask": "/kept ask", "done": "/kept done", "cancel": "/kept cancel", "extend": "/kept extend", "assign": "",
	"approve": "/kept approve", "deny": "/kept deny", "dismiss": "/kept dismiss", "pause": "/kept pause", "resume": "/kept resume",
	"answer": "/kept answer", "spend allow": "/kept allow",

	"receipt": "", "export": "", "match": "", "erase": "",

	"disconnect": "", "stop": "", "backup": "", "restore": "", "rebuild": "", "prune": "", "forget": "", "migrate": "",
	"token create": "", "token list": "", "token revoke": "",
}

// checkRights refuses, in an agent's shell, whatever is not in [agentCommands].
func (a *app) checkRights(command *kong.Node, all *commands) error {
	if a.mark == "" {
		return nil
	}
	name := fullName(command)
	refused := "`ledgerd " + name + "`"
	if limit, allowed := agentCommands[name]; allowed {
		if limit == nil {
			return nil
		}
		part, err := limit(all, a)
		if part == "" {
			return err
		}
		refused += " " + part
	}
	where := "run it in a terminal of their own"
	if inChat := operatorCommands[name]; inChat != "" {
		where = fmt.Sprintf("type %s in their chat, use the dashboard, or %s", inChat, where)
	}
	return fmt.Errorf("%s is for the operator, and this is an agent's shell: it has %s.\nNothing was done. Ask the person to %s",
		refused, display.Cut(a.mark, 80), where)
}

// fullName is, for example, "token create".
func fullName(command *kong.Node) string {
	if command.Type == kong.ApplicationNode {
		return ""
	}
	return strings.TrimSpace(fullName(command.Parent) + " " + command.Name)
}

// A routine's name is a task's words.
func limitSpend(all *commands, _ *app) (string, error) {
	if all.Spend.Show.By == "routine" {
		return "with --by routine", nil
	}
	return "", nil
}

func limitStart(all *commands, _ *app) (string, error) {
	if all.Start.AcceptLoss {
		return "with --accept-loss", nil
	}
	return "", nil
}

func limitServe(all *commands, a *app) (string, error) {
	switch {
	case all.Serve.AcceptLoss:
		return "with --accept-loss", nil
	case a.inUse() && !reflect.ValueOf(all.Serve.Settings).IsZero():
		return "with a setting as a flag", nil
	}
	return "", nil
}

// An agent may install, repair and upgrade Kept. It may not point the gateway at another ledger, which has no gates.
func limitConnect(all *commands, a *app) (string, error) {
	if c := all.Connect; a.inUse() && (c.Alert != "" || c.Reader || c.Excerpts) {
		return "with --alert, --reader or --excerpts", nil
	}
	if all.Connect.leadsElsewhere(a) {
		return "to another ledger than the hooks lead to", nil
	}
	gateway, found := a.openClaw()
	if !found || all.Connect.Program != wordOpenClaw && all.Connect.Program != wordAll {
		return "", nil
	}
	root, connected, err := gateway.LedgerRoot(a.ctx)
	if !connected {
		return "", err
	}
	current, err := datadir.At(cmp.Or(root, profileDir(a.Profile)))
	if err == nil && current != a.dir {
		return "to another ledger than " + string(current), nil
	}
	return "", err
}

// inUse reports whether a daemon has ever served the data directory. Until then an agent may choose its settings,
// as when it installs Kept for its person, or tries a build in a clone.
func (a *app) inUse() bool {
	return a.dir.Has(datadir.OperatorToken)
}
