package cli

import (
	"os/exec"
	"runtime"
	"syscall"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/serve/web"
	"kept/ledgerd/internal/text/display"
)

type openCmd struct {
	NoBrowser bool `help:"Only print the link."`
}

func (openCmd) Help() string {
	return "The link signs one browser in. It is opened for you only when the output is a terminal.\n\n" +
		examples("ledgerd open", "ledgerd open --no-browser")
}

func (c *openCmd) Run(a *app) error {
	daemon, err := a.client()
	if err != nil {
		return err
	}
	link, err := client.Post[struct{ Path string }](a.ctx, daemon, "/v1/signin", nil)
	if err != nil {
		return err
	}
	url := daemon.URL + link.Path
	return a.result(map[string]string{"url": url}, func() {
		a.say("%s", url)
		a.note("This link works once, within %s.", display.Span(web.LinkLife))
		// A program that reads the output wants the link unspent.
		if c.NoBrowser || a.width == 0 {
			return
		}
		if err := browse(url); err != nil {
			a.note("Open it yourself; no browser could be started: %v", err)
		}
	})
}

// browse does not wait, since xdg-open may last as long as the browser does.
func browse(url string) error {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	cmd := exec.Command(opener, url)
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	return cmd.Start()
}
