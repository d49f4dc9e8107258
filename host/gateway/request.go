package gateway

import (
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"strings"
)

// Request is one call of the model.
type Request struct {
	Session string   // the sessionKey
	System  string   // the system prompt
	Prompt  string   // the message that began this turn, with whatever plugins added
	Cue     string   // the cue in Prompt, if any
	Reading bool     // it is Kept's reader that asks, and Prompt is its question
	Wake    string   // the message in Prompt with which Kept woke the agent, if it did
	Step    int      // how many times the model has answered in this turn
	Results []string // of this turn's tool calls so far
	Tools   []string // the tools that the model is shown
	Body    string   // all of it, as JSON
	// Abandoned is closed when the gateway stops waiting for the answer.
	Abandoned <-chan struct{}
}

var (
	wakePattern    = regexp.MustCompile(`(?s)\[Kept\] (Wake-up|New work|News of|The operator|The person).*`)
	sessionPattern = regexp.MustCompile(`Runtime: [^\n]*?\bsession=(\S+)`)
	// OpenClaw sends notes of its own as user messages. They begin no turn, and may quote a cue.
	notePattern = regexp.MustCompile(`(?s)<<<BEGIN_OPENCLAW_INTERNAL_CONTEXT>>>.*?<<<END_OPENCLAW_INTERNAL_CONTEXT>>>`)
	// Nor do the preamble that 2026.7 gives a note, and the messages with which a call of the model is tried again.
	asidePattern = regexp.MustCompile(`^OpenClaw runtime context for|Continue the current task from the existing transcript|The previous (assistant turn|attempt) `)
)

func readRequest(req *http.Request) (Request, error) {
	raw, err := io.ReadAll(req.Body)
	if err != nil {
		return Request{}, err
	}
	var body struct {
		Messages []struct {
			Role    string
			Content content
		}
		Tools []struct{ Function struct{ Name string } }
	}
	if err := json.Unmarshal(raw, &body); err != nil {
		return Request{}, err
	}

	r := Request{Body: string(raw), Abandoned: req.Context().Done()}
	for _, tool := range body.Tools {
		r.Tools = append(r.Tools, tool.Function.Name)
	}
	for _, m := range body.Messages {
		text := string(m.Content)
		if found := sessionPattern.FindStringSubmatch(text); found != nil {
			r.Session = found[1]
		}
		switch m.Role {
		case "system":
			r.System += text
		case "assistant":
			r.Step++
		case "tool":
			r.Results = append(r.Results, text)
		case "user":
			if prompt := strings.TrimSpace(notePattern.ReplaceAllString(text, "")); prompt != "" && !asidePattern.MatchString(prompt) {
				r.Prompt, r.Step, r.Results = prompt, 0, nil
			}
		}
	}
	if cues := cuePattern.FindAllString(r.Prompt, -1); cues != nil {
		r.Cue = cues[len(cues)-1]
	}
	r.Reading = strings.Contains(r.System, "You read one reply")
	r.Wake = wakePattern.FindString(r.Prompt)
	return r, nil
}

// content is a message's text, which comes as a string or as a list of parts.
type content string

func (c *content) UnmarshalJSON(raw []byte) error {
	if raw[0] != '[' {
		return json.Unmarshal(raw, (*string)(c))
	}
	var parts []struct{ Text string }
	err := json.Unmarshal(raw, &parts)
	for _, part := range parts {
		*c += content(part.Text)
	}
	return err
}
