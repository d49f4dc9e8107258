package cli

import (
	"time"

	"kept/ledgerd/internal/serve/access"
	"kept/ledgerd/internal/serve/api"
)

type tokenCmd struct {
	Create tokenCreateCmd `cmd:"" help:"Make a gateway's token, and print it once."`
	List   tokenListCmd   `cmd:"" default:"1" help:"List the gateways that have a token."`
	Revoke tokenRevokeCmd `cmd:"" help:"End a gateway's token, at once and on every daemon."`
}

type tokenCreateCmd struct {
	Name string `arg:"" help:"The gateway's name. Others call its agents AGENT@NAME."`
}

func (tokenCreateCmd) Help() string {
	return "Only a ledger with several gateways needs these.\n\n" + examples("ledgerd token create office > office.token")
}

func (c *tokenCreateCmd) Run(a *app) error {
	token, err := post[access.Token](a, "/v1/tokens", api.TokenRequest{Name: c.Name})
	if err != nil {
		return err
	}
	return a.result(token, func() {
		a.say("%s", token.Secret)
		a.note("It is not shown again. Give it to that gateway's plugin and MCP entry; its agent main is then main@%s.", token.Name)
	})
}

type tokenListCmd struct{}

func (tokenListCmd) Run(a *app) error {
	tokens, err := get[[]access.Token](a, "/v1/tokens")
	if err != nil {
		return err
	}
	return a.result(tokens, func() {
		if len(tokens) == 0 {
			a.say("No gateway has a token of its own. To make one: ledgerd token create NAME")
			return
		}
		rows, zone := [][]string{{"NAME", "CREATED"}}, a.now().Location()
		for _, t := range tokens {
			rows = append(rows, []string{t.Name, t.Created.In(zone).Format(time.DateTime)})
		}
		a.table(rows, false)
	})
}

type tokenRevokeCmd struct {
	Name string `arg:"" help:"The gateway's name."`
}

func (c *tokenRevokeCmd) Run(a *app) error {
	token, err := post[access.Token](a, "/v1/tokens/revoke", api.TokenRequest{Name: c.Name})
	if err != nil {
		return err
	}
	return a.result(token, func() {
		a.say("Revoked the token of %s. What its agents owe stays owed; a new token of that name takes it up.", token.Name)
	})
}
