package cli

import (
	"strings"
	"time"

	"kept/ledgerd/internal/core/job"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

type routinesCmd struct{}

const runsKey = "Runs, oldest first: + delivered, o ran, . silent, - skipped, $ held, X failed, U not delivered, ? missed."

var runMarks = map[job.Result]string{
	job.Delivered: "+", job.OK: "o", job.Silent: ".", job.Skipped: "-", job.Held: "$",
	job.Failed: "X", job.Undelivered: "U", job.Missed: "?",
}

func (routinesCmd) Help() string {
	return "Kept learns them from the gateway. Those in trouble come first.\n\n" + examples("ledgerd routines", "ledgerd routines --json")
}

func (routinesCmd) Run(a *app) error {
	routines, err := get[[]report.Routine](a, "/v1/routines")
	if err != nil {
		return err
	}
	return a.result(routines, func() {
		if len(routines) == 0 {
			a.say("No gateway has a recurring scheduled job.")
			return
		}
		rows := [][]string{{"AGENT", "STATUS", "RUNS", "LAST", "NEXT", "NAME"}}
		for _, r := range routines {
			rows = append(rows, routineRow(r, time.Now()))
		}
		a.table(rows, true)
		a.note(runsKey)
	})
}

func routineRow(r report.Routine, now time.Time) []string {
	var marks strings.Builder
	last, next := "never", "-"
	for _, run := range r.Runs {
		marks.WriteString(runMarks[run.Result])
		last = display.Relative(run.At, now)
	}
	if !r.Next.IsZero() {
		next = display.Relative(r.Next, now)
	}
	return []string{r.Agent, r.Status, marks.String(), last, next, r.Name}
}
