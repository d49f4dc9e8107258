package main

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"time"

	"kept/host/testbed"
)

// years compares a household that has used Kept for ten years with one that has for one, and then prunes nine of the ten.
// KEPT_YEAR is the days of a year, for a quick run.
func years(t testbed.T) {
	year, err := strconv.Atoi(cmp.Or(os.Getenv("KEPT_YEAR"), "365"))
	testbed.Check(t, err)
	one, ten := household(t, year), household(t, 10*year)

	month := "/v1/spend?by=routine&since=" + url.QueryEscape(time.Now().AddDate(0, 0, -min(30, year)).Format(time.RFC3339))
	for _, request := range [][2]string{
		{"the day's report", "/v1/report"}, {"a budget's check", "/v1/budgets"},
		{"the inbox", "/v1/commitments?state=review"}, {"a month's spend", month},
	} {
		p50 := alternate(300, timed(func() { ten.call(request[1], "") }), timed(func() { one.call(request[1], "") }))
		compare(request[0]+", p50, with ten years / with one", "ms", p50[0], p50[1], atMost(1.5))
	}
	one.Stop(t)
	ten.bulkReads()
	ten.pruneBefore(fmt.Sprint(year, "d"))
}

// household starts a daemon on so many days of a made-up household.
func household(t testbed.T, days int) *daemon {
	d := testbed.NewDaemon(t, "[[budget]]\nagent = '*'\nper = 'month'\nusd = 500")
	write := exec.Command("go", "run", "./ledgerd/internal/stories/ledgertest/household", d.Dir, strconv.Itoa(days))
	write.Dir = testbed.Root(t)
	testbed.Output(t, write)
	return adopt(t, d)
}

func (d *daemon) bulkReads() {
	var status struct {
		Entries, Live int
		Closed        map[string]int
	}
	d.JSON(d.t, &status, "status")
	commitments := status.Live
	for _, closed := range status.Closed {
		commitments += closed
	}
	run := func(args ...string) func() time.Duration {
		return timed(func() { testbed.Check(d.t, d.Command(d.t, args...).Run()) })
	}
	took := alternate(1, run("export"), run("export", "--csv"), run("list", "--all"), run("spend", "--by", "routine"))
	perEntry := 1000 * took[0] / float64(status.Entries)
	compare("export --csv, a commitment / export, an entry", "µs", 1000*took[1]/float64(commitments), perEntry, atMost(3))
	compare("list --all, a commitment / export, an entry", "µs", 1000*took[2]/float64(commitments), perEntry, atMost(3))
	state("spend --by routine, of ten years", "ms", took[3], forInformation)
}

// pruneBefore also fails if a total changes, or something from before no longer verifies.
func (d *daemon) pruneBefore(before string) {
	t := d.t
	totals := func() string {
		var status struct{ Closed, Verdicts, Spent any }
		d.JSON(t, &status, "status")
		return fmt.Sprint(status, d.Run(t, "spend", "--by", "day", "--csv"), d.Run(t, "spend", "--by", "routine", "--csv"))
	}
	var status struct{ Checkpoint string }
	var oldest []struct{ ID string }
	d.JSON(t, &status, "status")
	d.JSON(t, &oldest, "list", "--all", "--origin", "turn", "--until", before, "-n", "1")
	receipt := filepath.Join(t.TempDir(), "receipt.json")
	testbed.Check(t, os.WriteFile(receipt, []byte(d.Run(t, "receipt", oldest[0].ID)), 0o600))
	was, size := totals(), d.stoppedSize()

	state("prune, of nine years", "ms", milliseconds(timed(func() { d.Run(t, "prune", "--yes", "--before", before) })()), forInformation)
	compare("the store after nine years are pruned / before", "MB", d.stoppedSize(), size, atMost(0.333))
	pruned := totals()
	d.Run(t, "rebuild")
	if pruned != was || totals() != was {
		t.Fatalf("a prune, or the rebuild after it, changed the totals")
	}
	d.Run(t, "verify", receipt)
	d.Run(t, "verify", "--checkpoint", status.Checkpoint)
}

func (d *daemon) stoppedSize() (megabytes float64) {
	d.Stop(d.t)
	defer d.Start(d.t)
	return d.storeBytes() / 1e6
}
