package when

import (
	"slices"
	"strconv"
	"strings"

	"kept/guest/internal/prose"
)

var (
	weekdays = strings.Fields(`monday tuesday wednesday thursday friday saturday sunday`)
	months   = strings.Fields(`january february march april may june july august september october november december`)

	namedDays = []struct {
		prose.Phrases
		When
	}{
		{class(`the day after tomorrow`), When{Period: Day, Ahead: 2}},
		{class(`tomorrow/tmrw/tmr | in/by the morning $/and/with/when/once/before/so/to/after/at/around | the next day/morning`), When{Period: Day, Ahead: 1}},
		{class(`today/tonight/overnight/eod/cob | this morning/afternoon/evening | end/close of day/business/play | end of the day`), When{Period: Day}},
		{class(`the week after next`), When{Period: Week, Ahead: 2}},
		{class(`next week/weekend | after the weekend`), When{Period: Week, Ahead: 1}},
		{class(`this week/weekend | eow | end of week | end of the week | over/at/on/by/during the weekend | in/within the week`), When{Period: Week}},
		{class(`next month`), When{Period: Month, Ahead: 1}},
		{class(`this month | month end | end of month | end of the month | in the month`), When{Period: Month}},
		{class(`next quarter`), When{Period: Month, Ahead: 5}},
		{class(`next year | in the new year`), When{Period: Year, Ahead: 1}},
		{class(`this year | year end | end of the year`), When{Period: Year}},
	}
	ordinal    = class(`st/nd/rd/th`)
	datePrefix = class(`on/by/before/until/around`)
	inMonth    = class(`in/by/of/early/late/mid/next/until`)
)

// day reads "tomorrow", "next Monday", "on the 14th", "March 3", "2027-03-11".
func (r *timeReader) day(i int) int {
	day, n := r.dayAt(i)
	if n == 0 {
		return 0
	}
	previous := r.ws.Word(i - 1)
	ofAnother := nounMarker.Has(previous) && (previous != "of" || r.ws.Word(i-2) != "end" && !r.NamesDay()) && r.ws[i] != "end"
	if ofAnother && !r.loose {
		return n
	}
	if r.stale && r.NamesDay() {
		r.When, r.dayPart = When{Seconds: r.Seconds, Open: r.Open}, 0
	}
	r.stale = false
	if day.Period > 0 && (r.Period == 0 || day.Ahead >= r.Ahead) {
		r.Period, r.Ahead = day.Period, day.Ahead
	}
	r.Weekday, r.Month, r.Date = max(r.Weekday, day.Weekday), max(r.Month, day.Month), max(r.Date, day.Date)
	for _, word := range r.ws[i : i+n] {
		r.dayPart = max(r.dayPart, dayParts[word])
	}
	return n
}

func (r *timeReader) dayAt(i int) (When, int) {
	here, previous := r.ws[i:], r.ws.Word(i-1)
	for _, named := range namedDays {
		if n := named.Length(here); n > 0 {
			if here[0] == "in" || here[0] == "by" {
				n = min(n, 3) // The word after "in the morning" is not part of it.
			}
			if slices.Contains(here[:n], "morning") && r.NamesDay() && !r.stale {
				return When{}, 0
			}
			return named.When, n
		}
	}
	if weekday := nameIndex(weekdays, here[0]); weekday > 0 && (len(here[0]) > 3 || datePrefix.Has(previous)) {
		switch previous {
		case "next":
			return When{Period: Week, Ahead: 1, Weekday: weekday}, 1
		case "this":
			return When{Period: Week, Weekday: weekday}, 1
		}
		return When{Weekday: weekday}, 1
	}
	// The hyphens of 2027-03-11 were read as those of a range.
	if len(here[0]) == 4 && prose.IsDigit(here[0]) && here.Word(1) == "to" && here.Word(3) == "to" {
		return When{Month: numberUpTo(12, here[2]), Date: numberUpTo(31, here.Word(4))}, min(5, len(here))
	}
	return dateAt(here, previous)
}

func dateAt(here words, previous string) (When, int) {
	if month := nameIndex(months, here[0]); month > 0 {
		if date := numberUpTo(31, here.Word(1)); date > 0 {
			return When{Month: month, Date: date}, 2
		}
		if inMonth.Has(previous) {
			return When{Month: month}, 1
		}
	}
	rest := here
	if here[0] == "the" {
		rest = here[1:]
	}
	date := numberUpTo(31, rest.Word(0))
	if date == 0 {
		return When{}, 0
	}
	counted := ordinal.Has(rest.Word(1))
	rest = rest[1:].Past(ordinal)
	if month := nameIndex(months, rest.Past(of).Word(0)); month > 0 {
		return When{Month: month, Date: date}, len(here) - len(rest.Past(of)) + 1
	}
	if counted && (datePrefix.Has(previous) || nameIndex(weekdays, previous) > 0) {
		return When{Date: date}, len(here) - len(rest)
	}
	return When{}, 0
}

var of = class(`of`)

// nameIndex returns the place, from 1, of a name written in full or cut short, or 0.
func nameIndex(names []string, word string) int {
	return 1 + slices.IndexFunc(names, func(name string) bool {
		return word == name || len(word) >= 3 && len(word) <= 5 && strings.HasPrefix(name, word)
	})
}

// numberUpTo returns word as a number from 1 to limit, or 0.
func numberUpTo(limit int, word string) int {
	if !prose.IsDigit(word) {
		return 0
	}
	if n, err := strconv.Atoi(word); err == nil && n <= limit {
		return n
	}
	return 0
}
