package deadline

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// A zone is where a phrase's clock reading applies.
type zone struct {
	location *time.Location
	// abbreviation, if set, must be in force at the time: "5pm EST" in July may
	// mean New York's five o'clock or the hour after it.
	abbreviation string
	// offset, if set, was stated beside a zone's name and must agree with it.
	offset *int
}

// Zone names that have one common meaning. CST, IST and BST, among others, have several.
var (
	abbreviations = map[string]string{
		"est": "America/New_York", "edt": "America/New_York", "cdt": "America/Chicago",
		"mst": "America/Denver", "mdt": "America/Denver", "pst": "America/Los_Angeles", "pdt": "America/Los_Angeles",
		"cet": "Europe/Berlin", "cest": "Europe/Berlin", "eet": "Europe/Athens", "eest": "Europe/Athens",
		"msk": "Europe/Moscow", "jst": "Asia/Tokyo", "kst": "Asia/Seoul", "hkt": "Asia/Hong_Kong",
		"aest": "Australia/Sydney", "aedt": "Australia/Sydney", "nzst": "Pacific/Auckland", "nzdt": "Pacific/Auckland",
	}
	regions = map[string]string{
		"z": "UTC", "ut": "UTC", "utc": "UTC", "gmt": "UTC", "sgt": "Asia/Singapore",
		"et": "America/New_York", "eastern": "America/New_York", "ct": "America/Chicago",
		"mt": "America/Denver", "pt": "America/Los_Angeles", "pacific": "America/Los_Angeles",
	}
	// The zone database spells its words with capitals, except for these.
	zoneWord     = regexp.MustCompile(`[a-z]+`)
	zoneSpelling = map[string]string{"us": "US", "utc": "UTC", "gmt": "GMT", "of": "of", "es": "es", "au": "au"}
)

func (p *phrase) readZone(now time.Time) (zone, error) {
	z := zone{location: now.Location()}
	if p.zone != nil {
		var err error
		if z, err = namedZone(p.zone[1], now); err != nil {
			return zone{}, err
		}
	}
	if p.offset == nil {
		return z, nil
	}
	hours, minutes := whole(p.offset[2]), whole(p.offset[3])
	seconds := hours*3600 + minutes*60
	if p.offset[1] == "-" {
		seconds = -seconds
	}
	switch {
	case minutes%15 != 0 || minutes > 59 || seconds > 14*3600 || seconds < -12*3600:
		return zone{}, errors.New("has an offset from UTC that does not exist")
	case !p.offsetIsClear():
		return zone{}, errors.New(`may end in a range or in an offset; give one time, and an offset like "UTC-5"`)
	case p.zone != nil:
		z.offset = &seconds
	default:
		z.location = time.FixedZone("", seconds)
	}
	return z, nil
}

// offsetIsClear tells an offset from the end of a range, as in "09:00-11:00" or "March 11-12".
func (p *phrase) offsetIsClear() bool {
	switch text := p.offset[0]; {
	case strings.HasPrefix(text, "utc") || strings.HasPrefix(text, "gmt"):
		return true
	case p.clock == nil:
		return false
	default:
		return text[0] == '+' || len(p.offset[2]) == 2 && (p.numeric || len(text) == len("-0500"))
	}
}

func namedZone(name string, now time.Time) (zone, error) {
	var z zone
	full := regions[name]
	switch {
	case full != "":
	case inUse(name, now):
		return zone{location: now.Location(), abbreviation: name}, nil
	case abbreviations[name] != "":
		full, z.abbreviation = abbreviations[name], name
	case strings.Contains(name, "/"):
		full = zoneWord.ReplaceAllStringFunc(name, func(word string) string {
			if spelling, ok := zoneSpelling[word]; ok {
				return spelling
			}
			return strings.ToUpper(word[:1]) + word[1:]
		})
	}
	var err error
	if z.location, err = time.LoadLocation(full); err != nil || full == "" {
		return zone{}, fmt.Errorf(`has %.30q, which is no part of a time and names no single zone as "UTC+2" or "Europe/Berlin" do`, name)
	}
	return z, nil
}

// inUse reports whether now's own zone goes by name in some season, which settles what "IST" means.
func inUse(name string, now time.Time) bool {
	return slices.ContainsFunc([]int{0, 4, 8}, func(months int) bool {
		own, _ := now.AddDate(0, months, 0).Zone()
		return strings.EqualFold(own, name)
	})
}

// instant returns the one instant at which the zone's clocks show wall.
func (z zone) instant(wall time.Time) (time.Time, error) {
	var found []time.Time
	for _, near := range []time.Duration{-day, day} {
		_, offset := wall.Add(near).In(z.location).Zone()
		if t := wall.Add(-time.Duration(offset) * time.Second).In(z.location); wallClock(t).Equal(wall) {
			found = append(found, t)
		}
	}
	if found == nil {
		return time.Time{}, fmt.Errorf("is a time that the clocks skip in %s", z.location)
	}
	inForce, _ := found[0].Zone()
	found = slices.DeleteFunc(slices.CompactFunc(found, time.Time.Equal), func(t time.Time) bool {
		name, offset := t.Zone()
		return z.abbreviation != "" && !strings.EqualFold(name, z.abbreviation) || z.offset != nil && offset != *z.offset
	})
	switch {
	case len(found) == 0:
		return time.Time{}, fmt.Errorf("has the wrong zone or offset for that day, when %s is on %s", z.location, inForce)
	case len(found) > 1 && wall.Sub(wall.Truncate(day)) != endOfDay: // A day ends only once.
		return time.Time{}, fmt.Errorf("is a time that comes twice in %s, as the clocks go back; add the offset from UTC", z.location)
	}
	return found[len(found)-1], nil
}
