package gateway

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"strings"
)

// Request is one call of the model.
type Request struct {
	Runtime Runtime
	Session string   // the sessionKey, which Codex does not give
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

var runtimeAt = map[string]Runtime{"/v1/chat/completions": Embedded, "/v1/responses": Codex, "/v1/messages": ClaudeCLI}

var (
	wakePattern = regexp.MustCompile(`(?s)\[Kept\] (Wake-up|New work|News of|The (operator|person)|Your (done|broadcast)|A (reviewer|question)|Review).*`)
	// A wake-up may quote the request that it came from and the calls made for it, with their cues.
	recalledPattern = regexp.MustCompile(`(They had written:|Calls that you made then,) .*`)
	sessionPattern  = regexp.MustCompile(`Runtime: [^\n]*?\bsession=(\S+)`)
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
		Messages, Input []message
		Tools           []struct {
			Name     string
			Function struct{ Name string }
		}
	}
	if err := json.Unmarshal(raw, &body); err != nil {
		return Request{}, err
	}

	r := Request{Runtime: runtimeAt[req.URL.Path], Body: string(raw), Abandoned: req.Context().Done()}
	if r.Runtime == "" {
		return r, fmt.Errorf("the model has no %s", req.URL.Path)
	}
	for _, tool := range body.Tools {
		r.Tools = append(r.Tools, cmp.Or(tool.Function.Name, tool.Name))
	}
	for _, m := range append(body.Messages, body.Input...) {
		text := m.Content.text()
		if found := sessionPattern.FindStringSubmatch(text); found != nil {
			r.Session = found[1]
		}
		switch m.speaker() {
		case "system":
			r.System += text
		case "developer": // on Codex, Kept's hook adds the details of a wake-up
			if strings.Contains(r.Prompt, "(Kept's wake-up ") && wakePattern.MatchString(text) {
				r.Prompt = text
			}
		case "assistant":
			r.Step++
		case "tool":
			r.Results = append(r.Results, text+m.Output.text())
		case "user":
			if prompt := strings.TrimSpace(notePattern.ReplaceAllString(text, "")); prompt != "" && !asidePattern.MatchString(prompt) {
				r.Prompt, r.Step, r.Results = prompt, 0, nil
			}
		}
	}
	if cues := cuePattern.FindAllString(r.Prompt, -1); cues != nil {
		r.Cue = cues[len(cues)-1]
	}
	if r.Reading = strings.Contains(r.Body, "You read one reply"); r.Reading {
		r.Session, r.Cue = "", ""
		return r, nil
	}
	r.Wake = wakePattern.FindString(r.Prompt)
	if r.Runtime != Embedded || strings.Contains(r.Session, ":cron:") { // whose prompts may retell earlier turns
		own := recalledPattern.ReplaceAllStringFunc(r.Prompt, func(quote string) string { return strings.Repeat(" ", len(quote)) })
		r.Wake = wakePattern.FindString(r.Prompt[max(0, strings.LastIndex(own, "[Kept] "), strings.LastIndex(own, "[script ")):])
	}
	if r.Wake != "" { // which may quote the request, and its cue with it
		r.Cue = ""
	}
	return r, nil
}

// message is an item of the conversation, in any of the APIs.
type message struct {
	Role, Type      string
	Content, Output content
}

// speaker is the message's role as chat completions would have it. Loading a tool is no step of a script.
func (m message) speaker() string {
	switch {
	case len(m.Content) > 0 && (m.Content[0].Name == "ToolSearch" || len(m.Content[0].Content) > 0 && m.Content[0].Content[0].Type == "tool_reference"):
		return ""
	case strings.HasSuffix(m.Type, "_output"), len(m.Content) > 0 && m.Content[0].Type == "tool_result":
		return "tool"
	case strings.HasSuffix(m.Type, "_call"):
		return "assistant"
	}
	return m.Role
}

// content comes as a string or as a list of parts.
type content []struct {
	Type, Name, Text string
	Content          content
}

func (c *content) UnmarshalJSON(raw []byte) error {
	if raw[0] != '[' {
		raw = fmt.Appendf(nil, `[{"text": %s}]`, raw)
	}
	type parts content
	return json.Unmarshal(raw, (*parts)(c))
}

func (c content) text() string {
	var text strings.Builder
	for _, part := range c {
		text.WriteString(part.Text + part.Content.text())
	}
	return text.String()
}
