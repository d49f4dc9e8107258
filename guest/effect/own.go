package effect

import "strings"

// OwnTool returns the bare name of one of Kept's tools, and "" for any other. Whatever the MCP entry "kept" offers is one.
// The table of tools is for an entry that a user has named otherwise.
func OwnTool(name string) string {
	if _, bare, found := strings.Cut(name, "kept__casehub_"); found {
		return "casehub_" + bare
	}
	at := strings.LastIndex(name, "casehub_")
	if at < 0 || at > 0 && !strings.ContainsRune("_-.:/", rune(name[at-1])) {
		return ""
	}
	if tool, _ := Lookup(name[at:]); tool.Own {
		return name[at:]
	}
	return ""
}

// SnakeCase spells one of Claude Code's tools as the table of tools does: WebFetch is web_fetch.
func SnakeCase(name string) string {
	return strings.Join(split(name), "_")
}
