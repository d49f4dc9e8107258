// Package cli is ledgerd's commands. Results go to standard output, as tables or with --json as JSON;
// questions, progress and errors go to standard error. Nothing that an agent wrote can act on a terminal.
package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"strings"
	"syscall"
	"time"

	"github.com/alecthomas/kong"

	"kept/ledgerd/agentshell"
	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/gateway/openclaw"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// Version is set by the build.
var Version = "0.0.0-dev"

// globals is the flags that every command takes.
type globals struct {
	Data    string           `help:"The data directory (kept/ in OPENCLAW_STATE_DIR, else in ~/.openclaw)." placeholder:"DIR"`
	Profile string           `help:"OpenClaw's profile, which has a daemon of its own." env:"OPENCLAW_PROFILE" placeholder:"NAME"`
	URL     string           `help:"Call the daemon at this URL, not the data directory's." env:"KEPT_URL" placeholder:"URL"`
	Token   string           `help:"That daemon's operator token." env:"KEPT_TOKEN" placeholder:"TOKEN"`
	CA      string           `help:"Certificates to trust for it, in PEM." env:"KEPT_CA" placeholder:"FILE" name:"ca"`
	JSON    bool             `help:"Print JSON."`
	Yes     bool             `help:"Do not ask." short:"y"`
	Version kong.VersionFlag `help:"Print the version."`
}

type commands struct {
	globals

	Status   statusCmd   `cmd:"" group:"See" help:"Show the daemon's health, its gateways and its outbox."`
	Report   reportCmd   `cmd:"" group:"See" help:"Say what was promised, kept and broken, and what is waiting."`
	List     listCmd     `cmd:"" group:"See" help:"List commitments: the live ones, or those that the flags choose."`
	Show     showCmd     `cmd:"" group:"See" help:"Tell a commitment's story."`
	Routines routinesCmd `cmd:"" group:"See" help:"List the recurring scheduled jobs, with their last runs."`
	Spend    spendCmd    `cmd:"" group:"See" help:"Show what agents have used, and how their budgets stand."`
	Log      logCmd      `cmd:"" group:"See" help:"Print the ledger's entries."`
	Open     openCmd     `cmd:"" group:"See" help:"Open the dashboard, with a one-time link."`

	Ask     askCmd     `cmd:"" group:"Act" help:"Give work to an agent or a queue."`
	Answer  answerCmd  `cmd:"" group:"Act" help:"Answer an agent's question or escalation, and wake it."`
	Done    actCmd     `cmd:"" group:"Act" help:"Mark a commitment done."`
	Cancel  actCmd     `cmd:"" group:"Act" help:"Withdraw a commitment."`
	Extend  extendCmd  `cmd:"" group:"Act" help:"Move a commitment's deadline."`
	Assign  assignCmd  `cmd:"" group:"Act" help:"Give a commitment to another agent or a queue."`
	Approve actCmd     `cmd:"" group:"Act" help:"Approve the done that waits at a gate."`
	Deny    actCmd     `cmd:"" group:"Act" help:"Deny it, and give the work back."`
	Dismiss dismissCmd `cmd:"" group:"Act" help:"Mark expired or doubtful work as dealt with."`
	Pause   pauseCmd   `cmd:"" group:"Act" help:"Hold wake-ups and alerts until a time."`
	Resume  resumeCmd  `cmd:"" group:"Act" help:"End the pause now."`

	Receipt receiptCmd `cmd:"" group:"Prove" help:"Print a commitment's receipt, which anyone can verify."`
	Verify  verifyCmd  `cmd:"" group:"Prove" help:"Check a receipt, an export or the whole ledger."`
	Export  exportCmd  `cmd:"" group:"Prove" help:"Print the whole ledger as JSON Lines, or its commitments as CSV."`
	Match   matchCmd   `cmd:"" group:"Prove" help:"Tell whether a text is the prompt, arguments or result that an entry saw."`
	Erase   eraseCmd   `cmd:"" group:"Prove" help:"Destroy a commitment's texts. Every proof still holds."`

	Connect    connectCmd    `cmd:"" group:"Run" help:"Wire Kept into your OpenClaw, Claude Code or Codex."`
	Disconnect disconnectCmd `cmd:"" group:"Run" help:"Take it out again, and keep the ledger."`
	Doctor     doctorCmd     `cmd:"" group:"Run" help:"Find what is wrong, and say the cure."`
	Serve      serveCmd      `cmd:"" group:"Run" help:"Run the daemon in the foreground."`
	Start      startCmd      `cmd:"" group:"Run" help:"Run it in the background, unless it already runs."`
	Stop       stopCmd       `cmd:"" group:"Run" help:"End it."`
	Backup     backupCmd     `cmd:"" group:"Run" help:"Save the ledger, its keys and its settings to one file."`
	Restore    restoreCmd    `cmd:"" group:"Run" help:"Put a backup in place."`
	Rebuild    rebuildCmd    `cmd:"" group:"Run" help:"Make the views anew from the log."`
	Prune      pruneCmd      `cmd:"" group:"Run" help:"Remove old turns and give their room back. Totals and proofs stay."`
	Token      tokenCmd      `cmd:"" group:"Run" help:"Create, list and revoke the tokens of a fleet's gateways."`
	Forget     forgetCmd     `cmd:"" group:"Run" help:"Retire a gateway or an agent."`
	Migrate    migrateCmd    `cmd:"" group:"Run" help:"Move the embedded ledger to PostgreSQL."`
	Fixtures   fixturesCmd   `cmd:"" group:"Run" help:"Work with captured hook shapes."`
}

// errSaid is a failure that the command has already reported in its own way.
var errSaid = errors.New("failed")

// Main runs the command in os.Args, and returns the exit status: 0, 1 for a failure, 2 for a mistyped command,
// 3 for a check that lacked room.
func Main() int {
	var all commands
	parser := kong.Must(&all, kong.Name("ledgerd"), helpValues(),
		kong.Description("Kept holds OpenClaw agents, Claude Code and Codex to their word. Begin with: ledgerd connect"),
		kong.ConfigureHelp(kong.HelpOptions{Compact: true, FlagsLast: true, WrapUpperBound: 100}))
	args := os.Args[1:]
	if len(args) == 0 || args[0] == "help" {
		args = append(args[min(1, len(args)):], "--help")
	}
	parsed, err := parser.Parse(args)
	if err != nil {
		complain(fmt.Errorf("%w; see ledgerd --help", err))
		return 2
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C is not waited on
	a := &app{globals: all.globals, ctx: ctx, command: parsed.Selected().Name, terminal: newTerminal(), mark: agentshell.Mark(os.Environ())}
	if err = errors.Join(a.run(parsed, &all), a.out.Flush()); err == nil {
		return 0
	}
	if !errors.Is(err, errSaid) {
		complain(err)
	}
	if errors.Is(err, proof.ErrUnfinished) {
		return 3
	}
	return 1
}

func complain(err error) {
	for line := range strings.SplitSeq("ledgerd: "+err.Error(), "\n") {
		fmt.Fprintln(os.Stderr, display.Line(line))
	}
}

// app is what a command works with.
type app struct {
	globals
	terminal
	ctx     context.Context //nolint:containedctx // it lasts exactly as long as the command
	dir     datadir.Dir
	command string
	mark    string // what shows that this is an agent's shell; empty in a person's
}

func (a *app) run(parsed *kong.Context, all *commands) (err error) {
	if a.dir, err = datadir.At(cmp.Or(a.Data, profileDir(a.Profile))); err != nil {
		return err
	}
	if err := a.checkRights(parsed.Selected(), all); err != nil {
		return err
	}
	return parsed.Run(a)
}

func (a *app) client() (*client.Client, error) {
	return client.New(client.Target{Dir: a.dir, URL: a.URL, Token: a.Token, CA: a.CA})
}

func (a *app) openClaw() (gateway openclaw.CLI, found bool) {
	gateway, found = openclaw.Find(a.Profile)
	gateway.Saved = func(path string) {
		a.note("OpenClaw drops comments from a file that it writes. Yours are in %s.", path)
	}
	return gateway, found
}

// now is the present in the daemon's time zone. If the daemon does not answer, the command's own request says why.
func (a *app) now() time.Time {
	zone, err := get[report.Zone](a, "/v1/timezone")
	if err != nil {
		return time.Now()
	}
	return zone.In(time.Now())
}

func (a *app) config() (*config.Config, error) {
	return config.Load(a.dir.Path(datadir.Settings), config.Settings{})
}

// result prints v with --json, and otherwise calls forPeople.
func (a *app) result(v any, forPeople func()) error {
	if a.JSON {
		return a.printJSON(v)
	}
	forPeople()
	return nil
}

func get[T any](a *app, path string) (out T, err error) {
	c, err := a.client()
	if err != nil {
		return out, err
	}
	return client.Get[T](a.ctx, c, path)
}

func post[T any](a *app, path string, in any) (out T, err error) {
	c, err := a.client()
	if err != nil {
		return out, err
	}
	return client.Post[T](a.ctx, c, path, in)
}

// examples formats a command's examples for its help.
func examples(lines ...string) string {
	return "Examples:\n\n\t" + strings.Join(lines, "\n\t")
}

// helpValues fills in the ${names} in the help of commands and flags.
func helpValues() kong.Vars {
	return kong.Vars{"version": "ledgerd " + Version, "origins": strings.Join(commitment.Origins(), ", ")}
}
