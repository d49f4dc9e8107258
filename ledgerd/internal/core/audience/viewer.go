package audience

import (
	"kept/guest/wire"
	"kept/ledgerd/internal/core/commitment"
	"kept/ledgerd/internal/core/party"
	"kept/ledgerd/internal/core/view"
)

// Viewer is a turn or a chat command, whose answer will be read in some chat.
type Viewer struct {
	commitment.Place
	// Chat is the zero Audience for a turn that speaks to no known chat, such as a heartbeat.
	Chat wire.Audience
	// Wake is the wake-up that the turn is, if it is one.
	Wake string
}

// SeesAll reports whether the viewer is the owner in a direct chat.
func (v Viewer) SeesAll() bool {
	return v.Chat.Owner && v.Chat.Direct
}

// Private reports whether what the viewer says reaches the operator or nobody.
func (v Viewer) Private() bool {
	return v.ReachesAudience(Audience{}) || v.Chat == wire.Audience{}
}

// ReachesAudience reports whether a reply in the viewer's chat reaches the audience a.
func (v Viewer) ReachesAudience(a Audience) bool {
	if a.Known() {
		return v.Chat.Same(a.Chat) || v.SeesAll() && a.Chat.Owner && a.Chat.Direct && v.Chat.Channel == ""
	}
	return v.SeesAll() || v.Chat.Channel == wire.Webchat
}

// Shares reports whether c belongs to the viewer's chat, so that its texts may be shown there. For example, Ann's task does not
// belong to Bob's chat, even if one agent serves both.
func (v Viewer) Shares(s view.State, c *commitment.Commitment) bool {
	if v.Wake != "" && c.Wake.ID == v.Wake {
		return true
	}
	a := Of(s, c)
	if a.Known() && v.Chat.Channel != "" {
		return v.Chat.Same(a.Chat)
	}
	// One of the two has no address. That is safe within a conversation that serves a single chat. The main
	// one serves every direct chat, so there the words go only where the operator would read them.
	offered := c.Kind().Posted && v.Conversation == party.Main(v.Agent)
	switch {
	case !c.At(v.Place) && !offered:
		return false
	case v.Conversation != party.Main(v.Agent):
		return true
	}
	return v.ReachesAudience(a) || v.Private() && !a.Known()
}

// MaySee reports whether the viewer may be shown c's words.
func (v Viewer) MaySee(s view.State, c *commitment.Commitment) bool {
	return v.SeesAll() || v.Shares(s, c)
}

// Answers reports whether the message that began the viewer's turn is from the person whom c waits on.
func (v Viewer) Answers(s view.State, c *commitment.Commitment) bool {
	if c.Wait.On != commitment.OnPerson || v.Chat.Person == "" {
		return false
	}
	if c.Wait.Escalation != nil && v.SeesAll() { // its alert went to the owner
		return true
	}
	a := Of(s, c)
	return v.ReachesAudience(a) && (a.Chat.Direct || a.Chat.Person == "" || a.Chat.Person == v.Chat.Person)
}

// maxQuestions is how many commitments one message can answer, and maxLooked how many are searched to find them.
const (
	maxQuestions = 10
	maxLooked    = 200
)

// Questions returns the work that waits on the person whose message began the viewer's turn, newest first.
func (v Viewer) Questions(s view.State) []*commitment.Commitment {
	list := view.QuestionsOf(v.Agent)
	if v.SeesAll() && party.Site(v.Agent) == "" { // the owner may be asked by any agent
		list = view.Questions
	}
	if v.Chat.Person == "" || s.Len(list) == 0 {
		return nil
	}
	var questions []*commitment.Commitment
	looked := 0
	for c := range s.Commitments(list.Range().Backward()) {
		s.Isolate(c.ID, func() {
			if v.Answers(s, c) {
				questions = append(questions, c)
			}
		})
		looked++
		if len(questions) == maxQuestions || looked == maxLooked {
			break
		}
	}
	return questions
}
