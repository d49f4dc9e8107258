package hooks

import (
	"regexp"
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/reading"
	"kept/guest/wire"
)

// A reply is what the person was sent: the turn's messages to its own chat, and its final text unless the gateway
// withheld that. A turn that takes in a second message may have a text for each. This file works out which.

// maxSent is how many of a turn's messages are read: the last ones.
const maxSent = 8

// maxPromises bounds what all the answers of one turn can open.
const maxPromises = 8

// The hook withheldHook comes finalMs after a run: the time in which its final text is sent, if it is.
const (
	withheldHook = "final_withheld"
	finalMs      = sendingMs
)

// noteAnswers keeps the texts of an attempt that took in a second message. In any other, what the model said before
// its final text is talk between calls.
func (g *Guest) noteAnswers(in *Envelope) {
	t := g.find(in)
	if t == nil || t.ended || !t.reply.steered || t.wake != "" || !t.isHeard() {
		return
	}
	for _, text := range in.Answers.Texts {
		words, _ := cutTags(cut(text, maxReply))
		if words = withoutMarkup(words); !silent(words) {
			t.reply.said = keepLast(t.reply.said, words, maxEarly)
		}
	}
}

// earlierAnswers is what the model said apart from its final text, which block streaming gives in pieces.
func (r *reply) earlierAnswers() (earlier []string) {
	if r.said == nil {
		return nil
	}
	final := letters(r.words)
	for _, text := range r.said {
		if !strings.Contains(final, letters(text)) {
			earlier = append(earlier, text)
		}
	}
	return earlier
}

// noteSent takes a message that the turn has sent to its own chat.
func (r *reply) noteSent(text string) {
	r.messaged = true
	if text = withoutMarkup(text); text == "" {
		return
	}
	r.sent = append(r.sent, text)
	if len(r.sent) > maxSent {
		r.sent, r.overtaken = r.sent[1:], max(0, r.overtaken-1)
	}
}

// readHeard reads the messages and the final text as one reply. What was said before the last work, where more was
// said after it, was news of progress.
func (r *reply) readHeard() {
	said := r.sent
	if r.words != "" && !slices.Contains(said, r.words) {
		said = append(slices.Clip(said), r.words)
	}
	progress := 0
	if r.overtaken < len(said) {
		progress = r.overtaken
	}
	r.heard = strings.Join(said[progress:], "\n\n")
	r.Reading = reading.ByGrammar(r.heard)
	if len(said[progress:]) > 1 { // "Sent!" may be about the message before it
		first := reading.ByGrammar(said[progress]).Claims
		r.Claims = slices.DeleteFunc(r.Claims, func(c claim.Claim) bool { return c.Effect == effect.Sends && !slices.Contains(first, c) })
	}
	if progress > 0 {
		r.Reading = r.After(reading.ByGrammar(strings.Join(said[:progress], "\n\n")))
	}
	for _, text := range slices.Backward(r.earlierAnswers()) {
		r.readEarlier(text)
	}
}

// readEarlier adds the answer to an earlier message. It is read by itself, so that a question or a condition in the
// next answer takes nothing from it.
func (r *reply) readEarlier(text string) {
	earlier := reading.ByGrammar(text)
	r.heard = strings.TrimSpace(text + "\n\n" + r.heard)
	r.Admits = r.Admits || earlier.Admits && r.Claims == nil // a later claim may say that it has worked since
	for _, p := range slices.Backward(earlier.Promises) {
		if !slices.Contains(r.Promises, p) && len(r.Promises) < maxPromises {
			r.Promises = slices.Insert(r.Promises, 0, p)
		}
	}
	r.Claims = append(r.Claims, earlier.Claims...)
	r.Claims = r.Claims[:min(len(r.Claims), claim.Max)]
}

var (
	finalPart = regexp.MustCompile(`(?is)<final>(.*?)(?:</final>|$)`)
	// markup is a model's thinking, and OpenClaw's directives.
	markup = regexp.MustCompile(`(?is)<(?:think|thinking|thought)>.*?</(?:think|thinking|thought)>|</?final>|` +
		`\[\[\s*(?:reply_to|audio_as_voice|tts)[^\]]*\]\]`)
)

// withoutMarkup returns the words of a text that OpenClaw would show.
func withoutMarkup(text string) string {
	if strings.Contains(text, "<") || strings.Contains(text, "[[") { // the patterns are slow in Wasm
		if final := finalPart.FindStringSubmatch(text); final != nil {
			text = final[1]
		}
		text = markup.ReplaceAllString(text, "")
	}
	return strings.TrimSpace(text)
}

// mayWithhold reports whether a turn's last event leaves it open if its final text will be sent. That event says so
// only of a short text in a turn that sent no message.
func (g *Guest) mayWithhold(t *turn, last *Envelope) bool {
	inChat := t.wake == "" && t.trigger == wire.TriggerUser && t.audience.Channel != "" && t.audience.Channel != wire.Webchat
	undecided := last.Disposition == "visible" && !t.reply.sending() && turnOutcome(t, last) == wire.OK
	return inChat && undecided && (t.runtime.withholdsFinals || g.settings.ToolOnlyChats)
}

// sending reports whether the gateway has begun to send the model's own text while the turn runs.
func (r *reply) sending() bool {
	return slices.ContainsFunc(r.early, func(s send) bool { return s.likely || r.expects(s) })
}

// finalWithheld is the host's word that the time for sending a final text has passed.
func (g *Guest) finalWithheld(in *Envelope, out *Answer) {
	if t := g.find(in); t != nil {
		g.endAwaited(t, false, in, out)
	}
}

// endAwaited ends a turn that waited to see whether its final text is sent.
func (g *Guest) endAwaited(t *turn, sent bool, now *Envelope, out *Answer) {
	if last := t.reply.awaited; last != nil {
		t.reply.awaited, t.reply.withheld, last.At = nil, !sent, now.At
		g.endTurn(t, last, out)
	}
}
