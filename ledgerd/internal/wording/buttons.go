package wording

import (
	"fmt"
	"strings"

	"kept/guest/wire"
)

// Press is all that a button says when it is pressed. Nothing is stored for it, so it works after any restart. It grants
// nothing: whoever presses has the rights that they have anyway.
type Press struct {
	Act
	// Seen is the commitment's latest entry when the message was written.
	Seen int64
	// Alone says that the message is about nothing else, so the result may take its place.
	Alone bool
}

func (p Press) String() string {
	return fmt.Sprintf("%s:%d:%t:%s", p.Verb, p.Seen, p.Alone, p.On)
}

// ParsePress reads what [Press.String] wrote.
func ParsePress(text string) (p Press, ok bool) {
	parts := strings.SplitN(text, ":", 4)
	if len(parts) < 4 || forms[Verb(parts[0])].chat == "" {
		return p, false
	}
	p.Act = Act{Verb: Verb(parts[0]), On: parts[3]}
	_, err := fmt.Sscan(parts[1]+" "+parts[2], &p.Seen, &p.Alone)
	return p, err == nil
}

// HasButtons reports whether the surface shows buttons.
func (s Surface) HasButtons() bool {
	return s.buttons
}

// WithoutButtons is the same surface, for a text that can have none.
func (s Surface) WithoutButtons() Surface {
	s.buttons = false
	return s
}

// Buttons returns the buttons of a step, if the surface has any. In a message of several parts, letter says which part they
// belong to.
func (s Surface) Buttons(step Step, letter string) (buttons []wire.Button) {
	for _, a := range step.Acts {
		if b, has := s.button(step, a, letter); has {
			buttons = append(buttons, b)
		}
	}
	return buttons
}

func (s Surface) button(step Step, a Act, letter string) (b wire.Button, has bool) {
	b.Label = strings.TrimPrefix(letter+": "+forms[a.Verb].label, ": ")
	b.Press = Press{Act: a, Seen: step.seen, Alone: letter == ""}.String()
	return b, s.buttons && forms[a.Verb].chat != "" && len(b.Press) <= wire.MaxPress
}
