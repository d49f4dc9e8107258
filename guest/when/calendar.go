package when

import (
	"slices"
	"strings"

	"kept/guest/internal/prose"
)

// A namedDay is the phrases for one day, or for one longer period.
type namedDay struct {
	prose.Phrases
	When
}

var (
	weekdays = strings.Fields(`monday tuesday wednesday thursday friday saturday sunday`)
	months   = strings.Fields(`january february march april may june july august september october november december`)

	nextMorning = class(`in/by the morning $/and/with/when/once/before/so/to/after/at/around`)
	dayEnd      = class(`eod/cob | end/close of day/business/play | end of the day`)
	namedDays   = []namedDay{
		{nextMorning, When{Period: Day, Ahead: 1}},
		{dayEnd, When{Period: Day}},
		{class(`the day after tomorrow | day after tomorrow`), When{Period: Day, Ahead: 2}},
		{class(`tomorrow/tmrw/tmr | the next day/morning`), When{Period: Day, Ahead: 1}},
		{class(`today/tonight/overnight | this morning/afternoon/evening/night`), When{Period: Day}},
		{class(`the week after next`), When{Period: Week, Ahead: 2}},
		{class(`next week/weekend | after the weekend`), When{Period: Week, Ahead: 1}},
		{class(`this week/weekend | eow | end of week | end of the week | over/at/on/by/during the weekend | in/within the week`), When{Period: Week}},
		{class(`next month`), When{Period: Month, Ahead: 1}},
		{class(`this month | eom | month end | end of month | end of the month | in the month`), When{Period: Month}},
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
	previous := r.ws.Word(i - 1)
	day, n := dayAt(r.ws[i:], previous)
	part := dayPartIn(r.ws[i : i+n])
	if n == 0 || part == noon && r.NamesDay() && !r.stale { // "on Friday in the morning" is not tomorrow
		return 0
	}
	ofAnother := nounMarker.Has(previous) && (previous != "of" || r.ws.Word(i-2) != "end" && !r.NamesDay()) && r.ws[i] != "end"
	if ofAnother && !r.loose {
		return n
	}
	if r.stale && r.NamesDay() {
		r.When, r.dayPart = When{Seconds: r.Seconds, Months: r.Months, Open: r.Open}, 0
	}
	r.stale = false
	if day.Period > 0 && (r.Period == 0 || day.Ahead >= r.Ahead) {
		r.Period, r.Ahead = day.Period, day.Ahead
	}
	r.Weekday, r.Month, r.Date = max(r.Weekday, day.Weekday), max(r.Month, day.Month), max(r.Date, day.Date)
	r.Year, r.dayPart = max(r.Year, day.Year), max(r.dayPart, part)
	return n
}

// named reads one of some named days from the front of here.
func named(days []namedDay, here words) (When, int) {
	for _, day := range days {
		if n := day.Length(here); n > 0 {
			if here[0] == "in" || here[0] == "by" {
				n = min(n, 3) // The word after "in the morning" is not part of it.
			}
			return day.When, n
		}
	}
	return When{}, 0
}

// dayAt reads a day from the front of here, and returns how many words that took.
func dayAt(here words, previous string) (When, int) {
	if day, n := named(namedDays, here); n > 0 {
		return day, n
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
		return When{Year: yearOf(here[0]), Month: numberUpTo(12, here[2]), Date: numberUpTo(31, here.Word(4))}, min(5, len(here))
	}
	date, n := dateAt(here, previous)
	if rest := here[n:].Past(comma); date.Month > 0 && date.Date > 0 && yearOf(rest.Word(0)) > 0 {
		date.Year, n = yearOf(rest[0]), len(here)-len(rest)+1
	}
	return date, n
}

func dateAt(here words, previous string) (When, int) {
	if month := nameIndex(months, here[0]); month > 0 {
		if rest := here[1:].Past(the); numberUpTo(31, rest.Word(0)) > 0 {
			return When{Month: month, Date: whole(rest[0])}, len(here) - len(rest[1:].Past(ordinal))
		}
		if inMonth.Has(previous) {
			return When{Month: month}, 1
		}
	}
	rest := here.Past(the)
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

var of, the, comma = class(`of`), class(`the`), class(`,`)

// nameIndex returns the place, from 1, of a name written in full or cut short, or 0.
func nameIndex(names []string, word string) int {
	return 1 + slices.IndexFunc(names, func(name string) bool {
		return word == name || len(word) >= 3 && len(word) <= 5 && strings.HasPrefix(name, word)
	})
}

// numberUpTo returns word as a number from 1 to limit, or 0.
func numberUpTo(limit int, word string) int {
	if n := whole(word); n <= limit {
		return n
	}
	return 0
}

// yearOf returns word as a year of this century, or 0.
func yearOf(word string) int {
	if year := whole(word); year/100 == 20 {
		return year
	}
	return 0
}
