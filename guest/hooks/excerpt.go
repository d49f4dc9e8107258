package hooks

import (
	"regexp"
	"strings"

	"kept/guest/wire"
)

// preamble is what OpenClaw puts before a person's words in a prompt: the time, and blocks about the chat.
var preamble = regexp.MustCompile("(?s)^(?:\\s*(?:\\[\\w{3} \\d{4}-[^\\]\\n]*\\]|[^\\n]*(?:⟦openclaw:ctx⟧|\\(untrusted[^\\n]*)\\n(?:```.*?```|.*?\\n\\n)))+")

// excerpt is the beginning of a text on one line, if the operator wants that kept.
func (g *Guest) excerpt(t *turn, text string) string {
	if !g.settings.Excerpts || t.incognito {
		return ""
	}
	words := []rune(strings.Join(strings.Fields(cut(text, 8*wire.MaxConversation)), " "))
	if len(words) > wire.MaxConversation {
		words = append(words[:wire.MaxConversation-1], '…')
	}
	return string(words)
}

// request is the excerpt of the message that began a turn, if a person wrote that.
func (g *Guest) request(t *turn) string {
	if !g.settings.Excerpts || t.audience.Person == "" {
		return ""
	}
	return g.excerpt(t, preamble.ReplaceAllString(t.message, ""))
}

// label is the name of the scheduled job or the sub-agent that a turn is the run of.
func (g *Guest) label(t *turn) string {
	if t.trigger == wire.TriggerCron && t.reports != nil {
		return t.reports[0].Name
	}
	if j := g.jobs.get(t.session); j != nil {
		return j.Name
	}
	return ""
}
