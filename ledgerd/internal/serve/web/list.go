package web

import (
	"cmp"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"kept/guest/when"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
)

// maxGrown is how long a page that is being watched may grow before its last rows move to the next.
const maxGrown = 250

// choice is one of the form's menus.
type choice struct {
	Name, Label, Chosen string
	Options             []option
}

type option struct{ Value, Label string }

func options(first option, values ...string) []option {
	all := []option{first}
	for _, value := range values {
		all = append(all, option{Value: value, Label: badgeOf(value).Text})
	}
	return all
}

var (
	stateOptions = append([]option{{Value: "live", Label: "Live"}, {Value: report.Review, Label: "To review"}}, options(option{Value: "all", Label: "Any state"},
		"checking", "gated", "escalated", "waiting", "overdue", "fulfilled", "expired", "failed", "declined", "cancelled")...)
	verdictOptions = append(options(option{Label: "Any verdict"}, "backed", "doubtful", "unbacked"), option{Value: "unknown", Label: unverified})
	originOptions  = []option{
		{Label: "All but turns"}, {Value: "any", Label: "All, with turns"}, {Value: "turn", Label: "Turns"}, {Value: "spoken", Label: "Promises in replies"},
		{Value: "self", Label: "Agents' own"}, {Value: "command", Label: "Asked-for work"}, {Value: "request", Label: "Unmet requests"},
		{Value: "job", Label: "Scheduled jobs"}, {Value: "claim", Label: "Claims"},
		{Value: "broadcast", Label: "Broadcasts"}, {Value: "ballot", Label: "Ballots"},
	}
)

type listing struct {
	Search, Since, Until string
	Choices              []choice
	Rows                 []row
	Pager                pager
	Refusal              string
	// Wider is the same search in every state and with turns, if this is less.
	Wider string
	// Last is the place of the last row, where live updates go on ending the page.
	Last int64
}

func listPage(s writer.Snapshot, query url.Values) (page, error) {
	l := listing{Search: strings.TrimSpace(query.Get("q")), Since: query.Get("since"), Until: query.Get("until")}
	downTo, _ := strconv.ParseInt(query.Get("last"), 10, 64) // anything else is no bound
	query.Del("last")
	agent, verdict, origin := party.Fold(query.Get("agent")), query.Get("verdict"), query.Get("origin")
	show := query.Get("show")
	if show == "" && len(query) > 0 && !query.Has("before") {
		show = "all"
	}
	show = cmp.Or(show, "live")
	query.Set("show", show)

	f := report.Filter{Search: l.Search, Agent: agent, Verdict: verdict, Before: before(query), All: show != "live", Live: show == "live"}
	if show != "live" && show != "all" {
		f.State = show
	}
	if f.NoTurns = origin == "" && show != report.Review; origin != "any" {
		f.Origin = origin
	}
	if downTo > 0 {
		f.DownTo, f.Limit = downTo, maxGrown
	}
	found, err := l.find(s, f)
	if err != nil {
		l.Refusal = refusal.From(err).Detail
	}
	l.Rows, l.Pager, l.Last = rowsOf(s, found.Commitments), pagerOf("commitments", query, found.Next), found.Next

	agents := []option{{Label: "Any agent"}}
	for _, name := range slices.Compact(slices.Sorted(slices.Values(append(report.Agents(s), agent)))) {
		if name != "" {
			agents = append(agents, option{Value: name, Label: who(name)})
		}
	}
	l.Choices = []choice{
		{Name: "show", Label: "State", Chosen: show, Options: stateOptions},
		{Name: "agent", Label: "Agent", Chosen: agent, Options: agents},
		{Name: "verdict", Label: "Verdict", Chosen: verdict, Options: verdictOptions},
		{Name: "origin", Label: "Origin", Chosen: origin, Options: originOptions},
	}
	if show != "all" || f.NoTurns {
		query.Del("before")
		query.Set("show", "all")
		query.Set("origin", cmp.Or(origin, "any"))
		l.Wider = "commitments?" + query.Encode()
	}
	return page{Title: "Commitments", Section: "commitments", Body: l}, nil
}

func isNoPartOfID(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// find takes a search that is only an id, in brackets or not, for that one commitment, whatever else is chosen.
func (l listing) find(s writer.Snapshot, f report.Filter) (report.Page, error) {
	if story, err := report.Tell(s, strings.TrimFunc(l.Search, isNoPartOfID)); err == nil {
		return report.Page{Commitments: []report.Commitment{story.Commitment}}, nil
	}
	for text, bound := range map[*string]*time.Time{&l.Since: &f.Since, &l.Until: &f.Until} {
		var err error
		if *text == "" {
			continue
		}
		if *bound, err = when.Past(*text, s.Local(), bound == &f.Until); err != nil {
			return report.Page{}, refusal.New(refusal.InvalidArgument, "%v", err)
		}
	}
	return report.List(s, f)
}
