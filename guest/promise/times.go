package promise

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
)

func (w When) namesDay() bool { return w.Period > 0 || w.Weekday > 0 || w.Month > 0 || w.Date > 0 }

// Stated reports whether the promise names a time or a duration.
func (w When) Stated() bool { return w.namesDay() || w.Minute > 0 || w.Seconds > 0 }

// timeIn reads the expressions that tell when an act will happen.
func timeIn(ws words) When { return (&timeReader{ws: ws}).read() }

// mentionedIn reads every time that ws mentions, whatever it is the time of.
func mentionedIn(ws words) When { return (&timeReader{ws: ws, loose: true}).read() }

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
	if r.Seconds > 0 && r.Seconds%86400 == 0 && r.Minute > 0 && !r.namesDay() {
		r.Period, r.Ahead, r.Seconds = Day, r.Seconds/86400, 0
	}
	r.Open = r.Open || r.unbounded && !r.Stated()
	r.Soon = r.Soon && !r.Open && !r.Stated()
	return r.When
}

// step reads the expression at ws[i], if there is one, and returns its length.
func (r *timeReader) step(i int) int {
	here, previous := r.ws[i:], r.ws.word(i-1)
	for _, read := range []func(int) int{r.day, r.duration, r.clock} {
		if n := read(i); n > 0 {
			return n
		}
	}
	if n := soon.length(here); n > 0 {
		r.Soon = r.Soon || previous != "for"
		return n
	}
	switch n := event.length(here); {
	case r.Stated() && !r.loose && topic.begins(here) && !isDigit(here.word(1)) && nameIndex(weekdays, here.word(1)) == 0:
		return len(here.until(segment))
	case n > 0 || vague.begins(here):
		r.unbounded, r.Open = true, r.Open || previous == "or"
		return n
	case segment.begins(here):
		r.stale = true
	}
	return 0
}
