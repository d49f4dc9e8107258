package cli

import (
	"cmp"
	"fmt"
	"iter"
	"path"
	"strconv"
	"time"

	"kept/ledgerd/internal/cli/client"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

type listCmd struct {
	All     bool   `help:"Closed ones too." short:"a"`
	State   string `help:"Only in this state, or overdue, checking, gated, escalated, waiting, job, blocked, or review: expired or doubtful, and not dealt with." placeholder:"STATE"`
	Verdict string `help:"Only with this verdict: backed, doubtful, unbacked or unknown." placeholder:"VERDICT"`
	Origin  string `help:"Only of this origin: ${origins}." placeholder:"ORIGIN"`
	Search  string `help:"Only with all of these words in the task, notes or outcome; closed ones too." placeholder:"WORDS"`
	filter
}

func (listCmd) Help() string {
	return "Newest first. A table shows 50 unless --all or --limit says otherwise. Times are those of opening.\n\n" +
		examples("ledgerd list --state overdue", "ledgerd list --verdict doubtful --since yesterday", "ledgerd list --search invoice --agent main --json")
}

func (c *listCmd) Run(a *app) error {
	if c.Limit == 0 && !c.All && !a.JSON {
		c.Limit = report.DefaultLimit
	}
	if a.JSON {
		return c.printJSON(a)
	}
	rows, now := [][]string{{"ID", "AGENT", "STATE", "WHEN", "VERDICT", "TASK"}}, time.Now()
	more := false
	for r, err := range c.commitments(a, &more) {
		if err != nil {
			return err
		}
		rows = append(rows, []string{display.ShortID(r.ID), agentAndFolder(r), standing(r), timing(r, now), cmp.Or(verdict(r), "-"), display.Cut(r.Task, 200)})
	}
	switch {
	case len(rows) > 1:
		a.table(rows, true)
	case c.All || c.State+c.Verdict+c.Origin+c.Search+c.Agent+c.Since+c.Until != "":
		a.say("No commitment matches.")
	default:
		a.say("Nothing is owed. To see what is closed: ledgerd list --all")
	}
	if more {
		a.note("There are more than these %d; --limit shows them.", c.Limit)
	}
	return nil
}

// printJSON writes the array as it arrives, since it may be of any length.
func (c *listCmd) printJSON(a *app) error {
	separator := "["
	for r, err := range c.commitments(a, new(bool)) {
		if err != nil {
			return err
		}
		_, _ = a.out.WriteString(separator)
		if err := a.printJSON(r); err != nil {
			return err
		}
		separator = ","
	}
	if separator == "[" {
		_, _ = a.out.WriteString(separator)
	}
	a.say("]")
	return nil
}

// commitments yields what the flags choose, page after page, and sets more if the limit left some out.
func (c *listCmd) commitments(a *app, more *bool) iter.Seq2[report.Commitment, error] {
	return func(yield func(report.Commitment, error) bool) {
		daemon, clientErr := a.client()
		q, err := c.query(a.now())
		err = cmp.Or(err, clientErr)
		for page, shown := (report.Page{}), 0; err == nil; {
			q["all"], q["state"], q["verdict"] = []string{strconv.FormatBool(c.All)}, []string{c.State}, []string{c.Verdict}
			q["origin"], q["search"] = []string{c.Origin}, []string{c.Search}
			q.Set("before", strconv.FormatInt(page.Next, 10))
			q.Set("limit", strconv.Itoa(pageLimit(c.Limit, shown)))
			page, err = client.Get[report.Page](a.ctx, daemon, "/v1/commitments?"+q.Encode())
			for _, r := range page.Commitments {
				if !yield(r, nil) {
					return
				}
			}
			shown += len(page.Commitments)
			if *more = page.Next != 0; err == nil && (!*more || shown == c.Limit) {
				return
			}
		}
		yield(report.Commitment{}, err)
	}
}

// pageLimit is the size of the next page. A limit of 0 is none.
func pageLimit(limit, shown int) int {
	if limit == 0 {
		return report.MaxList
	}
	return limit - shown
}

// standing is the state, and what else a person should know at a glance.
func standing(r report.Commitment) string {
	state := string(r.State)
	switch {
	case r.Status != "":
		return fmt.Sprintf("%s (%s)", r.Status, state)
	case r.ResolvedLate:
		return state + " (resolved late)"
	case r.Dismissed:
		return state + " (dealt with)"
	case r.Delivered != nil && !*r.Delivered:
		return state + " (not delivered)"
	case r.Unconfirmed:
		return state + " (not confirmed)"
	case r.Late && r.Verdict != "":
		return state + " (late)"
	case r.KeptAfterWake:
		return state + " (when woken)"
	}
	return state
}

func timing(r report.Commitment, now time.Time) string {
	if r.ClockStopped != "" {
		return "clock stopped"
	}
	if r.ClosedAt.IsZero() {
		return "due " + display.Relative(r.Deadline, now)
	}
	return display.Relative(r.ClosedAt, now)
}

func verdict(r report.Commitment) string {
	if r.Evidence == nil {
		return ""
	}
	return wording.Verdict(r.Evidence)
}

// agentAndFolder is "main", or "codex in shop" for a coding agent's session in /home/ann/shop.
func agentAndFolder(r report.Commitment) string {
	if r.Folder == "" {
		return r.Obligor
	}
	return r.Obligor + " in " + display.Cut(path.Base(r.Folder), 40)
}
