package config

import (
	"strings"
	"testing"
)

func TestPublicURL(t *testing.T) {
	for typed, want := range map[string]string{
		"https://kept.example.org/": "https://kept.example.org", "HTTP://100.64.0.7:7733": "http://100.64.0.7:7733",
	} {
		if got, err := parsePublicURL(typed); got != want {
			t.Errorf("%s gives %q, %v", typed, got, err)
		}
	}
	for typed, cure := range map[string]string{
		"kept.example.org": "such as", "javascript:alert(1)": "such as", "https://a b": "such as",
		"https://example.org/kept": `write "https://example.org"`, "https://me:secret@example.org": "leave out",
	} {
		if _, err := parsePublicURL(typed); err == nil || !strings.Contains(err.Error(), cure) {
			t.Errorf("%s gives %v", typed, err)
		}
	}
}
