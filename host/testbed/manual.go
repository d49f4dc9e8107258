package testbed

import (
	"os"
	"path/filepath"
)

// Page returns a page of the manual, by its path in docs.
func Page(t T, name string) string {
	t.Helper()
	text, err := os.ReadFile(Root(t, "docs", name))
	Check(t, err)
	return string(text)
}

// Manual returns the README, the changelog and every page of docs, by their full paths.
func Manual(t T) map[string]string {
	t.Helper()
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "docs/reference/*.md"} {
		paths, err := filepath.Glob(Root(t, pattern))
		Check(t, err)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			Check(t, err)
			pages[path] = string(text)
		}
	}
	return pages
}
