package wire

import "strings"

const sessionPrefix = "session:"

// SessionConversation names the conversation of a coding agent's session, which works in a folder. If the name would be
// too long, it has only the end of the folder's path.
func SessionConversation(id, folder string) string {
	name := sessionPrefix + id + ":"
	if room := MaxID - len(name) - len("…"); len(folder) > room {
		folder = "…" + strings.ToValidUTF8(folder[len(folder)-max(room, 0):], "")
	}
	return name + folder
}

// FolderOf returns the folder in a [SessionConversation], and "" for any other conversation.
func FolderOf(conversation string) string {
	rest, isSession := strings.CutPrefix(conversation, sessionPrefix)
	if _, folder, _ := strings.Cut(rest, ":"); isSession {
		return folder
	}
	return ""
}
