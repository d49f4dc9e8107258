package coder

import (
	"maps"
	"slices"

	"kept/guest/effect"
	"kept/guest/fence"
	"kept/guest/risk"
	"kept/guest/tracker"
)

// guard says whether a call may run: during a challenge, near Kept's data directory, and at the operator's gates.
func (h *host) guard(t *turn, c *call, in *hook) Answer {
	deny := func(reason string) Answer { return in.permit("deny", "Kept did not let this call run: "+reason) }
	if reason := t.ChallengeRefusal(c.Class); t.Wake.Challenge && reason != "" {
		return deny(reason)
	}
	if h.namesDataDir(c, in) {
		return deny(fence.Refusal)
	}
	if !h.tracker.HasGates() {
		return Answer{}
	}
	action := tracker.Action{
		Action:     risk.Action{Agent: t.Agent, Tool: c.Name, Texts: append(texts(decode[any](in.Input)), c.files...)},
		OtherNames: c.OtherNames, Incomplete: in.request.Cut,
	}
	decision := h.tracker.Classify(action)
	if !decision.Gated {
		return Answer{}
	}
	if !decision.Block && !h.program.canAsk { // Codex would run the call
		decision.Block, decision.Reason = true, decision.Reason+". It needs a person, whom Codex cannot ask here: tell them, so that they can do it."
	}
	if decision = h.tracker.CallGated(t.Turn, c.Call, action, decision); decision.Block {
		return deny(decision.Reason)
	}
	return in.permit("ask", "Kept holds this call: "+decision.Reason)
}

func (h *host) namesDataDir(c *call, in *hook) bool {
	args := decode[arguments](in.Input)
	f := fence.Fence{Dir: string(h.all.Dir), Workspace: in.Directory, Home: variable(in.request.Environment, "HOME")}
	if effect.Is(c.Name, effect.Shell) {
		return f.Command("", args.Command)
	}
	return slices.ContainsFunc(append([]string{args.File, args.Notebook, args.Path}, c.files...), func(path string) bool { return f.Path("", path) })
}

// texts returns each text in a JSON value.
func texts(value any) (all []string) {
	switch value := value.(type) {
	case string:
		return []string{value}
	case []any:
		for _, item := range value {
			all = append(all, texts(item)...)
		}
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			all = append(all, texts(value[key])...)
		}
	}
	return all
}
