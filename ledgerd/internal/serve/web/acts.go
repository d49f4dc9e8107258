package web

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// act is one of the operator's acts, as a form. Text, Due and To label the fields that it has.
type act struct {
	Name, Label, Title, About, Done string
	Text, Due, To                   string
}

var acts = []act{
	{Name: "approve", Label: "Approve", Title: "Approve and close", Done: "Approved", Text: "Note (optional)",
		About: "The commitment is fulfilled, with the evidence that the done came with."},
	{Name: "deny", Label: "Deny", Title: "Deny and hand back", Done: "Denied", Text: "Reason (optional)",
		About: "The work goes back to the agent, which is woken and given your reason."},
	{Name: "done", Label: "Mark done", Title: "Mark as done", Done: "Marked as done", Text: "Outcome (optional)",
		About: "The ledger will say that you closed it."},
	{Name: "extend", Label: "Extend", Title: "Move the deadline", Done: "Deadline moved", Due: "New deadline",
		About: "The first deadline stays on record, and work that is finished after it counts as late."},
	{Name: "assign", Label: "Assign", Title: "Assign to another", Done: "Assigned", To: "Agent or queue", Text: "Note (optional)",
		About: "The new holder is woken, and the commitment keeps its id and its story."},
	{Name: "cancel", Label: "Cancel", Title: "Cancel this commitment", Done: "Cancelled", Text: "Reason (optional)",
		About: "The work is withdrawn, and nobody is alerted. This cannot be undone."},
	{Name: "ask", Label: "Ask again", Title: "Ask for this again", Done: "Asked", To: "Agent or queue", Due: "Deadline (optional)", Text: "Task",
		About: "This opens a new commitment, and leaves the old one as it is. A case that stalled here goes on."},
}

func actsNamed(names ...string) []act {
	var named []act
	for _, name := range names {
		if i := slices.IndexFunc(acts, func(a act) bool { return a.Name == name }); i >= 0 {
			named = append(named, acts[i])
		}
	}
	return named
}

// form is an act on one commitment, with what has been typed so far.
type form struct {
	Act     act
	Row     row
	Order   work.Order
	Gate    string // the gate that the person was shown, which is the only one that the form can decide
	Holders []string
	Refusal string
}

func formPage(s writer.Snapshot, query url.Values) (page, error) {
	named := actsNamed(query.Get("do"))
	if named == nil {
		return page{}, refusal.New(refusal.NoSuchRoute, "there is no act %s", display.Quote(query.Get("do"), 40))
	}
	c, err := work.Find(s, query.Get("id"))
	if err != nil {
		return page{}, err
	}
	f := &form{Act: named[0], Row: row{report.Of(s, c), clockOf(s)}, Gate: c.Gate}
	if f.Act.To != "" {
		f.Holders = slices.Concat(agentNames(s), s.Config.QueueNames())
	}
	if f.Act.Name == "ask" {
		f.Order = work.Order{Text: lines(f.Row.Task), To: f.Row.Holder()}
	}
	return page{Title: f.Act.Title, Section: "commitments", Body: f}, nil
}

// agentNames lists the agents that a gateway has named or that have called.
func agentNames(s writer.Snapshot) []string {
	names := roster.Named(s.State)
	for _, caller := range roster.Callers(s.State) {
		names = append(names, caller.Agent)
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return !party.IsAgent(name) })
}

func (d *Dashboard) offerAct(w http.ResponseWriter, r *http.Request) error {
	p, err := d.build(r, formPage)
	if err != nil {
		return err
	}
	return render(w, http.StatusOK, "act", p)
}

// act does what a form says. A refusal gives the form back as it was filled in.
func (d *Dashboard) act(w http.ResponseWriter, r *http.Request) error {
	if err := r.ParseForm(); err != nil {
		return refusal.New(refusal.InvalidArgument, "the form could not be read (%v); a text may have %d bytes", err, wire.MaxText)
	}
	typed, query := r.PostForm, r.URL.Query()
	order := work.Order{Text: strings.TrimSpace(strings.ReplaceAll(typed.Get("text"), "\r\n", "\n")), Due: typed.Get("due"), To: typed.Get("to")}
	c, actErr := writer.Do(r.Context(), d.Writer, func(tx *writer.Tx) (*commitment.Commitment, error) {
		return operate(tx, query.Get("do"), query.Get("id"), typed.Get("gate"), order)
	})
	if actErr == nil {
		http.Redirect(w, r, "story?id="+c.ID, http.StatusSeeOther)
		return nil
	}
	p, err := d.build(r, formPage)
	if err != nil {
		return err
	}
	f, refused := p.Body.(*form), refusal.From(actErr)
	f.Order, f.Refusal = order, refused.Detail
	return render(w, refused.Code.Status(), "act", p)
}

// operate never passes a gate that the person has not seen, as a done on a stale page otherwise would.
func operate(tx *writer.Tx, name, id, seenGate string, order work.Order) (*commitment.Commitment, error) {
	c, err := work.Find(tx.Snapshot, id)
	deciding := name == "approve" || name == "deny"
	switch {
	case err != nil:
		return nil, err
	case name == "ask":
		order.Again = c.ID
		return work.Ask(tx, order)
	case deciding && seenGate != "":
		return work.Operate(tx, work.Operator, name, seenGate, order)
	case c.Gate != seenGate && c.Gate != "":
		return nil, refusal.New(refusal.InvalidArgument, "the agent has said done meanwhile, and a gate holds that; read it, then decide")
	}
	return work.Operate(tx, work.Operator, name, c.ID, order)
}
