package hooks

import (
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/skills"
)

// runtime is one of the programs in which OpenClaw runs an agent. This file has what differs between them, apart from the
// names of tools, which are in package effect.
// [Guest.translate] gives the rest of the guest one vocabulary.
type runtime struct {
	// spelling is how its model calls Kept's tools.
	spelling skills.Spelling
	// shellTimeoutMs is the unit of a shell's timeout.
	shellTimeoutMs float64
	// marksFailures says that any result without an error is a success, whatever its shape.
	marksFailures bool
	// dropsFailures says that a blocked call, a failed patch and a failed MCP call get no after_tool_call.
	dropsFailures bool
	// nested begins the name under which a script's call of one of OpenClaw's own tools gets a first hook.
	nested string
	// keepsInjections says that what was added to a prompt stays in the session.
	keepsInjections bool
	// withholdsFinals says that a chat may, by default, get only what the message tool sends.
	withholdsFinals bool
	// partialUsage says that it reports the usage of only some of a turn's calls of the model.
	partialUsage bool
}

var (
	embedded = &runtime{spelling: skills.Embedded, shellTimeoutMs: 1000}
	codex    = &runtime{
		spelling: skills.Spelling{
			Prefix: "mcp__kept__",
			How:    "Call them in exec JavaScript: text(await tools.mcp__kept__casehub_done({...})). With no exec, load them with tool_search.",
		},
		shellTimeoutMs: 1000, dropsFailures: true, nested: "openclaw", keepsInjections: true, withholdsFinals: true,
	}
	claudeCLI = &runtime{
		spelling: skills.Spelling{
			Prefix: "mcp__kept__",
			How:    `If one is not listed, load it first: ToolSearch {"query":"select:mcp__kept__casehub_done"}.`,
		},
		shellTimeoutMs: 1, marksFailures: true, keepsInjections: true, partialUsage: true,
	}
)

// runtime goes by the prompt's hook, which names no runtime. Only a harness gives the message apart from the prompt.
func (in *promptBuild) runtime() *runtime {
	switch {
	case in.Provider == "claude-cli":
		return claudeCLI
	case in.Harnessed && (strings.HasPrefix(in.Provider, "openai") || in.Provider == "codex"):
		return codex
	}
	return embedded
}

// translate gives a tool the name that it has in the embedded runtime, and returns the runtime of its turn. A gate must
// work in a turn whose runtime is not known, so names are translated in any.
func (g *Guest) translate(in *callIDs) *runtime {
	in.spelled, in.Tool = in.Tool, strings.TrimPrefix(in.Tool, "mcp__")
	t := g.find(&in.runIDs)
	if t == nil {
		return embedded
	}
	c := g.calls.Get(callKey{turn: t.ID, call: in.Call})
	inner, isNested := strings.CutPrefix(in.Tool, t.runtime.nested)
	if isNested && inner != "" && strings.HasPrefix(in.Call, "exec-") && (c == nil || c.Name == inner) {
		in.Tool = inner
	}
	return t.runtime
}

// otherNames is what else a rule may call the tool.
func (in *callIDs) otherNames() []string {
	tool, _ := effect.Lookup(in.Tool)
	return append(slices.Clone(tool.Like), in.spelled)
}

// argumentValues gives a patch's files as values of their own, as the path of a write is.
func (in *toolRequest) argumentValues() []string {
	if in.Tool != effect.Patch {
		return in.Arguments.Texts
	}
	return append(effect.PatchedFiles(strings.Join(in.Arguments.Texts, "\n")), in.Arguments.Texts...)
}

// streamedResult is how the gateway's stream of tool events says that a call ended.
type streamedResult struct {
	runIDs
	Call     string   `from:"event.data.toolCallId" max:"key"`
	Failed   bool     `from:"event.data.isError"`
	ExitCode *float64 `from:"event.data.result.exitCode"`
}

// toolStreamed takes the outcome that the call's own hook will lack. Of failures, only a shell's gets such a hook.
func (g *Guest) toolStreamed(in *streamedResult) {
	t := g.find(&in.runIDs)
	if t == nil {
		return
	}
	c := g.calls.Get(callKey{turn: t.ID, call: in.Call})
	if c == nil || c.Ended() {
		return
	}
	c.streamed = in
	if in.Failed && !isShell(c.Name) {
		g.failCall(t, in.Call)
	}
}

// addStreamed completes a call's result with what the stream has said of it.
func (g *Guest) addStreamed(in *toolResult) {
	if t := g.find(&in.runIDs); t != nil {
		if c := g.calls.Get(callKey{turn: t.ID, call: in.Call}); c != nil && c.streamed != nil {
			in.Structured, in.Failed, in.ExitCode = true, in.Failed || c.streamed.Failed, c.streamed.ExitCode
		}
	}
}

// failPatch ends a patch that got no second hook. No other call runs beside one, so it has failed.
func (g *Guest) failPatch(t *turn, next string) {
	if t.patching != "" && t.patching != next {
		g.failCall(t, t.patching)
		t.patching = ""
	}
}

// failCall stands in for the after_tool_call that a failure will not get.
func (g *Guest) failCall(t *turn, id string) {
	if c := g.calls.Get(callKey{turn: t.ID, call: id}); c != nil && g.records(t.Agent) {
		failure := toolResult{Failed: true}
		failure.Session, failure.Tool, failure.Call = t.Session, c.Name, id
		g.endCall(t, c, &failure)
	}
}
