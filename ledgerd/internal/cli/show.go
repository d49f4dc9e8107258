package cli

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

// idArg is the argument of a command about one commitment.
type idArg struct {
	ID string `arg:"" help:"The commitment's id, or its first 8 or more characters."`
}

func (c idArg) path(rest ...string) string {
	return "/v1/commitments/" + strings.Join(append([]string{url.PathEscape(strings.TrimSpace(c.ID))}, rest...), "/")
}

type showCmd struct{ idArg }

func (showCmd) Help() string {
	return "The id of a gate or a case will do too.\n\n" + examples("ledgerd show 3f2a9c1e")
}

func (c *showCmd) Run(a *app) error {
	story, err := get[report.Story](a, c.path())
	if err != nil {
		return err
	}
	return a.result(story, func() {
		now := a.now()
		a.table(facts(story, now), false)
		a.say("")
		var rows [][]string
		for _, step := range story.Steps {
			rows = append(rows, stepRow(step, now.Location()))
		}
		a.table(rows, false)
		if story.Cut {
			a.note("The story is longer than this; ledgerd log has all of it.")
		}
	})
}

func facts(s report.Story, now time.Time) [][]string {
	rows := [][]string{
		{"Commitment", s.ID},
		{"Task", s.Task},
		{"State", standing(s.Commitment)},
		{"Held by", strings.Join(append([]string{s.Obligor}, reversed(s.Former)...), ", from ")},
		{"Asked by", fmt.Sprintf("%s (origin %s)", s.Requester, s.Origin)},
		{"Conversation", s.Conversation},
		{"Case", s.Case},
		{"Deadline", deadline(s.Commitment, now)},
	}
	if !s.FirstDeadline.Equal(s.Deadline) {
		rows = append(rows, []string{"First deadline", display.Moment(s.FirstDeadline, now)})
	}
	rows = append(rows, [][]string{
		{"Missed by", strings.Join(s.MissedBy, ", ")},
		{wording.NoteLabel(s.NoteBy), s.Checkpoint},
		{"Question", s.Question},
		{"Outcome", s.Outcome},
		{"Answers", s.For},
		{"Used", s.Cost()},
		{"Repeats", s.Repeats},
		{"Asked again as", s.RepeatedBy},
	}...)
	for _, job := range s.Jobs {
		rows = append(rows, []string{"Job", job.Says})
	}
	if g := s.Gate; g != nil {
		next := strings.ReplaceAll(wording.Terminal.Step(wording.DecideGate(g.ID)), "\n", ". ")
		rows = append(rows, []string{"Gate", fmt.Sprintf("%s: %s. %s", g.ID, g.Reason, next)}, []string{"So far", g.Says})
	}
	if s.Evidence != nil {
		rows = append(rows, []string{"Verdict", verdict(s.Commitment) + ": " + s.Why})
	}
	if s.Delivered != nil {
		rows = append(rows, []string{"Reply", map[bool]string{true: "delivered", false: "not delivered"}[*s.Delivered]})
	}
	return slices.DeleteFunc(rows, func(row []string) bool { return row[1] == "" })
}

func deadline(r report.Commitment, now time.Time) string {
	if r.ClockStopped != "" {
		return "clock stopped " + r.ClockStopped
	}
	return display.Moment(r.Deadline, now)
}

func reversed(names []string) []string {
	names = slices.Clone(names)
	slices.Reverse(names)
	return names
}

// stepRow is an entry as number, time and words.
func stepRow(e report.Line, zone *time.Location) []string {
	words := e.Says
	if e.Content != "" {
		words += ": " + display.Quote(e.Content, wire.MaxExcerpt)
	}
	if e.Identity == entry.Claimed {
		words += " [identity claimed]"
	}
	return []string{strconv.FormatInt(e.Seq, 10), e.At.In(zone).Format("Jan _2 15:04:05"), words}
}
