package when

import (
	"slices"
	"strconv"
	"strings"

	"kept/guest/internal/prose"
)

var (
	seconds = map[string]int{
		"s": 1, "sec": 1, "second": 1, "m": 60, "min": 60, "minute": 60, "h": 3600, "hr": 3600, "hour": 3600,
		"d": 86400, "day": 86400, "week": 7 * 86400, "fortnight": 14 * 86400, "month": 31 * 86400, "year": 366 * 86400,
	}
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
	total, rest := lengthOfTime(rest)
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
	r.Seconds = min(r.Seconds, maxDays*86400)
	return len(here) - len(rest)
}

var rough = class(`few/couple/several | a sec/second/minute/min`)

// lengthOfTime reads counts and units from the front of ws, taking the upper end of a range.
func lengthOfTime(ws words) (total int, rest words) {
	n, after := count(ws)
	if rangeTo.Begins(after) {
		n, after = count(after[1:])
	}
	after = after.Past(padding)
	unit := seconds[after.Word(0)]
	if stem := strings.TrimSuffix(after.Word(0), "s"); len(stem) > 1 {
		unit = seconds[stem]
	}
	if n == 0 || unit == 0 || ws[0] == "the" && after[0] != "hour" || ws[0] == "next" {
		return 0, ws
	}
	if working := ws.Word(len(ws) - len(after) - 1); working == "business" || working == "working" {
		n += 2 * float64((int(n)+4)/5) // Each weekend that may come between.
	}
	rest = after[1:]
	if andHalf.Begins(rest) {
		n, rest = n+0.5, rest[3:]
	}
	total = int(min(n*float64(unit), maxDays*86400))
	if rangeTo.Begins(rest) {
		if more, after := lengthOfTime(rest[1:]); more > 0 {
			return max(total, more), after
		}
		if more, after := count(rest[1:]); rest[0] == "or" && more > n {
			return int(min(more*float64(unit), maxDays*86400)), after
		}
	}
	if less, after := lengthOfTime(rest.Past(and)); less > 0 && less < unit {
		return total + less, after
	}
	return total, rest
}

// count reads a number in digits or words from the front of ws; it is 0 if there is none.
func count(ws words) (n float64, rest words) {
	word := ws.Word(0)
	rest = ws.From(1)
	switch {
	case prose.IsDigit(word):
		n, _ = strconv.ParseFloat(word, 64) // A clock time is no count, and gives 0.
		n = min(n, 1e9)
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
		n = roughly[word]
	}
	if andHalf.Begins(rest) {
		n, rest = n+0.5, rest[3:]
	}
	return n, rest
}
