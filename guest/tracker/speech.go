package tracker

import (
	"slices"
	"strings"

	"kept/guest/claim"
	"kept/guest/effect"
	"kept/guest/reading"
	"kept/guest/wire"
)

const (
	// maxMessages is how many of a turn's messages are read: the last ones.
	maxMessages = 8
	// maxPromises bounds the commitments that all the answers of one turn can open.
	maxPromises = 8
)

// Reply is the model's own text at a turn's end, as far as the host shows it to the audience.
type Reply struct {
	// Text has no tags and none of the host's markup. It is empty unless [Turn.SpeaksToPerson].
	Text string
	// ForAgent is the text of a reply that goes to another agent, such as a sub-agent's result.
	ForAgent string
	// Earlier is the answers before Text, in a turn that took in several messages.
	Earlier []string
	// Tags is those of a wake-up's reply; see [CutTags].
	Tags []wire.Ending
	// Visible says that the model said something, to a person or not.
	Visible bool
	// Unreadable says that there is a reply, but the operator does not let Kept read it.
	Unreadable bool
	// InSession says that the audience reads the session itself, so a wake-up's answer need not be sent.
	InSession bool
}

// speech is all that a turn has said, and what that was found to mean.
type speech struct {
	// messaged says that it sent its own chat a message while it ran. messages is their texts, and the first beforeWork of
	// them were followed by more work.
	messaged   bool
	messages   []string
	beforeWork int
	reply      Reply

	// text is the messages and the reply, as they were read together.
	text string
	// progress is the messages that more work followed.
	progress string
	reading.Reading
	// doneClaims is the claims in the outcomes that it gave to casehub_done.
	doneClaims []claim.Claim
	// memory is the session's before this turn.
	memory claim.Memory
	// asked is what the reader has been asked and has not yet answered.
	asked *read
}

// Said takes a message that the turn has sent to its own chat while it runs. The text is empty if it may not be read.
func (t *Turn) Said(text string) {
	s := &t.speech
	s.messaged = true
	if text == "" {
		return
	}
	s.messages = append(s.messages, text)
	if len(s.messages) > maxMessages {
		s.messages, s.beforeWork = s.messages[1:], max(0, s.beforeWork-1)
	}
}

// Messages returns the latest texts given to [Turn.Said], and whether it was called at all. The texts are
// forgotten after the turn's end.
func (t *Turn) Messages() (texts []string, messaged bool) {
	return t.speech.messages, t.speech.messaged
}

// SpeaksToPerson reports whether a person gets the turn's reply. They get a heartbeat's only if it has news of a job.
func (t *Turn) SpeaksToPerson() bool {
	switch t.Trigger {
	case wire.TriggerSubagent, wire.TriggerInternal:
		return false
	case wire.TriggerHeartbeat:
		return !t.ToAgent && t.reportsOn != nil
	}
	return !t.ToAgent
}

// read reads the messages and the reply as one text. A message is only news of progress if the agent went on working
// and then said more. Its untimed promises, such as "on it", are then ignored.
func (s *speech) read() {
	said := s.messages
	if s.reply.Text != "" && !slices.Contains(said, s.reply.Text) {
		said = append(slices.Clip(said), s.reply.Text)
	}
	progress := 0
	if s.beforeWork < len(said) {
		progress = s.beforeWork
	}
	s.progress, s.text = strings.Join(said[:progress], "\n\n"), strings.Join(said[progress:], "\n\n")
	s.Reading = reading.ByGrammar(s.text)
	if len(said[progress:]) > 1 { // "Sent!" may be about the message before it
		first := reading.ByGrammar(said[progress]).Claims
		s.Claims = slices.DeleteFunc(s.Claims, func(c claim.Claim) bool { return c.Effect == effect.Sends && !slices.Contains(first, c) })
	}
	if progress > 0 {
		s.Reading = s.After(reading.ByGrammar(s.progress))
	}
	for _, text := range slices.Backward(s.reply.Earlier) {
		s.readEarlier(text)
	}
}

// readEarlier adds the answer to an earlier message. It is read by itself, so that a question or a condition in the
// next answer takes nothing from it.
func (s *speech) readEarlier(text string) {
	earlier := reading.ByGrammar(text)
	s.text = strings.TrimSpace(text + "\n\n" + s.text)
	s.Admits = s.Admits || earlier.Admits && s.Claims == nil // a later claim may say that it has worked since
	for _, p := range slices.Backward(earlier.Promises) {
		if !slices.Contains(s.Promises, p) && len(s.Promises) < maxPromises {
			s.Promises = slices.Insert(s.Promises, 0, p)
		}
	}
	s.Claims = append(s.Claims, earlier.Claims...)
	s.Claims = s.Claims[:min(len(s.Claims), claim.Max)]
}
