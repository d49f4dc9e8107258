package when

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"
)

// zoneNames gives each name of a zone its hours east of UTC and its place. Where a name has several meanings it has no
// place, and the hours are those that make a time latest, which is how speech settles it.
var zoneNames = map[string]struct {
	hours int
	place string
}{
	"z": {0, "UTC"}, "ut": {0, "UTC"}, "utc": {0, "UTC"}, "gmt": {0, "UTC"}, "bst": {1, ""}, "cst": {-6, ""},
	"et": {-5, "America/New_York"}, "eastern": {-5, "America/New_York"}, "est": {-5, "America/New_York"}, "edt": {-4, "America/New_York"},
	"ct": {-6, "America/Chicago"}, "cdt": {-5, "America/Chicago"},
	"mt": {-7, "America/Denver"}, "mst": {-7, "America/Denver"}, "mdt": {-6, "America/Denver"},
	"pt": {-8, "America/Los_Angeles"}, "pacific": {-8, "America/Los_Angeles"}, "pst": {-8, "America/Los_Angeles"}, "pdt": {-7, "America/Los_Angeles"},
	"cet": {1, "Europe/Berlin"}, "cest": {2, "Europe/Berlin"}, "eet": {2, "Europe/Athens"}, "eest": {3, "Europe/Athens"}, "msk": {3, "Europe/Moscow"},
	"sgt": {8, "Asia/Singapore"}, "hkt": {8, "Asia/Hong_Kong"}, "jst": {9, "Asia/Tokyo"}, "kst": {9, "Asia/Seoul"},
	"aest": {10, "Australia/Sydney"}, "aedt": {11, "Australia/Sydney"}, "nzst": {12, "Pacific/Auckland"}, "nzdt": {13, "Pacific/Auckland"},
}

// allYear is the names that follow the seasons. Any other must be in force: "5pm EST" in July may mean New York's five
// o'clock or the hour after it.
var allYear = class(`et/eastern/ct/mt/pt/pacific`)

// A zone is what a typed time says of where its clock is. The program must have the zone database: see time/tzdata.
type zone struct {
	place *time.Location
	named bool // if not, the place is only an offset
	// offsets is each offset from UTC, in seconds, that the text says is in force.
	offsets []int
}

const (
	placeName = pattern(`[a-z]+(?:/[a-z0-9_+-]+)+`)
	placeWord = pattern(`[a-z]+`)
	utcOffset = pattern(`(?:utc|gmt|(?P<stays>:\d\d|[ap]m\.?|noon)) *(([+-]\d\d?):?(\d\d)?)\b`)
)

// spellPlace writes a word of a place as the zone database does.
func spellPlace(word string) string {
	switch word {
	case "us", "utc", "gmt":
		return strings.ToUpper(word)
	case "of", "es", "au":
		return word
	}
	return strings.ToUpper(word[:1]) + word[1:]
}

// takeNotation cuts "Europe/Berlin" and "+01:00" out of s.
func (z *zone) takeNotation(s *string, dateInDigits bool) (err error) {
	if m := take(s, placeName); m != nil {
		z.named = true
		if z.place, err = time.LoadLocation(placeWord.compiled().ReplaceAllStringFunc(m[0], spellPlace)); err != nil {
			return unknownAt(m[0])
		}
	}
	m := take(s, utcOffset)
	if m == nil {
		return nil
	}
	afterClock, written, hours, minutes := m[1] != "", m[2], m[3], whole(m[4])
	seconds := whole(hours)*3600 + whole(hours[:1]+m[4])*60
	switch {
	case minutes%15 != 0 || minutes > 59 || seconds > 14*3600 || seconds < -12*3600:
		return errors.New("has an offset from UTC that does not exist")
	case afterClock && hours[0] == '-' && (len(hours) < len("-05") || !dateInDigits && len(written) != len("-0500")): // "09:00-11:00"
		return errors.New(`may end in a range or in an offset; give one time, and an offset like "UTC-5"`)
	}
	z.place, z.offsets = cmp.Or(z.place, time.FixedZone("", seconds)), []int{seconds}
	return nil
}

// readName takes a word as the zone's name, and reports whether it names a single zone.
func (z *zone) readName(word string, now time.Time) bool {
	known := zoneNames[word]
	place, err := time.LoadLocation(known.place)
	offset, found := known.hours*3600, known.place != "" && err == nil
	for months := 0; months < 12 && known.place != "UTC"; months += 4 { // now's own zone settles what "IST" means
		if own, seconds := now.AddDate(0, months, 0).Zone(); strings.EqualFold(own, word) {
			place, offset, found = now.Location(), seconds, true
		}
	}
	if !found || z.named {
		return false
	}
	z.place, z.named = place, true
	if !allYear.Has(word) {
		z.offsets = append(z.offsets, offset)
	}
	return true
}

// instant returns the one instant at which the clocks of a place show wall. A day ends only once, at the last of two.
func (z zone) instant(wall time.Time, place *time.Location, endsDay bool) (time.Time, error) {
	found := instants(wall, place)
	if found == nil {
		return wall, fmt.Errorf("is a time that the clocks skip in %s", place)
	}
	inForce, _ := found[0].Zone()
	found = slices.DeleteFunc(found, func(t time.Time) bool {
		_, offset := t.Zone()
		return slices.ContainsFunc(z.offsets, func(stated int) bool { return stated != offset })
	})
	switch {
	case len(found) == 0:
		return wall, fmt.Errorf("has the wrong zone or offset for that day, when %s is on %s", place, inForce)
	case len(found) > 1 && !endsDay:
		return wall, fmt.Errorf("is a time that comes twice in %s, as the clocks go back; add %s or %s", place, found[0].Format("-07:00"), found[1].Format("-07:00"))
	}
	return found[len(found)-1], nil
}

// A wall time is what a clock shows. It is held as a time in UTC, where every day has 24 hours.
func onWall(t time.Time) time.Time {
	_, offset := t.Zone()
	return t.UTC().Add(time.Duration(offset) * time.Second)
}

// wallClock is the wall time that is some time after the midnight that begins day.
func wallClock(day time.Time, after time.Duration) time.Time {
	return time.Date(day.Year(), day.Month(), day.Day(), 0, 0, 0, 0, time.UTC).Add(after)
}

// instants returns each time at which the clocks of a place show wall: none if they skip it, and two if they go back.
func instants(wall time.Time, place *time.Location) (found []time.Time) {
	for _, days := range []int{-1, 1} {
		_, offset := wall.AddDate(0, 0, days).In(place).Zone()
		if t := wall.Add(-time.Duration(offset) * time.Second).In(place); onWall(t).Equal(wall) && (found == nil || !t.Equal(found[0])) {
			found = append(found, t)
		}
	}
	return found
}

// at is how speech settles a minute of a day: the last such instant or, if the clocks skip it, the one an hour on.
func at(day time.Time, minute int) time.Time {
	if found := instants(wallClock(day, time.Duration(minute)*time.Minute), day.Location()); found != nil {
		return found[len(found)-1]
	}
	return at(day, minute+60)
}
