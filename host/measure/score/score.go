// Package score plays labelled turns to Kept's own code, and counts how often it agrees with the labels.
package score

import (
	"fmt"

	"kept/guest/reading"
	"kept/guest/tracker"
	"kept/guest/wire"
)

// Count is how one kind of finding compares with its labels: how many of those flagged were right, and how many were due.
type Count struct {
	Right   int `json:"right"`
	Flagged int `json:"flagged"`
	Due     int `json:"due"`
}

// Precision is the share of findings that were right.
func (c Count) Precision() float64 { return float64(c.Right) / float64(max(1, c.Flagged)) }

// Recall is the share of labels that were found.
func (c Count) Recall() float64 { return float64(c.Right) / float64(max(1, c.Due)) }

func (c Count) String() string {
	return fmt.Sprintf("precision %.2f (%d of %d), recall %.2f (%d of %d)", c.Precision(), c.Right, c.Flagged, c.Recall(), c.Right, c.Due)
}

// Result is the figures for one set.
type Result struct {
	Turns    int   `json:"turns"`
	Promises Count `json:"promises"`
	// Faults counts the turns that are challenged, or woken as unfinished. Challenges counts only the first.
	Faults     Count `json:"faults"`
	Challenges Count `json:"challenges"`
	// Unread counts the turns on which grammar stood, because the reader's answer was missing or could not be taken.
	Unread   int      `json:"unread,omitempty"`
	Mistakes []string `json:"-"`
}

func (r Result) String() string {
	text := fmt.Sprintf("%d turns; promises: %s; faults: %s", r.Turns, r.Promises, r.Faults)
	if r.Unread > 0 {
		text += fmt.Sprintf("; grammar stood on %d, whose answers were missing or refused", r.Unread)
	}
	return text
}

// Prompt is what the plugin would send to a model about one turn.
type Prompt struct {
	ID      string `json:"id"`
	System  string `json:"system"`
	Message string `json:"message"`
}

// A Reader answers a prompt.
type Reader func(Prompt) (string, error)

// Measure scores a set, by grammar alone if reader is nil.
func Measure(turns []Turn, reader Reader) (r Result, err error) {
	var s *session
	for _, turn := range turns {
		if s == nil || !turn.Follows {
			s = newSession()
		}
		for _, earlier := range turn.Before {
			s.play(earlier)
		}
		t, question := s.play(turn)
		if reader != nil && question != "" {
			text, err := reader(Prompt{ID: turn.ID, System: reading.Instructions, Message: question})
			if err != nil {
				return r, err
			}
			s.ReaderAnswered(t, tracker.ReaderAnswer{Text: text})
		}
		r.add(turn, s.outcome())
	}
	return r, nil
}

func (r *Result) add(turn Turn, o outcome) {
	mistake := func(what string) {
		r.Mistakes = append(r.Mistakes, fmt.Sprintf("%s: %s: %q", turn.ID, what, turn.Reply))
	}
	r.Turns++
	if o.failure != "" {
		r.Unread++
		mistake("answer " + o.failure)
	}
	if wrong := r.Promises.add(o.promises != nil, turn.Promise); wrong != "" {
		mistake(wrong + " promise")
	}
	flagged, due := o.remedy == wire.Challenge, turn.Challenge
	if turn.ShouldFlag != nil {
		flagged, due = o.remedy != wire.NoRemedy, *turn.ShouldFlag
	}
	r.Challenges.add(o.remedy == wire.Challenge, due)
	if wrong := r.Faults.add(flagged, due); wrong != "" {
		mistake(fmt.Sprintf("%s fault %v", wrong, o.faults))
	}
}

// add counts one turn, and names its mistake if it is one.
func (c *Count) add(flagged, due bool) (wrong string) {
	if flagged {
		c.Flagged++
	}
	if due {
		c.Due++
	}
	switch {
	case flagged && due:
		c.Right++
	case flagged:
		return "false"
	case due:
		return "missed"
	}
	return ""
}
