package web_test

import (
	"net/http"
	"net/url"
	"regexp"
	"testing"

	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
)

var hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)

// filled returns the form on a page, with names and values typed into it.
func filled(page answer, typed ...string) url.Values {
	form := url.Values{}
	for _, field := range hiddenField.FindAllStringSubmatch(page.body, -1) {
		form.Set(field[1], field[2])
	}
	for i := 0; i < len(typed); i += 2 {
		form.Set(typed[i], typed[i+1])
	}
	return form
}

func (r *rig) size() (n int64) {
	r.do(func(tx *writer.Tx) error { n = tx.Tree().Size; return nil })
	return n
}

func TestAFormThatIsSentAgainOrLateSaysWhatWasDone(t *testing.T) {
	open := func(r *rig) string { return r.commit("send the invoice") }
	gated := func(r *rig) string { id := r.commit("refund order 7"); r.done(id); return id }
	expired := func(r *rig) (id string) {
		r.fill(1)
		r.do(func(tx *writer.Tx) error { id = tx.First(view.Review.Range().Backward()).ID; return nil })
		return id
	}
	for _, c := range []struct {
		act          string
		about        func(*rig) string
		first, other []string
		says         string
	}{
		{act: "extend", about: open, first: []string{"due", "2h"}, other: []string{"due", "3d"}, says: "moved the deadline"},
		{act: "assign", about: open, first: []string{"to", "ops"}, other: []string{"to", "billing"}, says: "assigned it to ops"},
		{act: "cancel", about: open, first: []string{"text", "too late"}, other: []string{"text", "too dear"}, says: "too late"},
		{act: "done", about: open, first: []string{"text", "by post"}, other: []string{"text", "by mail"}, says: "marked it done"},
		{act: "approve", about: gated, first: []string{"text", "fine"}, other: []string{"text", "good"}, says: "approved gate"},
		{act: "deny", about: gated, first: []string{"text", "wrong sum"}, other: []string{"text", "wrong bank"}, says: "wrong sum"},
		{act: "dismiss", about: expired, first: []string{"text", "seen"}, other: []string{"text", "read"}, says: "dismissed it"},
		{act: "ask", about: expired, first: []string{"to", "main", "due", "1h"}, other: []string{"to", "ops", "due", "1d"}, says: "asked for it again"},
	} {
		t.Run(c.act, func(t *testing.T) {
			r := newRig(t)
			b, address := r.signIn(), "act?do="+c.act+"&id="+c.about(r)
			form, another := b.visit(address, nil), b.visit(address, nil)
			r.want(b.visit(address, filled(form, c.first...)), http.StatusSeeOther)
			size := r.size()
			r.want(b.visit(address, filled(form, c.first...)), http.StatusSeeOther)
			r.want(b.visit(address, filled(form, c.other...)), http.StatusBadRequest, "already decided", c.says, c.other[1])
			refused := b.visit(address, filled(another, c.other...))
			r.want(refused, http.StatusBadRequest, "already decided", c.says)
			if r.size() != size {
				t.Error("it acted twice")
			}
			// The person has now been told. Sent once more, the form either acts or is refused.
			if last := b.visit(address, filled(refused, c.other...)); (last.status == http.StatusSeeOther) != (r.size() > size) {
				t.Errorf("status %d, with %d new entries", last.status, r.size()-size)
			}
		})
	}
}

func TestAnAnswerIsOnlyToTheQuestionThatWasShown(t *testing.T) {
	r := newRig(t)
	id, b := r.commit("book a table"), r.signIn()
	ask := func(question string) {
		r.do(func(tx *writer.Tx) error { _, err := work.Escalate(tx, agent, id, question, ""); return err })
	}
	ask("Italian or Thai?")
	address := "act?do=answer&id=" + id
	form := b.visit(address, nil)
	r.want(b.visit(address, filled(b.visit(address, nil), "text", "Thai")), http.StatusSeeOther)
	ask("May I pay a deposit?")
	r.want(b.visit(address, filled(form, "text", "yes, Thai")), http.StatusBadRequest, "A new question came", "May I pay a deposit?")
}

func TestWorkIsNotGivenToAPersonAsIfToAnAgent(t *testing.T) {
	r := newRig(t)
	id, b := r.commit("send the invoice"), r.signIn()
	for _, name := range []string{"operator", " Operator", "You", "watchdog"} {
		r.want(b.visit("act?do=assign&id="+id, url.Values{"to": {name}}), http.StatusNotFound, "is not an agent")
	}
}

func TestAnUnclearTimeIsExplained(t *testing.T) {
	r := newRig(t)
	id, b := r.commit("send the invoice"), r.signIn()
	r.want(b.visit("act?do=extend&id="+id, url.Values{"due": {"tomorrow at 9"}}), http.StatusBadRequest, "09:00", "21:00")
	r.want(b.visit("act?do=extend&id="+id, url.Values{"due": {"next friday"}}), http.StatusBadRequest, "2027-03-12", "2027-03-19")
}
