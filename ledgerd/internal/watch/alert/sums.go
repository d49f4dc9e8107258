package alert

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"kept/ledgerd/internal/ledger/entry"
	"kept/ledgerd/internal/text/display"
	"kept/ledgerd/internal/wording"
)

func byKind(alerts []numbered) (kinds []entry.AlertKind, of map[entry.AlertKind][]numbered) {
	of = map[entry.AlertKind][]numbered{}
	for _, a := range alerts {
		of[a.kind()] = append(of[a.kind()], a)
	}
	return slices.Sorted(maps.Keys(of)), of
}

// sumUp gives each kind one line, with the first few places that it concerns.
func sumUp(alerts []numbered) (lines []string) {
	kinds, of := byKind(alerts)
	for _, kind := range kinds {
		var places []string
		for _, a := range of[kind] {
			place := a.Conversation
			if kind != entry.AlertUndelivered {
				place = gatewayName(a.Gateway)
			}
			if !slices.Contains(places, place) && len(places) <= maxAlike {
				places = append(places, place)
			}
		}
		if len(places) > maxAlike {
			places[maxAlike] = "…"
		}
		lines = append(lines, "• "+wording.Sum(kind, len(of[kind]))+": "+cutBytes(display.Line(strings.Join(places, ", ")), 100))
	}
	return lines
}

// countUp says how many alerts found no room, and of what kinds. It is empty for none.
func countUp(alerts []numbered) string {
	if len(alerts) == 0 {
		return ""
	}
	kinds, of := byKind(alerts)
	var counts []string
	for _, kind := range kinds {
		counts = append(counts, fmt.Sprintf("%d × %s", len(of[kind]), wording.AlertName(kind)))
	}
	return fmt.Sprintf("…and %d more: %s", len(alerts), cutBytes(strings.Join(counts, ", ")+".", 150))
}

// gatewayName is a gateway's site or, with none, the beginning of its id.
func gatewayName(gateway string) string {
	if _, site, named := strings.Cut(gateway, "@"); named {
		return site
	}
	return display.ShortID(gateway)
}
