package cli

import (
	"errors"
	"strings"
	"time"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

type askCmd struct {
	Agent string   `arg:"" optional:"" help:"An agent, or a queue."`
	Text  []string `arg:"" optional:"" help:"The work."`
	Again string   `help:"Ask again for this closed commitment, of its holder and in its words unless others are given. A case that stalled there goes on." placeholder:"ID"`
	Due   string   `help:"When it is due, such as 2h or 'tomorrow 9am' (the ttl, or what the queue allows)." placeholder:"WHEN"`
}

func (askCmd) Help() string {
	return examples(`ledgerd ask main "check the backups" --due 2h`, `ledgerd ask general "sort the inbox"`, "ledgerd ask --again 3f2a9c1e")
}

func (c *askCmd) Validate() error {
	if c.Again == "" && len(c.Text) == 0 {
		return errors.New(`expected "<agent> <text> ...", or --again`)
	}
	return nil
}

func (c *askCmd) Run(a *app) error {
	return a.order("/v1/commitments", work.Order{To: c.Agent, Text: words(c.Text), Due: c.Due, Again: strings.TrimSpace(c.Again)})
}

// actCmd is done, cancel, approve and deny.
type actCmd struct {
	idArg
	Text []string `arg:"" optional:"" help:"The outcome or the reason."`
}

func (actCmd) Help() string {
	return "A gate is named by its own id or its commitment's.\n\n" +
		examples(`ledgerd done 3f2a9c1e "I sent it myself"`, "ledgerd cancel 3f2a9c1e", "ledgerd approve 7b41d0aa", `ledgerd deny 7b41d0aa "wrong account"`)
}

func (c *actCmd) Run(a *app) error {
	return a.order(c.path(a.command), work.Order{Text: words(c.Text)})
}

type answerCmd struct {
	idArg
	Text []string `arg:"" help:"What the agent is told."`
}

func (answerCmd) Help() string {
	return examples(`ledgerd answer 3f2a9c1e "Thai, at eight"`)
}

func (c *answerCmd) Run(a *app) error {
	return a.order(c.path("answer"), work.Order{Text: words(c.Text)})
}

type extendCmd struct {
	idArg
	When []string `arg:"" optional:"" help:"The new deadline. A duration counts from now."`
	Due  string   `help:"The same, as ask takes it." placeholder:"WHEN"`
}

func (extendCmd) Help() string {
	return examples("ledgerd extend 3f2a9c1e 2h", "ledgerd extend 3f2a9c1e tomorrow 9am")
}

func (c *extendCmd) Run(a *app) error {
	return a.order(c.path("extend"), work.Order{Due: words(append(c.When, c.Due))})
}

type assignCmd struct {
	idArg
	Agent  string   `arg:"" help:"An agent, or a queue."`
	Reason []string `arg:"" optional:"" help:"What it needs to know."`
}

func (assignCmd) Help() string {
	return examples(`ledgerd assign 3f2a9c1e research "main has no access"`)
}

func (c *assignCmd) Run(a *app) error {
	return a.order(c.path("assign"), work.Order{To: c.Agent, Text: words(c.Reason)})
}

// words lets a text be typed without quotes.
func words(args []string) string {
	return strings.TrimSpace(strings.Join(args, " "))
}

func (a *app) order(path string, order work.Order) error {
	r, err := post[report.Commitment](a, path, order)
	if err != nil {
		return err
	}
	return a.result(r, func() {
		a.say("%s  %s, held by %s, %s: %s", r.ID, standing(r), r.Obligor, timing(r, time.Now()), display.Quote(r.Task, 80))
	})
}

func (a *app) reply(m wording.Message) {
	for line := range strings.Lines(wording.Terminal.Write(m)) {
		a.say("%s", strings.TrimSpace(line))
	}
}
