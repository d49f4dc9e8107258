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
	link, err := client.Post[struct{ Path, PublicURL string }](a.ctx, daemon, "/v1/signin", nil)
	if err != nil {
		return err
	}
	url := daemon.URL + link.Path
	links := struct {
		URL       string `json:"url"`
		PublicURL string `json:"publicUrl,omitempty"`
	}{URL: url, PublicURL: link.PublicURL}
	return a.result(links, func() {
		a.say("%s", url)
		if link.PublicURL != "" {
			a.note("At public_url, where alerts lead, it is %s", link.PublicURL)
		}
		a.note("This link works once, within %s.", display.Span(web.LinkLife))
		// A program that reads the output wants the link unspent.
		if c.NoBrowser || a.width == 0 {
			return
		}
		if err := browse(url); err != nil {
			a.note("Open it yourself; no browser could be started: %v", err)
		} else if link.PublicURL != "" {
			a.note("The browser here is using it. For another device, run ledgerd open --no-browser.")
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
