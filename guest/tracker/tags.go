package tracker

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/internal/bounded"
	"kept/guest/observed"
	"kept/guest/wire"
)

// A tag is how a woken agent says how its work ends: [[kept: later 2h]]. Models bend the spelling, so one bracket,
// any letter case and Markdown around it will do.
var tagPattern = regexp.MustCompile("(?i)[`*_]*(?:\\[\\[\\s*kept\\b:?([^\\]\\n]{0,200})\\]{0,2}|\\[\\s*kept:([^\\]\\n]{0,200})\\])[`*_]*")

var tagID = regexp.MustCompile(`\b[0-9a-f]{8}(-[0-9a-f-]+)?\b`)

// maxTags bounds what one reply can make the daemon do.
const maxTags = 2 * wire.MaxListed

// maxUntil bounds the time that a tag names, in bytes.
const maxUntil = 64

// endingWords is what a model may write for each ending. No word is listed twice.
var endingWords = map[observed.Ending][]string{
	observed.GaveResult:      {"done", "result", "delivered", "complete", "completed", "fulfilled"},
	observed.Stands:          {"stands", "right", "correct", "confirmed"},
	observed.CouldNot:        {"wrong", "failed", "fail", "unable"},
	observed.Unsure:          {"unsure", "unknown", "unclear", "unverified"},
	observed.GaveEarlier:     {"earlier", "already"},
	observed.NothingToReport: {"nothing", "none"},
	observed.Withdrawn:       {"withdrawn", "cancelled", "canceled"},
	observed.NeedsLonger:     {"later", "longer", "pending"},
	observed.AsksPerson:      {"waiting", "wait", "ask", "question"},
}

// FindTags returns each tag of a text as it stands there.
func FindTags(text string) []string {
	if !strings.Contains(text, "[") { // nearly every text, and the pattern is slow in Wasm
		return nil
	}
	return tagPattern.FindAllString(text, -1)
}

// CutTags returns a reply without its tags, and the endings that they give.
func CutTags(reply string) (words string, endings []wire.Ending) {
	for _, tag := range FindTags(reply) {
		reply = strings.Replace(reply, tag, "", 1)
		inside := tagPattern.FindStringSubmatch(tag)
		if ending, ok := readTag(inside[1] + inside[2]); ok && len(endings) < maxTags {
			endings = append(endings, ending)
		}
	}
	return strings.TrimSpace(reply), endings
}

func readTag(inside string) (wire.Ending, bool) {
	id := tagID.FindString(inside)
	fields := strings.Fields(strings.Replace(inside, id, "", 1))
	if len(fields) == 0 {
		return wire.Ending{}, false
	}
	word := strings.ToLower(strings.Trim(fields[0], ":,.="))
	for is, words := range endingWords {
		if slices.Contains(words, word) {
			ending := wire.Ending{Is: string(is), Commitment: id}
			if is == observed.NeedsLonger {
				ending.Until = bounded.Text(strings.TrimPrefix(strings.Join(fields[1:], " "), "until "), maxUntil)
			}
			return ending, true
		}
	}
	return wire.Ending{}, false
}
