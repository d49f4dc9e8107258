package cli

import (
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/serve/api"
)

type forgetCmd struct {
	Name string `arg:"" help:"An agent, or a gateway's id or site, as status shows them."`
}

func (forgetCmd) Help() string {
	return "Its history stays, and it is back if it reports again.\n\n" + examples(
		"ledgerd forget 9c41d07e",
		"ledgerd forget intern",
	)
}

func (c *forgetCmd) Run(a *app) error {
	forgotten, err := post[work.Forgotten](a, "/v1/forget", api.ForgetRequest{Name: c.Name})
	if err != nil {
		return err
	}
	return a.result(forgotten, func() {
		if forgotten.Agent != "" {
			a.say("Forgot the agent %s.", forgotten.Agent)
			return
		}
		a.say("Forgot the gateway %s and its routines. What its agents owe goes to a gateway that has them.", forgotten.Gateway)
	})
}
