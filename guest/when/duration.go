package when

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"kept/guest/internal/prose"
)

const monthSeconds = 31 * daySeconds

var (
	unitSeconds = map[string]float64{
		"ms": 0.001, "msec": 0.001, "millisecond": 0.001, "s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60,
		"h": 3600, "hr": 3600, "hour": 3600, "d": daySeconds, "day": daySeconds,
		"w": 7 * daySeconds, "wk": 7 * daySeconds, "week": 7 * daySeconds, "fortnight": 14 * daySeconds,
		"mo": monthSeconds, "month": monthSeconds, "y": 12 * monthSeconds, "yr": 12 * monthSeconds, "year": 12 * monthSeconds,
	}
	// noLength looks like a count and a unit, and is none: "in a mo" is no month.
	noLength = class(`a mo | next`)
	counting = strings.Fields(`zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen
		sixteen seventeen eighteen nineteen`)
	tens = strings.Fields(`twenty thirty forty fifty sixty seventy eighty ninety`)
	// roughly gives the most that a rough count can mean.
	roughly = map[string]float64{"a": 1, "an": 1, "another": 1, "the": 1, "next": 1, "couple": 3, "few": 5, "several": 7, "coming": 7, "half": 0.5, "quarter": 0.25}

	// waiting comes before a duration that is a wait.
	waiting = class(`in/within/after/wait/eta/need/take/takes | give me/it | for/over the next/coming | for another`)
	hedge   = class(`about/around/roughly/approximately/approx/exactly/like/just/under/another/maybe/probably | less than | up to | at most | the next`)
	rangeTo = class(`to/or`)
	padding = class(`more/full/of/a/an/business/working`)
	and     = class(`and`)
	andHalf = class(`and a half`)
)

// duration reads "in 10 minutes", "give me an hour or two", "two days from now".
func (r *timeReader) duration(i int) int {
	here := r.ws[i:]
	marked := waiting.Length(here)
	rest := here[marked:].Past(hedge)
	l, rest := lengthOfTime(rest)
	total, before := int(min(l.seconds, maxDays*daySeconds)), r.Seconds
	if n, after := count(rest); total == 0 && here[0] == "in" && n >= 2 && n <= 90 && (len(after) == 0 || after[0] == ",") {
		total, rest = int(n)*60, after // "In 10" is minutes.
	}
	if total == 0 {
		return 0
	}
	switch next, aside := rest.Word(0), r.ws.Word(i-1) == "," && (len(rest) == 0 || rest[0] == ","); {
	case next == "ago":
	case r.ws.Word(i-1) == "every" || r.ws.Word(i-1) == "each": // how often, not when
	case earlier.Begins(rest):
		r.Before, r.unbounded = total, true
	case relativeTo.Has(next):
		r.Open, r.Seconds = true, max(r.Seconds, total)
	case next == "later":
		r.Seconds += total
	case marked > 0 && total <= 600 && rough.In(here[:len(here)-len(rest)]):
		r.Soon = true
	case marked > 0 || r.loose || aside || next == "from" && rest.Word(1) == "now":
		r.Seconds = max(r.Seconds, total)
	case r.ws.Word(i-1) == "for": // A wait if the next act follows it, else only the least that it takes.
		r.Open = r.Open || r.Seconds == 0 && !joint.Begins(rest)
		r.Seconds = max(r.Seconds, total)
	}
	if r.Seconds = min(r.Seconds, maxDays*daySeconds); r.Seconds > before {
		r.Months = int(min(l.months, maxDays))
	}
	return len(here) - len(rest)
}

var rough = class(`few/couple/several | a sec/second/minute/min`)

// A length is a length of time. It is held in floats, so that absurd input does not overflow.
type length struct {
	seconds float64 // all of it, with each month as 31 days
	months  float64
	unit    float64 // the seconds in its first unit; 0 if there is no length
}

func lengthOf(count, unit float64) length {
	return length{seconds: count * unit, months: count * math.Floor(unit/monthSeconds), unit: unit}
}

// check refuses what speech would round.
func (l length) check() error {
	switch {
	case l.months > 12*maxYears || l.seconds-l.months*monthSeconds > (365*maxYears+3)*daySeconds:
		return errTooFar
	case l.months != math.Trunc(l.months):
		return errors.New("has a part of a month; count it in days")
	}
	return nil
}

func (l length) apartFromMonths() time.Duration {
	return time.Duration(math.Round((l.seconds - l.months*monthSeconds) * 1e9))
}

const forwards, backwards = 1, -1

// from counts l from now in one of those directions. A month after 31 January is February's last day, and
// "2d" is 48 hours, also across a clock change.
func (l length) from(now time.Time, direction int) time.Time {
	if l.months > 0 {
		date := now.Day()
		if now = now.AddDate(0, direction*int(l.months), 0); now.Day() != date {
			now = now.AddDate(0, 0, -now.Day())
		}
	}
	return now.Add(time.Duration(direction) * l.apartFromMonths())
}

// lengthOfTime reads counts and units from the front of ws, taking the upper end of a range.
func lengthOfTime(ws words) (l length, rest words) {
	n, after := count(ws)
	if rangeTo.Begins(after) {
		n, after = count(after[1:])
	}
	after = after.Past(padding)
	name := after.Word(0)
	if len(name) > 2 {
		name = strings.TrimSuffix(name, "s")
	}
	unit := unitSeconds[name]
	if n < 0 || unit == 0 || ws[0] == "the" && after[0] != "hour" || noLength.Begins(ws) {
		return length{}, ws
	}
	if working := ws.Word(len(ws) - len(after) - 1); working == "business" || working == "working" {
		n += 2 * math.Floor((n+4)/5) // Each weekend that may come between.
	}
	rest = after[1:]
	if andHalf.Begins(rest) {
		n, rest = n+0.5, rest[3:]
	}
	l = lengthOf(n, unit)
	if rangeTo.Begins(rest) {
		if more, after := lengthOfTime(rest[1:]); more.unit > 0 {
			return slices.MaxFunc([]length{l, more}, func(a, b length) int { return cmp.Compare(a.seconds, b.seconds) }), after
		}
		if more, after := count(rest[1:]); rest[0] == "or" && more > n {
			return lengthOf(more, unit), after
		}
	}
	// Only a smaller unit is added, so that a slip such as "1m30m" is not summed.
	if less, after := lengthOfTime(rest.Past(and)); less.unit > 0 && less.unit < unit {
		return length{l.seconds + less.seconds, l.months + less.months, unit}, after
	}
	return l, rest
}

// count reads a number in digits or words from the front of ws; it is negative if there is none.
func count(ws words) (n float64, rest words) {
	word := ws.Word(0)
	rest = ws.From(1)
	switch {
	case prose.IsDigit(word):
		var err error
		if n, err = strconv.ParseFloat(word, 64); err != nil { // A clock time is no count.
			return -1, rest
		}
	case slices.Contains(tens, word):
		n = float64(20 + 10*slices.Index(tens, word))
		if ones := slices.Index(counting[:10], rest.Word(0)); ones > 0 {
			n, rest = n+float64(ones), rest[1:]
		}
	case slices.Contains(counting, word):
		n = float64(slices.Index(counting, word))
	case roughly[word] == 1 && roughly[rest.Word(0)] > 1, word == "a" && roughly[rest.Word(0)] > 0:
		n, rest = roughly[rest[0]], rest[1:]
	default:
		n = cmp.Or(roughly[word], -1)
	}
	if andHalf.Begins(rest) {
		n, rest = n+0.5, rest[3:]
	}
	return n, rest
}
