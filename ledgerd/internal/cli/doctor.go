package cli

import (
	"errors"
	"fmt"
	"net/http"
	"os"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/cli/doctor"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/datadir"
	"kept/ledgerd/internal/daemon/service"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/watch/alert"
)

type doctorCmd struct {
	Program string `arg:"" optional:"" default:"all" enum:"claude-code,codex,all" help:"Also check claude-code or codex if it is not connected."`
}

func (doctorCmd) Help() string {
	return "It checks each link from an agent's turn to your phone, and sends each receiver of alerts a test message. It exits 1 if one is broken."
}

func (c *doctorCmd) Run(a *app) error {
	_, done := progress("Checking")
	findings := doctor.Diagnose(a.gatherFacts(c.Program))
	done()
	err := a.result(findings, func() {
		var rows [][]string
		for _, f := range findings {
			rows = append(rows, []string{string(f.Level), f.Check, f.Detail})
			if f.Cure != "" {
				rows = append(rows, []string{"", "", "Cure: " + f.Cure})
			}
		}
		a.table(rows, false)
	})
	if doctor.Failures(findings) > 0 {
		return errors.Join(err, errSaid)
	}
	return err
}

func (a *app) gatherFacts(program string) doctor.Facts {
	f := doctor.Facts{Version: Version, Remote: a.URL != ""}
	if gateway, found := a.openClaw(); found {
		state, err := gateway.Inspect(a.ctx)
		f.OpenClaw, f.OpenClawErr = &state, err
	}
	if f.Status, f.StatusErr = get[report.Status](a, "/v1/status"); f.StatusErr == nil {
		f.Receivers, f.StatusErr = post[[]alert.Receiver](a, "/v1/alerts/test", nil)
	}
	if a.URL == "" {
		f.Config, f.ConfigErr = config.LoadToServe(a.dir.Path(datadir.Settings), config.Settings{})
		f.Tokens = []doctor.Token{a.examineToken(datadir.AgentToken), a.examineToken(datadir.OperatorToken)}
		f.Service, f.Coders = a.examineService(), a.inspectCoders(program)
	}
	return f
}

func (a *app) examineService() (found doctor.Service) {
	address, _ := a.dir.Address() // that the daemon is down is a finding of its own
	found.UsersOwn = !address.Managed
	manager := service.Find(a.ctx)
	if manager == nil {
		return found
	}
	found.Manager = manager.String()
	if s := service.Installed(a.dir); s != nil && s.PID(a.ctx) == address.PID {
		found.Name, found.EndsAtLogout = s.Name, manager.EndsAtLogout(a.ctx)
	}
	return found
}

func (a *app) examineToken(name string) doctor.Token {
	token := doctor.Token{Path: a.dir.Path(name)}
	info, err := os.Stat(token.Path)
	if token.Err = err; err != nil {
		return token
	}
	token.Mode = info.Mode()
	text, err := a.dir.Read(name)
	if token.Err = err; err != nil {
		return token
	}
	daemon, err := client.New(client.Target{Dir: a.dir, Token: text})
	if err != nil { // that the daemon is down is a finding of its own
		return token
	}
	if answer, err := daemon.Open(a.ctx, http.MethodHead, "/metrics", nil); err != nil {
		token.Err = fmt.Errorf("the running daemon does not take %s", token.Path)
	} else {
		token.Err = answer.Close()
	}
	return token
}
