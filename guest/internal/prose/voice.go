package prose

import (
	"slices"
	"strings"
	"unicode"
)

var (
	// borrowing, before a colon, announces words that are not the agent's own.
	borrowing = Class(`draft/drafts/drafted/template/wording/phrase/phrases/phrasing/rewrite/rewritten/reworded/version/versions |
		reply/replies/response/message/messages/email/mail/text/sms/dm/note/notes/letter/post/comment/caption |
		voicemail/memo/entry |
		say/says/said/wrote/write/writes/written/reads/replied/responded/answered/texted/messaged/emailed/posted |
		commented/sent/told |
		translation/translated/translates/means/english/transcript/transcription/quote/verbatim/words/excerpt/minutes $ |
		translation/translated/translates/transcript/transcription/example/examples/sample/sentence/sentences/line | lines |
		poem/haiku/story/lyrics/verse/chorus/script/dialogue/scene/speech/toast/vows/affirmation/affirmations |
		resolutions/bio |
		suggested/suggestion/corrected/polished/shorter/softer/firmer/warmer/friendlier/formal/casual/tone/paste |
		copy/standup | something like | like this | how about | try/use/send this/$ | you could/can/might | tell him/her/them |
		from _ $ | from the/your _ $ | out of office | action items | would/option/options`)
	// ownLabel heads the agent's own remarks, where a name would head someone else's.
	ownLabel = Class(`update/status/next/note/plan/eta/ps/fyi/news/progress/meanwhile/pending/remaining/todo/up/done/ok/okay/noted |
		confirmed/deal/understood/sure/yes/result/summary/reminder/promise/also/step/outstanding/sorry/correction/important/running`)
	ownLead  = Class(`quick/side/one/final note $ | note $ | short version | bottom line | here is the/my plan`)
	subject  = Class(`i/you/he/she/it/we/they`)
	greeting = Class(`dear | hi/hello/hey | good morning/afternoon/evening`)
	signOff  = Class(`best/regards/thanks/cheers/sincerely/warmly/love/yours $ | best/kind/warm regards/wishes $ | thank you $ |
		many thanks $`)
)

// A narrator follows, line by line, whose voice a reply is in.
type narrator struct {
	fence string // the mark that will close the open code block
	loan  loan
	// gap says whether a blank line came before this one.
	gap bool
	// spoke says whether any line came before this one.
	spoke bool
}

// A loan is a stretch of borrowed text, named by what ends it.
type loan int

const (
	noLoan       loan = iota
	announced         // its first line will show its kind
	untilGap          // a paragraph
	untilListEnd      // a list of suggestions or quotations
	untilRule         // set off by rules
	untilSignOff      // a letter
)

// ownSentences returns the sentences that the agent speaks for itself: not
// code, quotations, tables, drafts, or other people's lines.
func ownSentences(reply string) (all []Sentence) {
	var n narrator
	for raw := range strings.Lines(thinking.ReplaceAllString(strings.TrimPrefix(reply, "\uFEFF"), "")) {
		line := strings.TrimSpace(raw)
		if line == "" {
			n.gap = true
			continue
		}
		indented := (strings.HasPrefix(raw, "    ") || raw[0] == '\t') && unlisted(line) == line
		if n.owns(line, indented) {
			from := len(all)
			all = n.read(all, unlisted(line))
			for i := range all[from:] {
				all[from+i].Listed = unlisted(line) != line
			}
		} else if len(all) > 0 {
			all[len(all)-1].Introduces, all[len(all)-1].Shows = true, true
		}
		n.gap, n.spoke = false, true
	}
	return all
}

func (n *narrator) owns(line string, indented bool) bool {
	if n.fence != "" {
		if strings.HasPrefix(line, n.fence) || strings.HasSuffix(line, n.fence) {
			n.fence = ""
		}
		return false
	}
	body := unlisted(line)
	if mark := body[:len(body)-len(strings.TrimLeft(body, "`~"))]; len(mark) >= 3 && !strings.Contains(body[len(mark):], mark) {
		n.fence = mark
	}
	setOff := n.fence != "" || indented || line[0] == '>' || line[0] == '|'
	if setOff && n.loan == announced {
		n.loan = noLoan
	}
	return !setOff && !n.borrowed(line)
}

// borrowed moves the loan on by one line, and reports whether the line is part of it.
func (n *narrator) borrowed(line string) bool {
	rule := len(line) >= 3 && strings.Trim(line, "-*_=—─ ") == ""
	listed := unlisted(line) != line
	switch {
	case n.loan == untilRule:
		if rule {
			n.loan = noLoan
		}
	case n.loan == announced && rule:
		n.loan = untilRule
	case rule:
		n.loan = noLoan
	case n.loan == untilSignOff:
		if len(line) < 40 && signOff.Begins(Split(line)) {
			n.loan = untilGap
		}
	case opensLetter(line, n.loan == announced):
		n.loan = untilSignOff
	case n.spoke && n.gap && greeting.Begins(Split(line[:min(len(line), 20)])), isByline(line):
		n.loan = untilGap // The agent greets only at the start.
	case n.loan == announced && listed:
		n.loan = untilListEnd
	case n.loan == announced:
		n.loan = untilGap
	case n.loan == noLoan, n.gap && (n.loan != untilListEnd || !listed):
		n.loan = noLoan
		return false
	}
	return true
}

// opensLetter knows a subject line, a salutation on a line of its own, and a short greeting after an announcement.
func opensLetter(line string, expected bool) bool {
	ws := Split(line[:min(len(line), 40)])
	return ws.Word(1) == ":" && (ws[0] == "subject" || ws[0] == "to") ||
		greeting.Begins(ws) && len(line) < 40 && (expected || strings.HasSuffix(line, ","))
}

// isByline knows a line such as "From Lena, 09:14".
func isByline(line string) bool {
	name, ok := strings.CutPrefix(strings.TrimLeft(line, "*_"), "From")
	return ok && len(line) < 60 && !strings.HasSuffix(line, ".") && startsWith(strings.TrimLeft(name, ":* "), unicode.IsUpper)
}

// read adds the sentences of one of the agent's own lines, up to any point where it hands the word to another.
func (n *narrator) read(all []Sentence, line string) []Sentence {
	if heading := strings.Trim(line, "#*_ "); (line[0] == '#' || strings.HasPrefix(line, "**") && strings.HasSuffix(line, "**")) &&
		len(heading) < 40 && borrowing.In(Split(heading)) {
		n.loan = announced
		return all
	}
	for i, s := range sentences(line) {
		lead, rest, ok := cutAtColon(s.masked)
		if !ok {
			all = append(all, s)
			continue
		}
		ws := Split(lead)
		borrows := borrowing.In(ws) && !ownLead.Begins(ws)
		switch {
		case rest == "":
			if s.Introduces = true; borrows {
				n.loan = announced
			}
		case strings.HasPrefix(rest, quoted): // Quotation marks show where the loan ends.
		case borrows, i == 0 && isSpeaker(ws, rest):
			return all
		}
		all = append(all, s)
	}
	return all
}

// isSpeaker knows a line of a transcript, such as "Sam (10:02): I'll look."
func isSpeaker(label Words, rest string) bool {
	return len(label) <= 5 && !ownLabel.In(label) && !subject.In(label) &&
		(startsWith(rest, unicode.IsUpper) || strings.HasPrefix(rest, "i") || strings.HasPrefix(rest, "will"))
}

// cutAtColon cuts at the first colon that is not inside a time or an address.
func cutAtColon(text string) (lead, rest string, ok bool) {
	for i := range len(text) {
		if text[i] == ':' && (i+1 == len(text) || strings.IndexByte(" *_", text[i+1]) >= 0) {
			return text[:i], strings.TrimLeft(text[i+1:], " *_"), true
		}
	}
	return "", "", false
}

// unlisted takes the bullet or number off a list item.
func unlisted(line string) string {
	mark, rest, ok := strings.Cut(line, " ")
	kind := strings.TrimLeft(mark, "0123456789")
	if ok && (kind == "." || kind == ")" || slices.Contains([]string{"-", "*", "+", "•", "–"}, mark)) {
		return strings.TrimSpace(rest)
	}
	return line
}
