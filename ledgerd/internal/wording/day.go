package wording

import (
	"time"

	"kept/guest/when"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/roster"
	"kept/ledgerd/internal/core/view"
	"kept/ledgerd/internal/core/writer"
	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
)

// How many commitments one section names, and how much of each task.
const (
	maxNamed    = 10
	dayTaskRoom = 100
)

// Day says what was promised, kept and broken in a stretch of time, and what is waiting now. It is `ledgerd report`,
// `/kept today` and the daily digest. It counts promises and requests as the score does, and lists a turn or a claim
// only if that is in doubt.
type Day struct {
	Since    time.Time `json:"since"`
	Until    time.Time `json:"until"`
	Promised int       `json:"promised"`
	// OneAgent says that there is no other, so the lines name none.
	OneAgent bool `json:"oneAgent,omitempty"`

	Kept   DaySection `json:"kept"`
	Broken DaySection `json:"broken"`
	// Unconfirmed was answered, and nothing shows that the answer was the result. It is neither kept nor broken.
	Unconfirmed DaySection `json:"unconfirmed"`
	// FalseClaims is the claims that their agent confessed, put right or left unsettled.
	FalseClaims DaySection `json:"falseClaims"`
	Unsettled   DaySection `json:"unsettled"`
	SetAside    DaySection `json:"setAside"` // declined, cancelled, or finished by a person
	Waiting     DaySection `json:"waiting"`  // on a person
	Owed        DaySection `json:"owed"`
	// Late and AfterWake count those in Kept that were late, and those that needed a wake-up.
	Late      int `json:"late"`
	AfterWake int `json:"afterWake"`

	// Spent is what all agents used. Only the operator is told.
	Spent entry.Usage `json:"spent,omitzero"`
	// Reader says that the reader has been failing, so the report may lack much. Only the operator is told.
	Reader string `json:"reader,omitempty"`
}

// AddForOperator fills in Spent and Reader.
func (d *Day) AddForOperator(s writer.Snapshot) {
	for _, p := range roster.Producers(s.State) {
		if p.Reads.Failing(s.Now) {
			what, _ := ReaderFailing(p.Reads) // the cure may be a command, and this goes to chats too
			d.Reader = "Kept's " + what + ". Its doctor command says how to mend that."
		}
	}
	for _, agent := range s.Spenders() {
		d.Spent = d.Spent.Plus(s.SpentIn(agent, when.Span{From: d.Since, Until: d.Until.Add(time.Millisecond)}))
	}
}

// DaySection is a count, and the first few of those counted. What a person has dealt with is not named.
type DaySection struct {
	Count     int       `json:"count"`
	DealtWith int       `json:"dealtWith,omitempty"`
	Items     []DayItem `json:"items,omitempty"`
}

// DayItem is one commitment, with how it stands in words.
type DayItem struct {
	ID    string `json:"id"`
	Agent string `json:"agent"`
	Task  string `json:"task"`
	// KnownAs names a turn whose task a person would not know it by.
	KnownAs string `json:"knownAs,omitempty"`
	How     string `json:"how,omitempty"`
}

// DayReader gives the text by which a commitment is named, and whether the reader of the report may know of it.
type DayReader func(*commitment.Commitment) (name entry.Ref, shown bool)

// DayOf reports on what ended from since through until, and on what is open now.
func DayOf(s writer.Snapshot, since, until time.Time, reader DayReader) Day {
	d := Day{Since: since.In(s.Config.Location), Until: until.In(s.Config.Location), OneAgent: roster.HasOneAgent(s.State)}
	add := func(c *commitment.Commitment) {
		name, shown := reader(c)
		if !shown || c.Kind().Vote {
			return
		}
		if c.Kind().Promise && !c.Terms.OpenedAt.Before(since) && !c.Terms.OpenedAt.After(until) {
			d.Promised++
		}
		for section, how := range d.place(s, c) {
			section.Count++
			if c.End.Dismissed && section == &d.Broken {
				section.DealtWith++
			} else if len(section.Items) < maxNamed {
				section.Items = append(section.Items, dayItem(s, c, name, how))
			}
		}
	}
	take := func(c *commitment.Commitment) { s.Isolate(c.ID, func() { add(c) }) }
	for c := range s.Commitments(view.Ended.Between(since, until)) {
		take(c)
	}
	for c := range s.In(view.Stuck("gated")) {
		if !c.Live() && c.End.At.Before(since) {
			take(c)
		}
	}
	for c := range s.Newest(view.Live, 0) {
		take(c)
	}
	return d
}

func dayItem(s writer.Snapshot, c *commitment.Commitment, name entry.Ref, how string) DayItem {
	return DayItem{ID: c.ID, Agent: c.LastWorker(), Task: display.Cut(s.Words(name), dayTaskRoom), KnownAs: turnName(s, c, name, dayTaskRoom), How: how}
}

// place returns the sections that c belongs in, with how it stands.
func (d *Day) place(s writer.Snapshot, c *commitment.Commitment) map[*DaySection]string {
	in := map[*DaySection]string{}
	switch {
	case c.Status() == "checking":
		in[&d.Owed] = beingChecked
	case c.Gate.ID != "":
		in[&d.Waiting] = "says done, and needs approval"
	case c.Wait.On == commitment.OnPerson:
		in[&d.Waiting] = "has asked a question"
	case c.Live() && c.Kind().Promise && ClockStopped(s, c) != "":
		in[&d.Owed] = "has its clock stopped " + ClockStopped(s, c)
	case c.Live() && c.Kind().Promise:
		in[&d.Owed] = "has it due " + display.Relative(c.Due.At, s.Now)
	}
	if c.Live() || c.End.At.Before(d.Since) || c.End.At.After(d.Until) {
		return in
	}
	switch {
	case c.End.Dismissed:
	case c.Unconfirmed():
		in[&d.Unconfirmed] = ""
	case c.WasFalseClaim():
		in[&d.FalseClaims] = howClaimEnded(c)
	case c.Doubted():
		in[&d.Unsettled] = "said done, but a step failed"
	case c.State() == commitment.Expired && !c.Counts() && !c.Kind().ChecksClaim:
		in[&d.Unsettled] = "went silent"
	}
	switch {
	case c.Kind().ChecksClaim || c.Kind().IsTurn() && !c.Counts() || c.Unconfirmed():
	case !c.Counts() || c.State() == commitment.Declined || c.State() == commitment.Cancelled:
		in[&d.SetAside] = howEnded(c)
	case c.State() == commitment.Fulfilled:
		in[&d.Kept] = d.noteKept(c)
	default:
		in[&d.Broken] = howEnded(c)
	}
	return in
}

func (d *Day) noteKept(c *commitment.Commitment) (how string) {
	if c.KeptAfterWake() {
		d.AfterWake++
	}
	if c.Score.Late {
		d.Late++
		return "late"
	}
	return ""
}
