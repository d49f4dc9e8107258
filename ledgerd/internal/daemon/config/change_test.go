package config

import (
	"slices"
	"testing"
)

func TestAFileThatLacksACodingGateLacksAPart(t *testing.T) {
	const older, newer = "[[coding.gate]]\ntool = 'Bash'\n", "[[coding.gate]]\ntool = 'Write'\n"
	for text, whole := range map[string]bool{newer: false, newer + older: true} {
		parts := loaded(t, save(t, text), Settings{}).Parts()
		lacks := slices.ContainsFunc(loaded(t, save(t, older), Settings{}).Parts(), func(part string) bool { return !slices.Contains(parts, part) })
		if lacks == whole {
			t.Errorf("%q lacks a part: %v", text, lacks)
		}
	}
}

func TestAnAgeThatMayBeMinutesOrMonthsIsRefused(t *testing.T) {
	for text, refused := range map[string]bool{
		"6m": true, " 6 M ": true, "1.5m": true, "6m ago": true, "-6m": true, "1y6m": true,
		"6min": false, "6 months": false, "1h30m": false, "PT6M": false, "400d": false, "1 March 2027": false, "2027-03-01 5pm": false,
	} {
		if err := CheckAge(text); (err != nil) != refused {
			t.Errorf("%q: %v", text, err)
		}
	}
	loaded(t, save(t, "retain = '6min'"), Settings{})
}
