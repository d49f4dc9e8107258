package web_test

import (
	"fmt"
	"html"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/work"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
)

// fill adds n each of gaps and of live, overdue, fulfilled and expired commitments.
func (r *rig) fill(n int) {
	for range n {
		r.do(func(tx *writer.Tx) error {
			tx.Append(&entry.Entry{Kind: entry.Gap, Gateway: "g", Seen: entry.Seen{Count: 1, Cause: "queue_full"}})
			for _, kind := range []entry.Kind{entry.Status, entry.Overdue, entry.Fulfilled, entry.Expired} {
				c, err := work.Commit(tx, agent, "routine", "1h")
				if err != nil {
					return err
				}
				e := work.Watchdog.Entry(kind, c.ID)
				if kind == entry.Fulfilled {
					e.Evidence = &entry.Evidence{Verdict: entry.Doubtful}
				}
				if kind == entry.Overdue {
					e.Until = tx.Now.Add(time.Hour)
				}
				tx.Append(e)
			}
			return nil
		})
	}
}

func TestNoPageScans(t *testing.T) {
	r := newRig(t)
	b := r.signIn()
	r.fill(300)
	id := r.commit("refund order 7")
	r.done(id)
	r.advance(25 * time.Hour) // so that the overview finds nothing recent, and looks as far as it ever does
	reads := func(page string) int64 {
		r.store.rows.Store(0)
		r.want(b.visit(page, nil), http.StatusOK)
		return r.store.rows.Load()
	}
	small := map[string]int64{}
	for _, page := range pagesAbout(id) {
		small[page] = reads(page)
	}
	r.advance(-25 * time.Hour)
	r.fill(300)
	r.advance(25 * time.Hour)
	for _, page := range pagesAbout(id) {
		if large := reads(page); large > small[page]*11/10 {
			t.Errorf("page %q read %d rows, and %d once the ledger had doubled", page, small[page], large)
		}
	}
	r.want(b.visit("", nil), http.StatusOK, "refund order 7", "1,801 commitments need you")
}

func TestASearchReadsOnlyWhatItFinds(t *testing.T) {
	r := newRig(t)
	b := r.signIn()
	id := r.commit("refund the Café")
	r.do(func(tx *writer.Tx) error { _, err := work.Done(tx, agent, id, "给王经理开了发票"); return err })
	for range 100 {
		r.commit("check the disk")
		r.commit("sort the photos")
	}
	search := func(words string) (found int, gets int64) {
		r.store.gets.Store(0)
		page := b.visit("commitments?q="+url.QueryEscape(words), nil)
		return strings.Count(page.body, `<li id="row-`), r.store.gets.Load()
	}
	_, forNothing := search("newt")
	for words, want := range map[string]int{
		"disk, photos": 0, "cafe": 1, "cafe 王经理发票": 1, `"refund the Café" (` + id[:8] + ")": 1, "cafe " + id: 1,
		"cafe " + r.commitment(id).Gate.ID[:8]: 1, "disk " + id[:8]: 0,
	} {
		if found, gets := search(words); found != want || gets > forNothing+50 { // a walk would read all 201
			t.Errorf("%s finds %d with %d reads; want %d, and about the %d of a search that finds nothing", words, found, gets, want, forNothing)
		}
	}
}

func TestPagesShowEachRowOnce(t *testing.T) {
	r := newRig(t)
	b := r.signIn()
	r.fill(60)
	rowID, older := regexp.MustCompile(`<li id="[^"]+"`), regexp.MustCompile(`id="older"[^>]* href="([^"]+)"`)
	for first, want := range map[string]int{"commitments": 120, "commitments?verdict=doubtful": 60, "commitments?agent=main": 240, "health": 60} {
		seen, total := map[string]bool{}, 0
		for next := []string{"", first}; next != nil; {
			body := b.visit(html.UnescapeString(next[1]), nil).body
			for _, id := range rowID.FindAllString(body, -1) {
				seen[id] = true
				total++
			}
			next = older.FindStringSubmatch(body)
		}
		if total != want || len(seen) != want {
			t.Errorf("%s: %d rows, %d of them distinct; want %d", first, total, len(seen), want)
		}
	}
}

func TestTheRecord(t *testing.T) {
	r := newRig(t)
	late := r.commit("late")
	r.done(r.commit("kept"))
	r.advance(7 * 24 * time.Hour)
	r.do(func(tx *writer.Tx) error {
		work.Observe(tx, work.Watchdog, tx.Commitment(late), commitment.TimeUp{})
		return nil
	})
	r.done(late)
	r.done(r.commit("kept"))
	r.fill(1)
	b := r.signIn()
	r.want(b.visit("agents", nil), http.StatusOK, "<strong>60%</strong> of 5", "10 Mar: 1 kept, 0 late, 0 failed, 0 expired", "17 Mar: 2 kept, 1 late, 0 failed, 1 expired")
	r.want(b.visit("agents?days=7", nil), http.StatusOK, "<strong>50%</strong> of 4")
}

func TestAFullDisk(t *testing.T) {
	r := newRig(t)
	id, b := r.commit("send the invoice"), r.signIn()
	r.store.full.Store(true)
	for _, page := range pagesAbout(id) {
		r.want(b.visit(page, nil), http.StatusOK, "The ledger cannot be written")
	}
	r.want(b.visit("act?do=done&id="+id, url.Values{"text": {"my words"}}), http.StatusServiceUnavailable, "disk is nearly full", "my words")
}

func TestOnlyAGateThatWasShownIsPassed(t *testing.T) {
	r := newRig(t)
	id, b := r.commit("refund order 7"), r.signIn()
	first := r.done(id)
	r.want(b.visit("act?do=done&id="+id, url.Values{}), http.StatusBadRequest, "said done meanwhile", first)
	r.want(b.visit("act?do=deny&id="+id, url.Values{"gate": {first}}), http.StatusSeeOther)
	second := r.done(id)
	r.want(b.visit("act?do=approve&id="+id, url.Values{"gate": {first}}), http.StatusConflict, "already decided", second)
	r.want(b.visit("act?do=approve&id="+id, url.Values{}), http.StatusBadRequest, "said done meanwhile")
	r.want(b.visit("act?do=approve&id="+id, url.Values{"gate": {second}}), http.StatusSeeOther)
	if c := r.commitment(id); c.State() != commitment.Fulfilled {
		t.Errorf("it is %s", c.State())
	}
}

func TestBadInputIsExplained(t *testing.T) {
	r := newRig(t)
	id, b := r.commit("send the invoice"), r.signIn()
	r.want(b.visit("story?id=+"+strings.ToUpper(id[:8])+"+", nil), http.StatusOK, "send the invoice")
	r.want(b.visit("story?id=00000000", nil), http.StatusNotFound, "No commitment has the id")
	r.want(b.visit("commitments?show=nope", nil), http.StatusOK, "is not a state")
	r.want(b.visit("agents?days=-1&from=99", nil), http.StatusOK)
	r.want(b.visit("act?do=erase&id="+id, url.Values{}), http.StatusNotFound, "no act")
	r.want(b.visit("act?do=extend&id="+id, url.Values{"due": {"soon"}}), http.StatusBadRequest, "such as 2h, 17:00", `value="soon"`)
	for _, size := range []int{wire.MaxText + 1, 1 << 20} {
		r.want(b.visit("act?do=done&id="+id, url.Values{"text": {strings.Repeat("x", size)}}), http.StatusBadRequest, fmt.Sprint(wire.MaxText))
	}
}
