package wording

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/wire"
	"kept/ledgerd/internal/text/display"
)

// plainChannels show what a button's handler writes as it is. Any other text passes through OpenClaw's Markdown.
var plainChannels = []string{"telegram", "slack"}

// markdownChannels take a backslash to mean that the next character is only text.
var markdownChannels = []string{"telegram", "slack", "discord", "matrix", "mattermost", "msteams", "signal", wire.Webchat}

var (
	quotation = regexp.MustCompile(`"(?:[^"\\\n]|\\.)*"?`)
	// mention is the start of a mention or a slash command, which a chat would make live.
	mention = regexp.MustCompile(`(^|[^\pL\pN/:.])([@/])(\pL)`)
	// linkTarget is the address of what was a Markdown link. A bare address may become a link, since it shows where it leads.
	linkTarget = regexp.MustCompile(`\]\x{200b}\([^)\s]*`)
	markup     = regexp.MustCompile("[\\\\*`~]|&#?\\w+;|\\b_+|_+\\b")
)

// Finish makes a text ready for this surface's chat, where nothing in quotation marks may become markup, a link, a mention or a
// command. afterPress says that it answers a button.
func (s Surface) Finish(text string, afterPress bool) string {
	if !s.chat {
		return text
	}
	escapes := slices.Contains(markdownChannels, s.channel) && (!afterPress || !slices.Contains(plainChannels, s.channel))
	text = quotation.ReplaceAllStringFunc(display.Unlinked(text), func(quoted string) string {
		quoted = mention.ReplaceAllString(quoted, "$1$2\u200b$3")
		quoted = linkTarget.ReplaceAllStringFunc(quoted, strings.NewReplacer(".", ".\u200b", "/", "/\u200b").Replace)
		quoted = strings.ReplaceAll(quoted, "|", "|\u200b") // OpenClaw makes a spoiler of ||this|| even if it is escaped
		if escapes {
			quoted = markup.ReplaceAllStringFunc(quoted, escape)
		}
		return quoted
	})
	if s.channel == "slack" && strings.Contains(text, "/kept") {
		text += "\nIn Slack, type a space before /kept, or Slack takes it for a command of its own."
	}
	return text
}

func escape(markup string) string {
	return `\` + markup[:1] + strings.ReplaceAll(markup[1:], "_", `\_`)
}
