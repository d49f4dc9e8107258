package gateway

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
)

// Step is one answer of the model, as a function of what it was asked. It runs on the model's goroutine.
type Step func(Request) Answer

// Answer is a text, a tool call or an HTTP error. A tool with no Args takes the Text.
type Answer struct {
	Text   string
	Tool   string
	Args   Object
	Status int
	// MoreInput is added to the tokens that it says it has used, on the embedded runtime.
	MoreInput int
	// Namespace is the MCP server of a tool on Codex. With is further calls in the same answer, on Codex and Claude Code.
	Namespace string
	With      []Answer
	// Rest gives the remainder of a text, once the beginning has been streamed. It may wait.
	Rest func() string
}

// Say ends the turn with a reply.
func Say(text string) Step {
	return func(Request) Answer { return Answer{Text: text} }
}

// Call calls a tool, named as on the embedded runtime, by the way that the request leaves open:
// directly, through a search for it, or in Code Mode.
func Call(tool string, args Object) Step {
	return func(r Request) Answer {
		switch {
		case r.Runtime == Codex:
			return callOnCodex(r, tool, args)
		case r.Runtime == ClaudeCLI:
			return callOnClaude(r, tool, args)
		case slices.Contains(r.Tools, "wait"): // Code Mode shows only this and an exec that takes JavaScript
			return Answer{Tool: "exec", Args: Object{"code": fmt.Sprintf("return await %s(%s);", inCode(tool), compact(args))}}
		case slices.Contains(r.Tools, tool):
			return Answer{Tool: tool, Args: args}
		default:
			return Answer{Tool: "tool_call", Args: Object{"id": tool, "args": args}}
		}
	}
}

// inCode spells a tool as Code Mode does: kept__casehub_done is MCP.kept.casehubDone.
func inCode(tool string) string {
	server, name, isMCP := strings.Cut(tool, "__")
	if !isMCP {
		return tool
	}
	words := strings.Split(name, "_")
	for i := 1; i < len(words); i++ {
		words[i] = strings.ToUpper(words[i][:1]) + words[i][1:]
	}
	return "MCP." + server + "." + strings.Join(words, "")
}

// Exec runs a shell command.
func Exec(command string) Step {
	return Call("exec", Object{"command": command})
}

// Kept calls one of Kept's tools as the agent "main", unless args name another.
func Kept(tool string, args Object) Step {
	return Call("kept__"+tool, merge(Object{"agentId": "main"}, args))
}

// Fail answers with an HTTP error. OpenClaw retries a 500, and not a 400.
func Fail(status int) Step {
	return func(Request) Answer { return Answer{Status: status} }
}

// After holds step back until release is closed.
func After(release <-chan struct{}, step Step) Step {
	return func(r Request) Answer {
		select {
		case <-release:
			return step(r)
		case <-r.Abandoned:
			return Answer{Status: http.StatusRequestTimeout}
		}
	}
}

// Costly has a step use a million tokens more.
func Costly(step Step) Step {
	return func(r Request) Answer {
		answer := step(r)
		answer.MoreInput = 1e6
		return answer
	}
}

// Hang never answers.
func Hang() Step {
	return After(nil, nil)
}
