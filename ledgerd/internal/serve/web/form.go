package web

import (
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/refusal"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/serve/report"
	"kept/ledgerd/internal/text/display"
)

// form is an act, with what has been typed so far.
type form struct {
	Act   act
	ID    string
	Row   row
	Order work.Order
	// Gate is the gate that the person was shown, which is the only one that the form can decide, and Seen the size
	// of the ledger then.
	Gate    string
	Seen    int64
	Holders []string
	Refusal string
}

func formPage(s writer.Snapshot, query url.Values) (page, error) {
	named := actsNamed(query.Get("do"))
	if named == nil {
		return page{}, refusal.New(refusal.NoSuchRoute, "there is no act %s", display.Quote(query.Get("do"), 40))
	}
	f := &form{Act: named[0], ID: query.Get("id"), Order: work.Order{Once: rand.Text()}, Seen: s.Tree().Size}
	p := page{Title: f.Act.Title, Section: "commitments", Body: f}
	if f.Act.General {
		return p, nil
	}
	c, err := work.Find(s, f.ID)
	if err != nil {
		return page{}, err
	}
	f.ID, f.Row, f.Gate = c.ID, row{Commitment: report.Of(s, c), Clock: clockOf(s)}, c.Gate.ID
	if f.Act.To != "" {
		f.Holders = slices.Concat(report.Agents(s), s.Config.QueueNames())
	}
	if f.Act.Name == "ask" {
		f.Order.Text, f.Order.To = lines(f.Row.Task), f.Row.Holder()
	}
	return p, nil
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
	p, err := d.build(r, formPage)
	if err != nil {
		return err
	}
	f, typed := p.Body.(*form), r.PostForm
	sent := *f
	sent.Gate, sent.Order = typed.Get("gate"), work.Order{
		Text: strings.TrimSpace(strings.ReplaceAll(typed.Get("text"), "\r\n", "\n")),
		Due:  typed.Get("due"), To: typed.Get("to"), Once: typed.Get("once"),
	}
	sent.Seen, _ = strconv.ParseInt(typed.Get("seen"), 10, 64) // with none, nothing was seen
	next, done, err := d.do(r.Context(), sent)
	switch {
	case err != nil:
		refused := refusal.From(err)
		f.Order, f.Refusal = sent.Order, forPeople(refused, sent)
		return render(w, refused.Code.Status(), "act", p)
	case r.Header.Get("Kept-Dialog") != "":
		return render(w, http.StatusOK, "done", page{Body: done})
	}
	http.Redirect(w, r, next, http.StatusSeeOther)
	return nil
}

// do returns the page to go on to, and what was done in words.
func (d *Dashboard) do(ctx context.Context, f form) (next, done string, err error) {
	next, done = "./", f.Act.Done
	switch f.Act.Name {
	case "dismiss-all":
		n, err := work.DismissAll(ctx, d.Writer, f.Seen)
		if n == 0 {
			return next, "Those were dealt with already", err
		}
		return next, done + " " + number(n), err
	case "forget":
		_, err = work.Forget(ctx, d.Writer, f.ID)
		if err != nil && refusal.From(err).Code == refusal.AgentNotFound { // it was forgotten a moment ago
			err = nil
		}
		return "health", done, err
	}
	err = d.Writer.Do(ctx, func(tx *writer.Tx) error {
		switch f.Act.Name {
		case "resume":
			work.Resume(tx, work.Operator)
			return nil
		case "allow":
			next = "spending"
			_, err := work.Allow(tx, work.Operator, f.ID)
			return err
		case "pause":
			paused, err := work.Pause(tx, work.Operator, f.Order.Due)
			done = "Paused until " + display.Moment(paused.Until, tx.Local())
			return err
		}
		c, err := operate(tx, f)
		if err != nil {
			return err
		}
		next, done = "story?id="+c.ID, f.Act.Done
		if f.Act.To != "" {
			done += ": " + who(c.Holder.Agent) + " has it"
		}
		if f.Act.Due != "" {
			done += ", due " + display.Moment(c.Due.At, tx.Local())
		}
		return nil
	})
	return next, done, err
}

// operate does a form's act on its commitment. It succeeds only if what was typed is on record, by this sending or an earlier one.
func operate(tx *writer.Tx, f form) (*commitment.Commitment, error) {
	c, size := tx.Commitment(f.ID), tx.Tree().Size
	switch sent, err := f.sentBefore(tx.Snapshot, c); {
	case err != nil:
		return nil, err
	case sent:
		return work.Latest(tx.Snapshot, c), nil
	}
	c, err := carryOut(tx, f, c)
	if err == nil && tx.Tree().Size == size {
		return nil, refusal.New(refusal.InvalidArgument, "this has been dealt with already, so what you have just sent changed nothing")
	}
	return c, err
}

// carryOut never passes a gate that the person has not seen, as a done on a stale page otherwise would.
func carryOut(tx *writer.Tx, f form, c *commitment.Commitment) (*commitment.Commitment, error) {
	name, order := f.Act.Name, f.Order
	order.Once = f.once()
	switch {
	case name == "ask":
		if order.Text == lines(tx.Words(c.Terms.Task)) { // a field cannot hold every task as it is
			order.Text = ""
		}
		order.Again = c.ID
		return work.Ask(tx, order)
	case (name == "approve" || name == "deny") && f.Gate != "":
		return work.Operate(tx, work.Operator, name, f.Gate, order)
	case c.Gate.ID != f.Gate && c.Gate.ID != "":
		return nil, refusal.New(refusal.InvalidArgument, "the agent has said done meanwhile, and a gate holds that; read it, then decide")
	}
	return work.Operate(tx, work.Operator, name, c.ID, order)
}

// forPeople rewords a refusal that was written for a program.
func forPeople(refused *refusal.Error, f form) string {
	switch {
	case refused.Code == refusal.AlreadyClosed && f.Act.Name != "ask":
		return "it has closed meanwhile, so nothing was changed"
	case f.Act.General:
		return refused.Detail
	}
	return strings.ReplaceAll(refused.Detail, f.ID, "this commitment")
}

// understand says which time a form's field would be read as, and nothing if it cannot be read.
func (d *Dashboard) understand(w http.ResponseWriter, r *http.Request) error {
	words, err := writer.Read(r.Context(), d.Writer, func(s writer.Snapshot) (words string, _ error) {
		if due, err := work.ParseTyped(s, r.FormValue("due")); err == nil {
			words = "That is " + display.Moment(due, s.Local()) + "."
		}
		return words, nil
	})
	if err != nil {
		return err
	}
	return render(w, http.StatusOK, "done", page{Body: words})
}
