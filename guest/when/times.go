package when

import "kept/guest/internal/prose"

type words = prose.Words

var class = prose.Class

// Event is the words that tie a time to something that is to happen.
var Event = class(`when/once/after/until/till/upon | as soon as | the moment/instant |
	the minute/second i/you/it/they/he/she/the/that/there | on completion | as they/it/results come/comes/land/arrive`)

var (
	soon = class(`now/shortly/soon/asap/momentarily/immediately/presently/brb | right/straight away/back |
		in a bit/moment/sec/second/jiffy/flash/tick/few/minute $/and/with/to | as soon as possible | as soon as i can`)
	vague = class(`later/eventually/afterwards/afterward | in a while | in a little while | for a while | in the background |
		at some point | in due course`)
	// nounMarker makes a time the name of a thing, not the time of the act: "the 9am train", "book it for Friday".
	nounMarker = class(`for/from/about/since/last/the/your/my/a/an/to/of/as/than/with/per/that/due`)
	// topic opens what a message will be about, whose times are not the message's.
	topic   = class(`to/that/about/whether`)
	segment = class(`and/then/or`)
	// relativeTo counts from an event, not from now: "an hour before it starts".
	relativeTo = class(`before/after/ahead/prior/beforehand/of`)
	earlier    = class(`before/ahead/prior/beforehand/early | in advance`)
	limit      = class(`by/before/until/till/within | no later than | end/close of`)
	joint      = class(`,/:/and/but/so/then`)
)

// NamesDay reports whether w names a day or a longer period.
func (w When) NamesDay() bool { return w.Period > 0 || w.Weekday > 0 || w.Month > 0 || w.Date > 0 }

// Stated reports whether w names a time or a duration.
func (w When) Stated() bool { return w.NamesDay() || w.Minute > 0 || w.Seconds > 0 }

// Of reads the expressions that tell when an act will happen.
func Of(ws prose.Words) When { return (&timeReader{ws: ws}).read() }

// Mentioned reads every time that ws mentions, whatever it is the time of.
func Mentioned(ws prose.Words) When { return (&timeReader{ws: ws, loose: true}).read() }

// A timeReader gathers the time expressions of a clause into one When.
type timeReader struct {
	ws    words
	loose bool
	When
	// dayPart is the end of "morning" or "night", which a clock time overrides.
	dayPart int
	// stale is set at "and": a day named after it replaces the day and time so far.
	stale bool
	// unbounded is set by an event or "later", which count only if no time is stated.
	unbounded bool
}

func (r *timeReader) read() When {
	for i := 0; i < len(r.ws); {
		i += max(1, r.step(i))
	}
	r.settleClock()
	if r.Seconds > 0 && r.Seconds%daySeconds == 0 && r.Minute > 0 && !r.NamesDay() {
		r.Period, r.Ahead, r.Seconds, r.Months = Day, r.Seconds/daySeconds, 0, 0
	}
	r.Open = r.Open || r.unbounded && !r.Stated()
	r.Soon = r.Soon && !r.Open && !r.Stated()
	r.By = r.Stated() && r.By
	return r.When
}

// step reads the expression at ws[i], if there is one, and returns its length.
func (r *timeReader) step(i int) int {
	here, previous := r.ws[i:], r.ws.Word(i-1)
	for _, read := range []func(int) int{r.day, r.duration, r.clock} {
		if n := read(i); n > 0 {
			r.By = r.By || limit.In(r.ws[max(0, i-3):i+n])
			return n
		}
	}
	if n := soon.Length(here); n > 0 {
		r.Soon = r.Soon || previous != "for"
		return n
	}
	switch n := Event.Length(here); {
	case r.Stated() && !r.loose && topic.Begins(here) && !prose.IsDigit(here.Word(1)) && nameIndex(weekdays, here.Word(1)) == 0:
		return len(here.Until(segment))
	case n > 0 || vague.Begins(here):
		r.unbounded, r.Open = true, r.Open || previous == "or"
		return n
	case segment.Begins(here):
		r.stale = true
	}
	return 0
}
