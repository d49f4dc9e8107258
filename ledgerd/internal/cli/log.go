package cli

import (
	"cmp"
	"strconv"
	"time"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

type logCmd struct {
	All    bool   `help:"From the first entry, not only the latest 50." short:"a"`
	After  int64  `help:"From the entry after this one." placeholder:"SEQ"`
	Follow bool   `help:"Go on printing entries as they are written." short:"f"`
	Kind   string `help:"Only this kind, such as commitment.expired, or its first word." placeholder:"KIND"`
	filter
}

func (logCmd) Help() string {
	return "Oldest first. With --json, one entry a line.\n\n" +
		examples("ledgerd log --follow", "ledgerd log --kind tool --agent main --since 1h", "ledgerd log --all --json")
}

func (c *logCmd) Run(a *app) error {
	daemon, clientErr := a.client()
	now := a.now()
	q, err := c.query(now)
	if err := cmp.Or(err, clientErr); err != nil {
		return err
	}
	q.Set("kind", c.Kind)
	tail := !c.All && c.After == 0 && c.Since == ""
	if tail {
		c.Limit = cmp.Or(c.Limit, report.DefaultLimit)
	}
	for after, shown := c.After, 0; ; tail = false {
		q.Set("after", strconv.FormatInt(after, 10))
		q.Set("tail", strconv.FormatBool(tail))
		q.Set("wait", strconv.FormatBool(c.Follow && !tail))
		q.Set("limit", strconv.Itoa(pageLimit(c.Limit, shown)))
		page, err := client.Get[report.LogPage](a.ctx, daemon, "/v1/log?"+q.Encode())
		if c.Follow && a.ctx.Err() != nil {
			return nil
		}
		if err != nil {
			return err
		}
		if err := a.printLines(page.Entries, now.Location()); err != nil {
			return err
		}
		after, shown = page.Through, shown+len(page.Entries)
		switch {
		case c.Follow:
			c.Limit = 0
		case !page.More || shown == c.Limit:
			return nil
		}
	}
}

func (a *app) printLines(lines []report.Line, zone *time.Location) error {
	for _, line := range lines {
		err := a.result(line, func() {
			row := stepRow(line, zone)
			a.say("%6s  %s  %-23s  %-8s  %s", row[0], row[1], line.Kind, display.ShortID(cmp.Or(line.Commitment, line.Turn)), row[2])
		})
		if err != nil {
			return err
		}
	}
	return a.out.Flush()
}
