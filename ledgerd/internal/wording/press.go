package wording

import (
	"fmt"
	"strings"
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
