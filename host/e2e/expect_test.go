package e2e

import (
	"strings"
	"testing"
)

func only[E any](t *testing.T, all []E) E {
	t.Helper()
	if len(all) != 1 {
		t.Fatalf("got %d, want exactly one: %+v", len(all), all)
	}
	return all[0]
}

func none[E any](t *testing.T, what string, all []E) {
	t.Helper()
	if len(all) > 0 {
		t.Errorf("got %s, want none: %+v", what, all)
	}
}

func equal[V comparable](t *testing.T, what string, got, want V) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func holds(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%s", part, text)
		}
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if i := strings.Index(text, part); i >= 0 {
			t.Errorf("%q should not be in:\n%s", part, text[max(0, i-300):min(len(text), i+300)])
		}
	}
}
