package report

import "time"

// Zone is the daemon's time zone, in which days are counted.
type Zone struct {
	Name string `json:"name"` // "Local" if the settings name none
	// Abbreviation and Offset, in seconds east of UTC, are those in force now.
	Abbreviation string `json:"abbreviation"`
	Offset       int    `json:"offset"`
}

// ZoneOf describes the zone of now.
func ZoneOf(now time.Time) Zone {
	abbreviation, offset := now.Zone()
	return Zone{Name: now.Location().String(), Abbreviation: abbreviation, Offset: offset}
}

// In returns now in the zone. Another machine's "Local" is known only by its offset.
func (z Zone) In(now time.Time) time.Time {
	if named, err := time.LoadLocation(z.Name); err == nil && ZoneOf(now.In(named)) == z {
		return now.In(named)
	}
	return now.In(time.FixedZone(z.Abbreviation, z.Offset))
}
