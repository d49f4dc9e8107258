package web

import (
	"cmp"
	"net/url"
	"slices"

	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// namedList is a filter that one of the ledger's lists answers by itself. Filters are not combined, because
// that would take a scan.
type namedList struct {
	Name   string
	list   view.List
	filter report.Filter
}

var namedLists = []namedList{
	{"live", view.Live, report.Filter{}},
	{"all", view.All, report.Filter{All: true}},
	{"gated", view.Stuck("gated"), report.Filter{State: "gated"}},
	{"escalated", view.Stuck("escalated"), report.Filter{State: "escalated"}},
	{"waiting", view.Stuck("waiting"), report.Filter{State: "waiting"}},
	{"overdue", view.Stuck("overdue"), report.Filter{State: "overdue"}},
	{"fulfilled", view.ClosedAs(commitment.Fulfilled), report.Filter{State: "fulfilled"}},
	{"doubtful", view.Judged(entry.Doubtful), report.Filter{Verdict: "doubtful"}},
	{"unbacked", view.Judged(entry.Unbacked), report.Filter{Verdict: "unbacked"}},
	{"expired", view.ClosedAs(commitment.Expired), report.Filter{State: "expired"}},
	{"failed", view.ClosedAs(commitment.Failed), report.Filter{State: "failed"}},
	{"declined", view.ClosedAs(commitment.Declined), report.Filter{State: "declined"}},
	{"cancelled", view.ClosedAs(commitment.Cancelled), report.Filter{State: "cancelled"}},
}

// tab is a named list in the list page's menu.
type tab struct {
	Label, Href string
	Count       int
	Current     bool
}

type listing struct {
	Tabs  []tab
	Rows  []row
	Pager pager
}

func listPage(s writer.Snapshot, query url.Values) (page, error) {
	var l listing
	var filter report.Filter
	show, agent := cmp.Or(query.Get("show"), "live"), party.Fold(query.Get("agent"))
	if !slices.ContainsFunc(namedLists, func(named namedList) bool { return named.Name == show }) {
		return page{}, refusal.New(refusal.NoSuchRoute, "there is no list called %s", display.Quote(show, 40))
	}
	if agent != "" {
		show, filter = "", report.Filter{All: true, Agent: agent}
		l.Tabs = []tab{{"Held by " + who(agent), "commitments?agent=" + url.QueryEscape(agent), s.Len(view.HeldBy(agent)), true}}
	}
	for _, named := range namedLists {
		if named.Name == show {
			filter = named.filter
		}
		t := tab{badgeOf(named.Name).Text, "commitments?show=" + named.Name, s.Len(named.list), named.Name == show}
		if t.Count > 0 || t.Current || named.filter.State+named.filter.Verdict == "" {
			l.Tabs = append(l.Tabs, t)
		}
	}
	filter.Before = before(query)
	found, err := report.List(s, filter)
	l.Rows, l.Pager = rowsOf(s, found.Commitments), pagerOf("commitments", query, found.Next)
	return page{Title: "Commitments", Section: "commitments", Body: l}, err
}
