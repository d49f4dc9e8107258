package cli

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/google/renameio/v2"

	"kept/guest/when"
	"kept/ledgerd/internal/core/prune"
	"kept/ledgerd/internal/daemon/config"
	"kept/ledgerd/internal/daemon/durable"
	"kept/ledgerd/internal/ledger/proof"
	"kept/ledgerd/internal/serve/api"
	"kept/ledgerd/internal/text/display"
)

type pruneCmd struct {
	Before  string `help:"Remove the turns that ended before this time: 400d or 2027-03-01." required:"" placeholder:"WHEN"`
	DryRun  bool   `help:"Only list what would go."`
	Archive string `help:"First save what goes to this new file, which verify accepts." placeholder:"FILE"`
}

func (pruneCmd) Help() string {
	return "Promises stay, with the turns that they cite. Spending and the score keep their totals, and every receipt and " +
		"checkpoint still verifies. The daemon goes on running.\n\n" +
		examples("ledgerd prune --before 400d --dry-run", "ledgerd prune --before 2027-01-01 --archive 2026.jsonl")
}

// pruned is the result of prune.
type pruned struct {
	prune.Summary
	DryRun  bool   `json:"dryRun"`
	Archive string `json:"archive,omitempty"`
}

func (c *pruneCmd) Run(a *app) error {
	now := a.now()
	before, err := when.Past(c.Before, now, false)
	if err := cmp.Or(err, config.CheckAge(c.Before)); err != nil {
		return fmt.Errorf("--before: %w", err)
	}
	if _, err := os.Lstat(c.Archive); err == nil {
		return fmt.Errorf("--archive: %s exists, and may be the only copy of turns that are gone; name a new file", c.Archive)
	}
	plan, err := a.prune("Searching", api.PruneRequest{Scope: prune.Scope{Before: before}, DryRun: true})
	if err != nil {
		return err
	}
	if !a.JSON {
		a.printPlan(plan, now.Location())
	}
	if c.DryRun {
		return a.result(pruned{Summary: plan, DryRun: true}, func() {})
	}
	if plan.Turns > 0 && !a.confirm(fmt.Sprintf("Remove %s and their texts, for good?", display.Count(plan.Turns, "turn"))) {
		return errDeclined
	}
	var result pruned
	if plan.Turns > 0 && c.Archive != "" {
		if err := a.saveArchive(c.Archive, plan.Scope); err != nil {
			return fmt.Errorf("the archive was not saved, so nothing was removed: %w", err)
		}
		result.Archive = c.Archive
	}
	// With no turn to remove, this still finishes a prune that was cut short.
	if result.Summary, err = a.prune("Pruning", api.PruneRequest{Scope: plan.Scope}); err != nil {
		return err
	}
	return a.result(result, func() { a.printPruned(result) })
}

func (a *app) printPlan(plan prune.Summary, zone *time.Location) {
	const layout = "2006-01-02 15:04"
	if plan.Turns == 0 {
		a.say("No turn from before %s can go.", plan.Before.In(zone).Format(layout))
	} else {
		a.say("These turns from before %s would go:", plan.Before.In(zone).Format(layout))
		rows := [][]string{{"AGENT", "TURNS", "WITH WORK", "ENTRIES", "FROM", "TO"}}
		for _, agent := range slices.Sorted(maps.Keys(plan.Agents)) {
			of := plan.Agents[agent]
			rows = append(rows, []string{
				agent, display.Number(int64(of.Turns)), display.Number(int64(of.Commitments)), display.Number(of.Entries),
				of.From.In(zone).Format(layout), of.To.In(zone).Format(layout),
			})
		}
		a.table(rows, false)
	}
	if plan.Staying > 0 {
		a.say("Staying, since a commitment, a job, an alert or the inbox needs them: %s.", display.Count(plan.Staying, "old turn"))
	}
}

func (a *app) printPruned(p pruned) {
	if p.Turns > 0 {
		a.say("Removed %s, which had %s. Spending and the score are unchanged.", display.Count(p.Turns, "turn"), display.Count(p.Entries, "entry"))
	}
	if p.Archive != "" {
		a.say("They are in %s, with their texts. To check it: ledgerd verify %[1]s", p.Archive)
	}
}

func (a *app) prune(doing string, request api.PruneRequest) (summary prune.Summary, err error) {
	c, err := a.client()
	if err != nil {
		return summary, err
	}
	show, done := percent(doing)
	defer done()
	body, err := c.Open(a.ctx, http.MethodPost, "/v1/prune", request)
	if err != nil {
		return summary, err
	}
	defer body.Close()
	for lines := json.NewDecoder(body); ; {
		var line api.PruneLine
		switch err := lines.Decode(&line); {
		case err != nil:
			return summary, fmt.Errorf("the prune was cut short, which leaves the ledger whole; run it again for the rest: %w", err)
		case line.Error != "":
			return summary, errors.New(line.Error)
		case line.Summary != nil:
			return *line.Summary, nil
		}
		show(line.Progress)
	}
}

// saveArchive returns once the file is on disk, and has been read back and verified.
func (a *app) saveArchive(name string, scope prune.Scope) error {
	key, err := a.publicKey()
	if err != nil {
		return err
	}
	file, err := renameio.NewPendingFile(name, renameio.WithTempDir(filepath.Dir(name)), renameio.WithPermissions(0o600))
	if err != nil {
		return err
	}
	defer file.Cleanup() //nolint:errcheck // there is nothing to clean up after a success
	show, done := progress("Archiving")
	defer done()
	q := url.Values{"before": {scope.Before.Format(time.RFC3339Nano)}, "through": {strconv.FormatInt(scope.Through, 10)}}
	size, err := a.download("/v1/archive?"+q.Encode(), file, show)
	if err != nil {
		return err
	}
	if _, err := proof.VerifyFile(io.NewSectionReader(file, 0, size), key, nil); err != nil {
		return err
	}
	if err := file.CloseAtomicallyReplace(); err != nil {
		return err
	}
	return durable.Sync(filepath.Dir(name))
}
