package cli

import (
	"errors"

	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

type reportCmd struct {
	Since string `help:"From this time on: 7d, yesterday or 2027-03-11." default:"1d" placeholder:"WHEN"`
}

func (c *reportCmd) Run(a *app) error {
	now := a.now()
	q, err := filter{Since: c.Since}.query(now)
	if err != nil {
		return err
	}
	r, err := get[wording.Day](a, "/v1/report?"+q.Encode())
	if err != nil {
		return err
	}
	r.Since = r.Since.In(now.Location())
	return a.result(r, func() {
		for _, line := range r.Lines() {
			a.say("%s", line)
		}
	})
}

type pauseCmd struct {
	When []string `arg:"" help:"When it ends."`
}

func (pauseCmd) Help() string {
	return "Nothing expires meanwhile, and one message sums up. Reminders for an exact time still come.\n\n" +
		examples("ledgerd pause 2h", "ledgerd pause monday 9am")
}

func (c *pauseCmd) Run(a *app) error {
	p, err := post[work.Paused](a, "/v1/pause", work.Order{Due: words(c.When)})
	if err != nil {
		return err
	}
	return a.result(p, func() { a.reply(wording.Paused(p.Until, a.now())) })
}

type resumeCmd struct{}

func (resumeCmd) Run(a *app) error {
	r, err := post[map[string]bool](a, "/v1/resume", nil)
	if err != nil {
		return err
	}
	return a.result(r, func() { a.reply(wording.Resumed(r["resumed"])) })
}

type dismissCmd struct {
	IDs []string `arg:"" optional:"" name:"id" help:"Commitments, as ledgerd list --state review shows them."`
	All bool     `help:"All of those."`
}

func (c *dismissCmd) Validate() error {
	if c.All == (len(c.IDs) > 0) {
		return errors.New("give ids, or --all")
	}
	return nil
}

func (c *dismissCmd) Run(a *app) error {
	if c.All {
		r, err := post[map[string]int](a, "/v1/dismiss", nil)
		if err != nil {
			return err
		}
		return a.result(r, func() { a.say("Dismissed %s.", display.Count(r["dismissed"], "commitment")) })
	}
	var errs []error
	for _, id := range c.IDs {
		errs = append(errs, a.order(idArg{ID: id}.path("dismiss"), work.Order{}))
	}
	return errors.Join(errs...)
}
