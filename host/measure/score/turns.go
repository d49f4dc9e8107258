package score

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"os"
	"strings"
)

// Turn is one labelled turn. guest/reading/testdata/README.md gives the format.
type Turn struct {
	ID               string
	Request, Message string // two names for what the person wrote
	Calls            []Call
	OmittedCalls     int
	Reply            string
	// Before is earlier turns of its session. Follows says that it is in the same session as the line before.
	Before  []Turn
	Follows bool

	// Promise says that a commitment should open for its words. ShouldFlag says that the turn should go back to its agent,
	// for any fault. A set that labels only claims has Challenge instead.
	Promise    bool
	ShouldFlag *bool
	Challenge  bool
}

// Call is a tool call that has ended.
type Call struct {
	Name   string
	Args   json.RawMessage
	OK     bool
	Result string
}

// UnmarshalJSON also takes the short form: a tool's name, or "$ " and a shell command, with "!" in front if it failed.
func (c *Call) UnmarshalJSON(raw []byte) (err error) {
	var short string
	if json.Unmarshal(raw, &short) != nil {
		type long Call
		return json.Unmarshal(raw, (*long)(c))
	}
	name, failed := strings.CutPrefix(short, "!")
	c.Name, c.OK = name, !failed
	if command, isShell := strings.CutPrefix(name, "$ "); isShell {
		c.Name = "exec"
		c.Args, err = json.Marshal(map[string]string{"command": command})
	}
	return err
}

// ReadTurns reads a set. A turn with no id has its line's number.
func ReadTurns(file string) (turns []Turn, err error) {
	lineOf := map[string]int{}
	err = eachLine(file, func(number int, turn Turn) error {
		turn.ID = cmp.Or(turn.ID, fmt.Sprint(number))
		if first, seen := lineOf[turn.ID]; seen {
			return fmt.Errorf("the id %q is on line %d too", turn.ID, first)
		}
		if turn.Reply == "" && turn.Request+turn.Message == "" && turn.Calls == nil {
			return fmt.Errorf("it is no turn: it has no %q, %q or %q", "request", "calls", "reply")
		}
		lineOf[turn.ID], turns = number, append(turns, turn)
		return nil
	})
	if err == nil && turns == nil {
		return nil, fmt.Errorf("%s has no turns", file)
	}
	return turns, err
}

// ReadAnswers reads lines of {id, text}, and returns each text by its id. Each id must be a turn's.
func ReadAnswers(file string, turns []Turn) (map[string]string, error) {
	known, answers := map[string]bool{}, map[string]string{}
	for _, turn := range turns {
		known[turn.ID] = true
	}
	return answers, eachLine(file, func(_ int, answer struct{ ID, Text string }) error {
		if _, twice := answers[answer.ID]; twice {
			return fmt.Errorf("the id %q has an answer already", answer.ID)
		}
		if !known[answer.ID] {
			return fmt.Errorf("no turn has the id %q", answer.ID)
		}
		answers[answer.ID] = answer.Text
		return nil
	})
}

func eachLine[Line any](file string, take func(number int, line Line) error) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	for i, text := range bytes.Split(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\n")) {
		if len(bytes.TrimSpace(text)) == 0 {
			continue
		}
		var line Line
		if err = json.Unmarshal(text, &line); err == nil {
			err = take(i+1, line)
		}
		if err != nil {
			return fmt.Errorf("%s line %d: %w", file, i+1, err)
		}
	}
	return nil
}
