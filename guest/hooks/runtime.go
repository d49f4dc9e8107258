package hooks

import (
	"slices"
	"strings"

	"kept/guest/effect"
	"kept/skills"
)

// runtime is one of the programs in which OpenClaw runs an agent. This file holds what differs between them, apart from the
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
	// withholdsFinals says that a chat may, by default, hear only the message tool.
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

// runtimeOf goes by the prompt's hook, which names no runtime. Only a harness gives the message apart from the prompt.
func runtimeOf(in *Envelope) *runtime {
	switch {
	case in.Provider == "claude-cli":
		return claudeCLI
	case in.Harnessed && (strings.HasPrefix(in.Provider, "openai") || in.Provider == "codex"):
		return codex
	}
	return embedded
}

// translate puts a tool's hook in the embedded runtime's terms. A gate must hold in a turn whose runtime is not
// known, so names are translated in any.
func (g *Guest) translate(in *Envelope) {
	in.spelled, in.Tool = in.Tool, strings.TrimPrefix(in.Tool, "mcp__")
	r := embedded
	if t := g.find(in); t != nil {
		r = t.runtime
		c := g.calls.get(callKey{turn: t.id, call: in.Call})
		inner, isNested := strings.CutPrefix(in.Tool, r.nested)
		if isNested && inner != "" && strings.HasPrefix(in.Call, "exec-") && (c == nil || c.tool == inner) {
			in.Tool = inner
		}
		if c != nil && c.streamed != nil && in.Hook == "after_tool_call" {
			in.Structured, in.Failed, in.ExitCode = true, in.Failed || c.streamed.failed, c.streamed.exitCode
		}
	}
	in.Structured = in.Structured || r.marksFailures
	if isShell(in.Tool) {
		in.Timeout *= r.shellTimeoutMs
	}
}

// otherNames is what else a rule may call the tool of a hook.
func otherNames(in *Envelope) []string {
	tool, _ := effect.Lookup(in.Tool)
	return append(slices.Clone(tool.Like), in.spelled)
}

// patchedFiles returns the files that a patch adds, changes, moves or deletes.
func patchedFiles(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, marker := range []string{"*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: "} {
			if file, found := strings.CutPrefix(strings.TrimSpace(line), marker); found {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

// argumentsOf gives a patch's files as values of their own, as the path of a write is.
func argumentsOf(in *Envelope) []string {
	if in.Tool != effect.Patch {
		return in.Arguments.Texts
	}
	return append(patchedFiles(strings.Join(in.Arguments.Texts, "\n")), in.Arguments.Texts...)
}

// streamed is how the gateway's stream of tool events says that a call ended.
type streamed struct {
	failed   bool
	exitCode *float64
}

// toolStreamed takes the outcome that the call's own hook will lack. Of failures, only a shell's gets such a hook.
func (g *Guest) toolStreamed(in *Envelope, out *Answer) {
	t := g.find(in)
	if t == nil {
		return
	}
	c := g.calls.get(callKey{turn: t.id, call: in.Call})
	if c == nil || c.completed {
		return
	}
	c.streamed = &streamed{failed: in.Failed, exitCode: in.ExitCode}
	if in.Failed && !isShell(c.tool) {
		g.failCall(t, in.Call, out)
	}
}

// failPatch ends a patch of which nothing more was heard. No other call runs beside one, so it has failed.
func (g *Guest) failPatch(t *turn, next string, out *Answer) {
	if t.patching != "" && t.patching != next {
		g.failCall(t, t.patching, out)
		t.patching = ""
	}
}

// failCall stands in for the after_tool_call that a failure will not get.
func (g *Guest) failCall(t *turn, id string, out *Answer) {
	if c := g.calls.get(callKey{turn: t.id, call: id}); c != nil && g.records(t.agent) {
		g.complete(t, c, &Envelope{Session: t.session, ToolCall: ToolCall{Tool: c.tool, Call: id, Failed: true}}, out)
	}
}
